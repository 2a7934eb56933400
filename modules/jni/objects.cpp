// An object's class and monitor, and direct buffers.

#include <jni/function_table.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/objects.hpp>

namespace jvmkit::jni {

namespace {

jclass get_object_class(JNIEnv* env, jobject object) {
    const managed_scope scope(env);
    return local<jclass>(scope, *class_of(scope, resolve(object)).mirror);
}

jboolean is_instance_of(JNIEnv* env, jobject handle, jclass mirror) {
    const managed_scope scope(env);
    const reference object = resolve(handle);
    return !object || is_instance(scope, object, class_from(scope, mirror));
}

jint monitor_enter(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    const reference object = resolve(handle);
    object ? enter_monitor(scope.thread, object) : throw_null_pointer(scope);
    return object ? JNI_OK : JNI_ERR;
}

/// May be called with an exception pending, so that does not tell whether it failed.
jint monitor_exit(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    const reference object = resolve(handle);
    const bool held = object && holds_monitor(scope, object);
    object ? exit_monitor(scope.thread, object) : throw_null_pointer(scope);
    return held ? JNI_OK : JNI_ERR;
}

jobject new_direct_byte_buffer(JNIEnv* env, void* start, jlong capacity) {
    const managed_scope scope(env);
    return local(scope, installed_host().new_direct_buffer(scope, {start, capacity}));
}

direct_buffer describe_buffer(JNIEnv* env, jobject handle) {
    constexpr direct_buffer none{nullptr, -1};
    const managed_scope scope(env);
    const reference object = resolve(handle);
    return object ? installed_host().direct_buffer_of(scope, object).value_or(none) : none;
}

} // namespace

void add_object_functions(function_table& table) {
    table.GetObjectClass = get_object_class;
    table.IsInstanceOf = is_instance_of;
    table.MonitorEnter = monitor_enter;
    table.MonitorExit = monitor_exit;
    table.NewDirectByteBuffer = new_direct_byte_buffer;
    table.GetDirectBufferAddress = [](JNIEnv* env, jobject buffer) { return describe_buffer(env, buffer).start; };
    table.GetDirectBufferCapacity = [](JNIEnv* env, jobject buffer) { return describe_buffer(env, buffer).capacity; };
}

} // namespace jvmkit::jni
