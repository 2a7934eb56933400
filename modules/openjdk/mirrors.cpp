#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/library.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>

namespace jvmkit::openjdk {
namespace {

struct {
    std::uint32_t module, loader, component, protection_domain;
} offsets;

const known_class class_class{"java/lang/Class"};
const known_field<reference> cached_name{"java/lang/Class", "name"};

/// Sets the module of a class's mirror, and of those of its arrays.
void patch_module(java_thread& thread, const java_class& element) {
    for (const java_class* type = &element; type != nullptr; type = type->array_class)
        write(thread, *type->mirror, offsets.module, module_of(*type).object());
}

} // namespace

void learn_mirror_layout(java_class& type) {
    const auto offset_of = [&](std::string_view name) { return find_declared_field(type, name)->offset; };
    offsets = {offset_of("module"), offset_of("classLoader"), offset_of("componentType"),
               offset_of("protectionDomain")};
}

void library::initialize_mirror(java_thread& thread, java_class& type, const rooted& protection_domain) {
    const reference mirror = *type.mirror;
    write(thread, mirror, offsets.module, module_of(type).object());
    write(thread, mirror, offsets.loader, loader_object(type));
    write(thread, mirror, offsets.component, mirror_or_null(type.component));
    write(thread, mirror, offsets.protection_domain, *protection_domain);
}

void patch_early_mirrors(java_thread& thread) {
    for (const java_class* primitive : thread.vm->core.primitives)
        patch_module(thread, *primitive);
    for_each_class(*thread.vm, [&](const java_class& type) { patch_module(thread, type); });
}

reference protection_domain_of(java_thread& thread, const java_class& type) {
    const java_class* element = &type;
    while (element->component != nullptr)
        element = element->component;
    return read<reference>(thread, *element->mirror, offsets.protection_domain);
}

reference name_of(java_thread& thread, const java_class& type) {
    reference name = cached_name.get(thread, *type.mirror);
    if (!name) {
        name = intern(thread, external_name(type));
        cached_name.set(thread, *type.mirror, name);
    }
    return name;
}

reference new_mirror_array(java_thread& thread, std::span<java_class* const> types) {
    const reference array = class_class.new_array(thread, static_cast<std::int32_t>(types.size()));
    for (std::int32_t i = 0; array && i < std::ssize(types); ++i)
        write_element(thread, array, i, *types[i]->mirror);
    return array;
}

} // namespace jvmkit::openjdk
