#include <jvmkit/runtime/class_creation.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/field_layout.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/supertype_tables.hpp>

#include <algorithm>
#include <bit>

namespace jvmkit {
namespace {

using display = decltype(java_class::display);

/// An array class or a primitive type. It has the module of `relative`, and is as public.
java_class& allocate_fileless_class(runtime& vm, const java_class& relative, java_class* super, std::string_view name) {
    java_class& type =
        allocate_class(vm, *relative.loader, *relative.home, super, super != nullptr ? super->vtable_length : 0);
    type.name = type.home->metadata.copy(name);
    type.flags.bits = (relative.flags.bits & access_flags::public_) | access_flags::abstract | access_flags::final_;
    type.module = relative.module;
    type.state = class_state::initialized;
    lay_out_statics(type, *vm.core.class_, vm.heap->reference_shift());
    return type;
}

/// `Object`, then arrays of the component's proper superclasses.
bool inherit_array_display(java_thread& thread, const java_class& component, display& inherited) {
    inherited[0] = id_of(thread.vm->core.object);
    for (std::size_t depth = 0; depth + 1 < inherited.size(); ++depth) {
        java_class* ancestor = from_id<java_class>(component.display[depth]);
        if (ancestor == nullptr || ancestor == &component)
            break;
        inherited[depth + 1] = id_of(array_class_of(thread, *ancestor));
        if (thread.failed())
            return false;
    }
    return true;
}

void describe_elements(runtime& vm, java_class& type, java_class& component) {
    const bool primitive = component.is_primitive();
    type.component = &component;
    type.kind = primitive ? object_kind::primitive_array : object_kind::reference_array;
    type.element_type = component.primitive_type;
    type.element_shift = static_cast<std::uint8_t>(primitive ? std::countr_zero(primitive_size(type.element_type))
                                                             : vm.heap->reference_shift());
}

java_class& build_array_class(runtime& vm, java_class& component, const display& inherited) {
    std::string name = "[";
    if (component.is_primitive())
        name += descriptor_char(component.primitive_type);
    else
        name += classfile::descriptor_of(component.name);

    const std::lock_guard lock(component.home->mutex);
    arena& memory = component.home->metadata;
    java_class& type = allocate_fileless_class(vm, component, vm.core.object, name);
    describe_elements(vm, type, component);
    std::copy_n(type.super->vtable(), type.vtable_length, type.vtable());
    type.display = inherited;
    if (component.is_primitive() || component.display_index < java_class::display_size)
        join_display(type);
    const std::array interfaces{vm.core.cloneable, vm.core.serializable};
    type.interfaces = memory.copy(std::span(interfaces));
    gather_interfaces(memory, type);
    return type;
}

} // namespace

java_class& allocate_class(runtime& vm, class_loader& loader, class_home& home, java_class* super,
                           std::uint32_t vtable_length) {
    void* block = home.metadata.allocate(sizeof(java_class) + vtable_length * sizeof(method*), alignof(java_class));
    java_class& type = *::new (block) java_class;
    type.loader = &loader;
    type.home = &home;
    type.super = super;
    type.vtable_length = vtable_length;
    type.selections.store(vm.classes->no_selections(), std::memory_order_relaxed);
    type.mirror = home.roots.acquire({});
    return type;
}

bool create_mirror(java_thread& thread, java_class& type, const rooted* protection_domain) {
    runtime& vm = *thread.vm;
    const reference mirror = vm.heap->allocate(thread, *vm.core.class_, type.mirror_size, type.mirror_size);
    if (!mirror)
        return false;
    write(thread, mirror, layout::mirror_reference_count_offset, type.static_reference_count);
    write(thread, mirror, layout::mirror_class_offset, &type);
    *type.mirror = mirror;

    const rooted no_domain(thread);
    vm.library.initialize_mirror(thread, type, protection_domain != nullptr ? *protection_domain : no_domain);
    return !thread.failed();
}

java_class* create_primitive_class(java_thread& thread, value_type primitive) {
    runtime& vm = *thread.vm;
    std::unique_lock lock(boot_loader(vm).mutex);
    java_class& type = allocate_fileless_class(vm, *vm.core.object, nullptr, java_name(primitive));
    lock.unlock();
    type.primitive_type = primitive;
    if (!create_mirror(thread, type))
        return nullptr;
    vm.classes->add_class(type);
    return &type;
}

java_class* array_class_of(java_thread& thread, java_class& component) {
    java_class* known = component.array_class.load(std::memory_order_acquire);
    if (known != nullptr)
        return known;
    if (component.primitive_type == value_type::void_ ||
        classfile::array_dimensions(component.name) == classfile::max_array_dimensions) {
        throw_new(thread, "java/lang/IllegalArgumentException");
        return nullptr;
    }

    display inherited{};
    if (!inherit_array_display(thread, component, inherited))
        return nullptr;
    java_class& type = build_array_class(*thread.vm, component, inherited);
    if (!create_mirror(thread, type))
        return nullptr;
    if (!component.array_class.compare_exchange_strong(known, &type))
        return known;
    thread.vm->classes->add_class(type);
    return &type;
}

} // namespace jvmkit
