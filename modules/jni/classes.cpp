// Classes, and their methods.

#include <jni/function_table.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <fmt/core.h>

namespace jvmkit::jni {

namespace {

jclass local_class(java_thread& thread, const java_class* type) {
    return type != nullptr ? local<jclass>(thread, *type->mirror) : nullptr;
}

jclass define(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
    const managed_scope scope(env);
    class_definition definition;
    definition.bytes = std::as_bytes(std::span(bytes, static_cast<std::size_t>(std::max(length, 0))));
    definition.name = name != nullptr ? name : "";
    return local_class(scope, define_class(scope, installed_host().loader_of(scope, resolve(loader)), definition));
}

jclass find_class(JNIEnv* env, const char* text) {
    const managed_scope scope(env);
    std::string_view name = text != nullptr ? text : "";
    // Against the specification, libraries pass descriptors too.
    if (name.ends_with(';'))
        name = classfile::class_name_of(name);
    if (!classfile::is_valid_class_name(name) && !classfile::is_valid_field_descriptor(name)) {
        throw_new(scope, "java/lang/NoClassDefFoundError", name);
        return nullptr;
    }
    java_class* type = load_class(scope, installed_host().caller_loader(scope), name);
    return type != nullptr && initialize_class(scope, *type) ? local_class(scope, type) : nullptr;
}

jclass get_superclass(JNIEnv* env, jclass mirror) {
    const managed_scope scope(env);
    const java_class& type = class_from(scope, mirror);
    return type.is_interface() ? nullptr : local_class(scope, type.super);
}

jboolean is_assignable_from(JNIEnv* env, jclass type, jclass super) {
    const managed_scope scope(env);
    return is_subtype(class_from(scope, type), class_from(scope, super));
}

jobject get_module(JNIEnv* env, jclass mirror) {
    const managed_scope scope(env);
    if (mirror != nullptr)
        return local(scope, installed_host().module_of(scope, class_from(scope, mirror)));
    throw_new(scope, "java/lang/NullPointerException", "class is null");
    return nullptr;
}

template <bool Static>
jmethodID get_method_id(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
    const managed_scope scope(env);
    java_class& type = class_from(scope, mirror);
    if (!initialize_class(scope, type))
        return nullptr;
    const bool inherited = !std::string_view(name).starts_with('<');
    method* found = inherited ? find_method(type, name, descriptor) : find_declared_method(type, name, descriptor);
    if (found != nullptr && found->flags.is_static() == Static)
        return reinterpret_cast<jmethodID>(found);
    throw_new(scope, "java/lang/NoSuchMethodError", name);
    return nullptr;
}

jmethodID from_reflected_method(JNIEnv* env, jobject object) {
    const managed_scope scope(env);
    method* found = installed_host().reflected_method(scope, resolve(object));
    return found != nullptr && initialize_class(scope, *found->holder) ? reinterpret_cast<jmethodID>(found) : nullptr;
}

jobject to_reflected_method(JNIEnv* env, jclass, jmethodID id, jboolean) {
    const managed_scope scope(env);
    return local(scope, installed_host().reflect(scope, method_from(id)));
}

bool register_native(java_thread& thread, java_class& type, const JNINativeMethod& entry) {
    method* target = find_method(type, entry.name, entry.signature);
    if (target == nullptr || !target->flags.is_native()) {
        const std::string spelled = classfile::is_valid_method_descriptor(entry.signature)
                                        ? classfile::java_method_name(type.name, entry.name, entry.signature)
                                        : fmt::format("{}.{}{}", external_name(type), entry.name, entry.signature);
        throw_new(thread, "java/lang/NoSuchMethodError",
                  fmt::format("Method '{}' {}", spelled,
                              target == nullptr ? "name or signature does not match" : "is not declared as native"));
        return false;
    }
    entry.fnPtr != nullptr ? jni::bind(*target, entry.fnPtr) : unbind(*target);
    return true;
}

jint register_natives(JNIEnv* env, jclass mirror, const JNINativeMethod* entries, jint count) {
    const managed_scope scope(env);
    for (jint i = 0; i < count; ++i)
        if (!register_native(scope, class_from(scope, mirror), entries[i]))
            return JNI_ERR;
    return JNI_OK;
}

jint unregister_natives(JNIEnv* env, jclass mirror) {
    const managed_scope scope(env);
    for (method& target : class_from(scope, mirror).methods)
        unbind(target);
    return JNI_OK;
}

} // namespace

void add_class_functions(function_table& table) {
    table.DefineClass = define;
    table.FindClass = find_class;
    table.GetSuperclass = get_superclass;
    table.IsAssignableFrom = is_assignable_from;
    table.GetModule = get_module;
    table.GetMethodID = get_method_id<false>;
    table.GetStaticMethodID = get_method_id<true>;
    table.FromReflectedMethod = from_reflected_method;
    table.ToReflectedMethod = to_reflected_method;
    table.RegisterNatives = register_natives;
    table.UnregisterNatives = unregister_natives;
}

} // namespace jvmkit::jni
