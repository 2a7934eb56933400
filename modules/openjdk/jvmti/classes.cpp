// Questions about classes, modules and objects.

#include <openjdk/jvmti/environment.hpp>
#include <openjdk/library.hpp>
#include <openjdk/module_graph.hpp>

#include <algorithm>

namespace jvmkit::openjdk::jvmti {
namespace {

jvmtiError give_classes(jvmtiEnv* env, java_thread& thread, std::span<const java_class* const> types, jint* count,
                        jclass** handles) {
    if (count == nullptr || handles == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    unsigned char* memory = nullptr;
    if (const jvmtiError error = env->Allocate(static_cast<jlong>(types.size_bytes()), &memory))
        return error;
    *count = static_cast<jint>(types.size());
    *handles = reinterpret_cast<jclass*>(memory);
    std::ranges::transform(types, *handles,
                           [&](const java_class* type) { return jni::local<jclass>(thread, *type->mirror); });
    return JVMTI_ERROR_NONE;
}

jvmtiError get_loaded_classes(jvmtiEnv* env, jint* count, jclass** handles) {
    return with_thread([&](java_thread& thread) {
        std::vector<const java_class*> types;
        for_each_class(*thread.vm, [&](const java_class& type) {
            if (!type.is_primitive())
                types.push_back(&type);
        });
        return give_classes(env, thread, types, count, handles);
    });
}

/// A loader that knows a class knows its arrays too.
jvmtiError get_initiated_classes(jvmtiEnv* env, jobject loader_handle, jint* count, jclass** handles) {
    return with_thread([&](java_thread& thread) {
        std::vector<const java_class*> types;
        const auto add_with_arrays = [&](const java_class* type) {
            for (; type != nullptr; type = type->array_class)
                types.push_back(type);
        };
        class_loader& loader = loader_of(thread, jni::resolve(loader_handle));
        std::ranges::for_each(thread.vm->core.primitive_arrays, add_with_arrays);
        const std::lock_guard lock{loader.mutex};
        for (const auto& [name, type] : loader.classes) {
            if (!type->is_array())
                add_with_arrays(type);
        }
        return give_classes(env, thread, types, count, handles);
    });
}

jvmtiError get_named_module(jvmtiEnv*, jobject loader, const char* package, jobject* found) {
    if (package == nullptr || found == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    return with_thread([&](java_thread& thread) {
        const module_record& module = jdk().modules->module_of(loader_of(thread, jni::resolve(loader)), package);
        *found = module.is_named() ? jni::local(thread, module.object()) : nullptr;
        return JVMTI_ERROR_NONE;
    });
}

jvmtiError get_object_size(jvmtiEnv*, jobject handle, jlong* size) {
    return with_thread([&](java_thread& thread) {
        const reference object = jni::resolve(handle);
        if (!object || size == nullptr)
            return !object ? JVMTI_ERROR_INVALID_OBJECT : JVMTI_ERROR_NULL_POINTER;
        *size = static_cast<jlong>(object_size(class_of(thread, object), thread.vm->heap->body(object)));
        return JVMTI_ERROR_NONE;
    });
}

} // namespace

void add_class_functions(function_table& table) {
    table.GetLoadedClasses = get_loaded_classes;
    table.GetClassLoaderClasses = get_initiated_classes;
    table.GetNamedModule = get_named_module;
    table.GetObjectSize = get_object_size;
}

} // namespace jvmkit::openjdk::jvmti
