// What a redefinition must leave as it is.

#include <jvmkit/runtime/redefinition.hpp>

#include <jvmkit/runtime/member_tables.hpp>

#include <algorithm>
#include <vector>

namespace jvmkit {
namespace {

using classfile::class_file;
using name_list = std::vector<std::string_view>;

name_list class_names(const class_file& file, classfile::index_list indexes) {
    name_list names;
    for (const std::uint16_t index : indexes)
        names.push_back(file.pool.class_name(index));
    return names;
}

name_list sorted(name_list names) {
    std::ranges::sort(names);
    return names;
}

name_list interfaces_of(const class_file& file) {
    return class_names(file, file.interfaces);
}

std::string_view nest_host_name(const class_file& file) {
    const std::uint16_t index = classfile::nest_host_index(file.pool, file.attributes);
    return index != 0 ? file.pool.class_name(index) : std::string_view{};
}

name_list nest_members_of(const class_file& file) {
    return sorted(class_names(file, classfile::nest_members(file.pool, file.attributes)));
}

std::optional<name_list> permitted_subclasses_of(const class_file& file) {
    const auto permitted = classfile::permitted_subclasses(file.pool, file.attributes);
    return permitted ? std::optional(sorted(class_names(file, *permitted))) : std::nullopt;
}

std::optional<name_list> record_components_of(const class_file& file) {
    const auto components = classfile::record_components(file.pool, file.attributes);
    if (!components)
        return std::nullopt;
    name_list texts;
    for (const classfile::record_component component : *components)
        texts.insert(texts.end(), {file.pool.utf8(component.name_index), file.pool.utf8(component.descriptor_index)});
    return texts;
}

bool have_same_fields(const class_file& first, const class_file& second) {
    return std::ranges::equal(first.fields, second.fields, [](const auto& one, const auto& other) {
        return one.name == other.name && one.descriptor == other.descriptor && one.flags.bits == other.flags.bits;
    });
}

std::optional<redefinition_error> find_method_change(const java_class& original, const class_file& replacement) {
    for (const classfile::member candidate : replacement.methods) {
        const method* counterpart = declared_method(original, {candidate.name, candidate.descriptor});
        if (counterpart == nullptr)
            return redefinition_error::method_added;
        if (counterpart->flags.bits != candidate.flags.bits)
            return redefinition_error::method_modifiers_changed;
    }
    if (replacement.methods.size() != original.methods.size())
        return redefinition_error::method_deleted;
    return std::nullopt;
}

} // namespace

std::optional<redefinition_error> find_schema_change(const java_class& original, const class_file& replacement) {
    const class_file& file = original.file;
    const auto differs = [&](auto aspect) { return aspect(file) != aspect(replacement); };
    if (file.name != replacement.name)
        return redefinition_error::wrong_name;
    if (file.super_name != replacement.super_name || differs(interfaces_of))
        return redefinition_error::supertypes_changed;
    if (file.flags.bits != replacement.flags.bits)
        return redefinition_error::modifiers_changed;
    if (differs(nest_host_name) || differs(nest_members_of) || differs(record_components_of) ||
        differs(permitted_subclasses_of))
        return redefinition_error::attributes_changed;
    if (!have_same_fields(file, replacement))
        return redefinition_error::fields_changed;
    return find_method_change(original, replacement);
}

} // namespace jvmkit
