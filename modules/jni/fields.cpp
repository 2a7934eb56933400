// Finding, reading and writing fields.

#include <jni/function_table.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>

namespace jvmkit::jni {

namespace {

template <bool Static>
jfieldID get_field_id(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
    const managed_scope scope(env);
    java_class& type = class_from(scope, mirror);
    if (!initialize_class(scope, type))
        return nullptr;
    // A field of the other kind does not hide an inherited one.
    for (java_class* start = &type; start != nullptr; start = start->super) {
        field* found = find_field(*start, name, descriptor);
        if (found != nullptr && found->flags.is_static() == Static)
            return initialize_class(scope, *found->holder) ? reinterpret_cast<jfieldID>(found) : nullptr;
    }
    throw_new(scope, "java/lang/NoSuchFieldError", name);
    return nullptr;
}

/// `holder` is an instance, or a class for a static.
template <class Value, class Holder>
Value get_field(JNIEnv* env, Holder holder, jfieldID id) {
    const managed_scope scope(env);
    return from_slot<Value>(scope, read_field(scope, resolve(holder), field_from(id)));
}

template <class Value, class Holder>
void set_field(JNIEnv* env, Holder holder, jfieldID id, Value value) {
    const managed_scope scope(env);
    write_field(scope, resolve(holder), field_from(id), to_slot(value));
}

jfieldID from_reflected_field(JNIEnv* env, jobject object) {
    const managed_scope scope(env);
    field* found = installed_host().reflected_field(scope, resolve(object));
    return found != nullptr && initialize_class(scope, *found->holder) ? reinterpret_cast<jfieldID>(found) : nullptr;
}

jobject to_reflected_field(JNIEnv* env, jclass, jfieldID id, jboolean) {
    const managed_scope scope(env);
    return local(scope, installed_host().reflect(scope, field_from(id)));
}

} // namespace

void add_field_functions(function_table& table) {
    table.GetFieldID = get_field_id<false>;
    table.GetStaticFieldID = get_field_id<true>;
    table.FromReflectedField = from_reflected_field;
    table.ToReflectedField = to_reflected_field;

#define JVMKIT_ADD_ACCESSORS(Type, Value, unused)                                                                      \
    table.Get##Type##Field = get_field<Value>;                                                                         \
    table.Set##Type##Field = set_field<Value>;                                                                         \
    table.GetStatic##Type##Field = get_field<Value>;                                                                   \
    table.SetStatic##Type##Field = set_field<Value>;
    JVMKIT_JNI_PRIMITIVES(JVMKIT_ADD_ACCESSORS)
    JVMKIT_ADD_ACCESSORS(Object, jobject, reference)
#undef JVMKIT_ADD_ACCESSORS
}

} // namespace jvmkit::jni
