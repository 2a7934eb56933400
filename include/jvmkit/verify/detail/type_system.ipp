#include <jvmkit/verify/detail/type_system.hpp>

#include <jvmkit/classfile/descriptor.hpp>

#include <algorithm>

namespace jvmkit::verification {
namespace {

/// A primitive array is an `Object` in its last dimension.
type as_objects(type array) {
    return array.kind == type::primitive_array ? type_system::object.with_dimensions(array.dimensions - 1U) : array;
}

} // namespace

type_system::type_system(class_hierarchy& hierarchy)
    : file(hierarchy.file_of(hierarchy.subject())),
      hierarchy_(hierarchy),
      constants_(file.pool.size()),
      signatures_(file.pool.size()),
      signature_types_(1) {
    const std::size_t likely_classes = 8 + file.pool.size() / 8;
    classes_.reserve(likely_classes);
    numbers_.reserve(likely_classes);
    signature_types_.reserve(file.pool.size() / 2);

    classes_.push_back({file.name, hierarchy.subject()});
    for (const std::string_view name : {"java/lang/Object", "java/lang/String", "java/lang/Throwable"})
        named(name);
    if (!hierarchy.subject_is_hidden())
        numbers_.emplace(file.name, subject.detail);
    for (class_handle at = hierarchy.subject(); (at = hierarchy.superclass_of(at)) != nullptr;) {
        const type super = named(hierarchy.file_of(at).name);
        classes_[super.detail].is_superclass = true;
    }
}

type type_system::named(std::string_view name) {
    if (name.starts_with('['))
        return described_by(name);
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<std::uint32_t>(classes_.size()));
    if (is_new)
        classes_.push_back({name});
    return {type::object, entry->second};
}

type type_system::described_by(std::string_view descriptor) {
    const auto dimensions = static_cast<unsigned>(classfile::array_dimensions(descriptor));
    descriptor.remove_prefix(dimensions);
    const value_type element = classfile::type_of(descriptor);
    if (element == value_type::reference)
        return named(classfile::class_name_of(descriptor)).with_dimensions(dimensions);
    return dimensions == 0 ? type::of(element) : type::array_of(element, dimensions);
}

type type_system::parse_class_constant(std::uint16_t index) {
    const std::string_view name = file.pool.class_name(index);
    return constants_[index] = name == file.name ? subject : named(name);
}

type type_system::field_type(std::uint16_t index) {
    if (constants_[index] == type::top)
        constants_[index] = described_by(file.pool.utf8(index));
    return constants_[index];
}

type_system::signature type_system::method_type(std::uint16_t index) {
    parsed_signature& parsed = signatures_[index];
    if (parsed.result == 0) {
        const std::size_t first = signature_types_.size();
        const std::string_view text = file.pool.utf8(index);
        std::size_t length = 0;
        for (const classfile::described_type parameter : classfile::method_descriptor(text)) {
            signature_types_.push_back(described_by(parameter.descriptor));
            if (is_wide(parameter.type))
                signature_types_.emplace_back(type::second_half);
            length += parameter.descriptor.size();
        }
        parsed.result = static_cast<std::uint32_t>(signature_types_.size());
        parsed.slots = static_cast<std::uint32_t>(parsed.result - first);
        signature_types_.push_back(described_by(text.substr(length + 2)));
    }
    const type* result = &signature_types_[parsed.result];
    return {{result - parsed.slots, result}, *result};
}

class_handle type_system::load(type named) {
    known_class& known = classes_[named.detail];
    if (known.loaded == nullptr && !failed() && (known.loaded = hierarchy_.load(known.name)) == nullptr)
        reject(rejection_kind::missing_class, known.name);
    return known.loaded;
}

bool type_system::is_subclass(class_handle derived, class_handle base) {
    while (derived != nullptr && derived != base)
        derived = hierarchy_.superclass_of(derived);
    return derived != nullptr;
}

bool type_system::is_array_interface(type named) const {
    const std::string_view name = classes_[named.detail].name;
    return name == "java/lang/Cloneable" || name == "java/io/Serializable";
}

bool type_system::is_proper_subtype(type from, type to) {
    if (from == type::null)
        return to.is_initialized();
    if (to.kind != type::object || !from.is_initialized() || as_objects(from).dimensions < to.dimensions)
        return false;
    if (to.detail == object.detail)
        return true;
    // Whether an object implements an interface is left to the instruction that depends on it.
    const class_handle target = load(to);
    if (target == nullptr)
        return false;
    if (from.dimensions > to.dimensions)
        return is_array_interface(to) && to.detail != subject.detail;
    return hierarchy_.file_of(target).flags.is_interface() || is_subclass(load(from), target);
}

type type_system::merge(type first, type second) {
    if (first == second)
        return first;
    if (!first.is_initialized() || !second.is_initialized())
        return type::top;
    if (first == type::null || second == type::null)
        return first == type::null ? second : first;
    const type shallower = first.dimensions < second.dimensions ? first : second;
    if (first.dimensions != second.dimensions && shallower.kind == type::object && is_array_interface(shallower))
        return shallower;
    first = as_objects(first);
    second = as_objects(second);
    if (first.dimensions != second.dimensions || first.detail == object.detail || second.detail == object.detail)
        return object.with_dimensions(std::min(first.dimensions, second.dimensions));
    return merge_classes(first, second).with_dimensions(first.dimensions);
}

type type_system::merge_classes(type first, type second) {
    class_handle common = load(first);
    if (common == nullptr || hierarchy_.file_of(common).flags.is_interface() || load(second) == nullptr)
        return object;
    while (!is_subclass(load(second), common))
        common = hierarchy_.superclass_of(common);
    if (hierarchy_.superclass_of(common) == nullptr)
        return object;
    if (common == load(first) || common == load(second))
        return common == load(first) ? first : second;
    // Its name might mean another class to the subject's loader, so it is known by its identity.
    const auto [entry, is_new] = merged_numbers_.try_emplace(common, static_cast<std::uint32_t>(classes_.size()));
    if (is_new)
        classes_.push_back({hierarchy_.file_of(common).name, common});
    return {type::object, entry->second};
}

bool type_system::check_protected(type holder, const classfile::member_constant& member, type receiver) {
    if (receiver == subject || !names_superclass(holder))
        return true;
    const class_handle named = load(holder);
    if (named == nullptr)
        return false;
    if (!is_subclass(hierarchy_.subject(), named) ||
        !hierarchy_.is_protected_elsewhere(named, member.name, member.descriptor))
        return true;
    if (receiver.is_array() && holder == object && member.name == "clone")
        return true;
    // Any type is assignable to an interface, but an interface may not use `Object`'s members on just any object.
    return (receiver != object && is_assignable(receiver, subject)) ||
           fail("Bad access to protected member {}.{} through {}", describe(holder), member.name, describe(receiver));
}

std::string type_system::describe(type shown) const {
    std::string text;
    switch (shown.kind) {
    case type::top: return "no usable value";
    case type::int_: return "int";
    case type::float_: return "float";
    case type::long_: return "long";
    case type::double_: return "double";
    case type::second_half: return "half of a long or double";
    case type::return_address: return "return address";
    case type::uninitialized_this: return "uninitialized this";
    case type::uninitialized: return fmt::format("uninitialized object from offset {}", shown.detail);
    case type::null: return "null";
    case type::object: text = classfile::binary_name(classes_[shown.detail].name); break;
    case type::primitive_array: text = java_name(static_cast<value_type>(shown.detail)); break;
    }
    for (unsigned i = 0; i < shown.dimensions; ++i)
        text += "[]";
    return text;
}

bool type_system::reject(rejection_kind kind, std::string_view message) {
    if (!failed())
        rejection_ = rejection{kind, std::string(message)};
    return false;
}

} // namespace jvmkit::verification
