#include <jvmkit/runtime/loading.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_creation.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/field_layout.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>

namespace jvmkit {
namespace {

java_class* primitive_class(runtime& vm, std::string_view descriptor) {
    return vm.core.primitives[static_cast<std::size_t>(classfile::type_of(descriptor))];
}

java_class* try_load_array_class(java_thread& thread, class_loader& loader, std::string_view name) {
    if (!classfile::is_valid_field_descriptor(name))
        return nullptr;
    std::size_t dimensions = classfile::array_dimensions(name);
    const std::string_view element = name.substr(dimensions);
    java_class* type = element.starts_with('L') ? try_load_class(thread, loader, classfile::class_name_of(element))
                                                : primitive_class(*thread.vm, element);
    for (; type != nullptr && dimensions != 0; --dimensions)
        type = array_class_of(thread, *type);
    return type;
}

/// A loader's first answer for a name stands (JVMS 5.3.2).
java_class* ask_java_loader(java_thread& thread, class_loader& loader, std::string_view name) {
    java_class* type = thread.vm->library.load_class(thread, loader, name);
    if (type == nullptr || type->name != name || type->hidden || type->is_primitive())
        return nullptr;
    return record_class(thread, loader, *type);
}

bool create_delayed_mirrors(java_thread& thread) {
    runtime& vm = *thread.vm;
    std::vector<java_class*> early;
    for_each_class(vm, [&](java_class& type) {
        lay_out_statics(type, *vm.core.class_, vm.heap->reference_shift());
        early.push_back(&type);
    });
    return std::ranges::all_of(early, [&](java_class* type) { return create_mirror(thread, *type); });
}

bool create_primitive_classes(java_thread& thread) {
    core_classes& core = thread.vm->core;
    for (std::size_t index = 0; index < core.primitives.size() && !thread.failed(); ++index) {
        const auto primitive = static_cast<value_type>(index);
        core.primitives[index] = create_primitive_class(thread, primitive);
        if (core.primitives[index] != nullptr && is_primitive(primitive))
            core.primitive_arrays[index] = array_class_of(thread, *core.primitives[index]);
    }
    return !thread.failed();
}

} // namespace

bool load_core_classes(java_thread& thread) {
    core_classes& core = thread.vm->core;
    // Nothing can be thrown yet, so a missing class is a failure with no exception.
    const auto load = [&](java_class*& type, std::string_view name) {
        type = try_load_class(thread, boot_loader(*thread.vm), name);
        return type != nullptr;
    };
    return load(core.object, "java/lang/Object") && load(core.class_, "java/lang/Class") &&
           create_delayed_mirrors(thread) && load(core.cloneable, "java/lang/Cloneable") &&
           load(core.serializable, "java/io/Serializable") && create_primitive_classes(thread) &&
           load(core.object_array, "[Ljava/lang/Object;") && load(core.string, "java/lang/String") &&
           load(core.throwable, "java/lang/Throwable");
}

class_loader& boot_loader(runtime& vm) {
    return vm.classes->boot_loader();
}

class_loader& new_loader(runtime& vm, reference object) {
    return vm.classes->add_loader(object);
}

java_class* find_loaded_class(class_loader& loader, std::string_view name) {
    if (name.starts_with("[[") || (name.starts_with("[L") && name.ends_with(';'))) {
        if (classfile::array_dimensions(name) > classfile::max_array_dimensions)
            return nullptr;
        const java_class* component = find_loaded_class(loader, classfile::class_name_of(name.substr(1)));
        return component != nullptr ? component->array_class.load(std::memory_order_acquire) : nullptr;
    }
    const std::lock_guard lock(loader.mutex);
    const auto found = loader.classes.find(name);
    return found != loader.classes.end() ? found->second : nullptr;
}

java_class* try_load_class(java_thread& thread, class_loader& loader, std::string_view name) {
    if (name.starts_with('['))
        return try_load_array_class(thread, loader, name);
    if (java_class* known = find_loaded_class(loader, name))
        return known;
    return loader.is_boot() ? thread.vm->library.load_boot_class(thread, name) : ask_java_loader(thread, loader, name);
}

java_class* load_class(java_thread& thread, class_loader& loader, std::string_view name) {
    if (java_class* type = try_load_class(thread, loader, name))
        return type;
    if (!thread.failed())
        throw_new(thread, "java/lang/NoClassDefFoundError", name);
    else if (is_pending(thread, "java/lang/ClassNotFoundException"))
        throw_with_cause(thread, "java/lang/NoClassDefFoundError", name, take_exception(thread));
    return nullptr;
}

java_class* load_type(java_thread& thread, class_loader& loader, std::string_view descriptor) {
    if (classfile::type_of(descriptor) != value_type::reference)
        return primitive_class(*thread.vm, descriptor);
    return load_class(thread, loader, classfile::class_name_of(descriptor));
}

void for_each_class(runtime& vm, function_ref<void(java_class&)> visit) {
    vm.classes->for_each_class(visit);
}

} // namespace jvmkit
