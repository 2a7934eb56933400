#include <jvmkit/runtime/lookup.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/member_tables.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

/// Depth first, but entering only an interface that leads to the field: diamonds would make backtracking exponential.
field* find_superinterface_field(const java_class& type, std::string_view name, std::string_view descriptor) {
    const auto declares = [&](const java_class* candidate) { return declared_field(*candidate, name, descriptor); };
    const auto leads_there = [&](const java_class* way) { return std::ranges::any_of(way->all_interfaces, declares); };
    for (const java_class* at = &type;;) {
        const auto way = std::ranges::find_if(at->interfaces, leads_there);
        if (way == at->interfaces.end())
            return nullptr;
        at = *way;
        if (field* found = declares(at))
            return found;
    }
}

std::string_view erased_type(value_type type) {
    constexpr std::string_view by_type[] = {"V", "I", "I", "I", "I", "I", "J", "F", "D", "Ljava/lang/Object;"};
    return by_type[static_cast<std::size_t>(type)];
}

std::string erased_descriptor(classfile::method_descriptor descriptor) {
    std::string erased = "(";
    for (const classfile::described_type parameter : descriptor)
        erased += erased_type(parameter.type);
    erased.append(")").append(erased_type(descriptor.return_type().type));
    return erased;
}

} // namespace

field* find_declared_field(java_class& type, std::string_view name, std::string_view descriptor) {
    return declared_field(type, name, descriptor);
}

method* find_declared_method(java_class& type, std::string_view name, std::string_view descriptor) {
    if (!descriptor.empty())
        return declared_method(type, {name, descriptor});
    const auto found = std::ranges::find(type.methods, name, &method::name);
    return found != type.methods.end() ? &*found : nullptr;
}

field* find_field(java_class& type, std::string_view name, std::string_view descriptor) {
    for (const java_class* at = &type; at != nullptr; at = at->super) {
        if (field* found = declared_field(*at, name, descriptor))
            return found;
        if (field* found = find_superinterface_field(*at, name, descriptor))
            return found;
    }
    return nullptr;
}

method* find_method(java_class& type, std::string_view name, std::string_view descriptor) {
    const signature wanted(name, descriptor);
    if (method* own = declared_method(type, wanted); own != nullptr || name.starts_with('<'))
        return own;
    for (const java_class* at = type.super; at != nullptr; at = at->super) {
        method* found = declared_method(*at, wanted);
        if (found != nullptr && (!type.is_interface() || (found->flags.is_public() && !found->flags.is_static())))
            return found;
    }
    return superinterface_methods(type, wanted).preferred();
}

method* find_polymorphic_method(java_class& type, std::string_view name) {
    if (type.name != "java/lang/invoke/MethodHandle" && type.name != "java/lang/invoke/VarHandle")
        return nullptr;
    method* found = find_declared_method(type, name, {});
    const bool polymorphic = found != nullptr && found->flags.has_all(access_flags::native | access_flags::varargs) &&
                             found->descriptor().starts_with("([Ljava/lang/Object;)");
    return polymorphic ? found : nullptr;
}

method& polymorphic_instance(runtime& vm, method& generic, std::string_view descriptor) {
    const std::string erased = erased_descriptor(classfile::method_descriptor(descriptor));
    return synthetic_method(*generic.holder->home, std::string(generic.name()) + erased, [&](arena& memory) -> method& {
        access_flags flags = generic.flags;
        flags.bits &= ~(access_flags::native | access_flags::varargs);
        method& made = make_synthetic_method(vm, memory, *generic.holder, {generic.name(), memory.copy(erased)}, flags);
        made.intrinsic_id = generic.intrinsic_id;
        made.plumbing = true;
        made.force_inline = true;
        return made;
    });
}

const java_class& element_class(const java_class& type) {
    const java_class* element = &type;
    while (element->component != nullptr)
        element = element->component;
    return *element;
}

std::string external_name(const java_class& type) {
    std::string name = classfile::binary_name(type.name);
    if (element_class(type).hidden)
        name[name.rfind('+')] = '/';
    return name;
}

std::string external_name(const method& target) {
    return classfile::java_method_name(target.holder->name, target.name(), target.descriptor());
}

} // namespace jvmkit
