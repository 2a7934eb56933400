// Local, global and weak references.

#include <jni/function_table.hpp>

namespace jvmkit::jni {

namespace {

reference* root_of(jobject handle) {
    return reinterpret_cast<reference*>(handle);
}

template <root_table runtime::* Table>
jobject new_shared_reference(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    const reference object = resolve(handle);
    return object ? reinterpret_cast<jobject>((scope.thread.vm->*Table).acquire(object)) : nullptr;
}

template <root_table runtime::* Table>
void delete_shared_reference(JNIEnv* env, jobject handle) {
    if (handle == nullptr)
        return;
    const managed_scope scope(env);
    (scope.thread.vm->*Table).release(root_of(handle));
}

jobject new_local_reference(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    return local(scope, resolve(handle));
}

void delete_local_reference(JNIEnv* env, jobject handle) {
    if (handle == nullptr)
        return;
    const managed_scope scope(env);
    scope.thread.context->locals.release(root_of(handle));
}

/// Locals grow on demand.
jint ensure_local_capacity(JNIEnv*, jint capacity) {
    return capacity >= 0 ? JNI_OK : JNI_ERR;
}

jint push_local_frame(JNIEnv* env, jint capacity) {
    if (capacity < 0)
        return JNI_ERR;
    const managed_scope scope(env);
    environment::of(env).pushed_frames.push_back(scope.thread.context->locals.push_frame());
    return JNI_OK;
}

jobject pop_local_frame(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    const reference survivor = resolve(handle);
    environment::of(env).pop_local_frame();
    return local(scope, survivor);
}

jboolean is_same_object(JNIEnv* env, jobject first, jobject second) {
    const managed_scope scope(env);
    return resolve(first) == resolve(second);
}

jobjectRefType reference_type(JNIEnv* env, jobject handle) {
    const managed_scope scope(env);
    if (scope.thread.context->locals.contains(root_of(handle)))
        return JNILocalRefType;
    if (scope.thread.vm->global_roots.contains(root_of(handle)))
        return JNIGlobalRefType;
    return scope.thread.vm->weak_roots.contains(root_of(handle)) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

} // namespace

void add_reference_functions(function_table& table) {
    table.NewGlobalRef = new_shared_reference<&runtime::global_roots>;
    table.DeleteGlobalRef = delete_shared_reference<&runtime::global_roots>;
    table.NewWeakGlobalRef = new_shared_reference<&runtime::weak_roots>;
    table.DeleteWeakGlobalRef = delete_shared_reference<&runtime::weak_roots>;
    table.NewLocalRef = new_local_reference;
    table.DeleteLocalRef = delete_local_reference;
    table.EnsureLocalCapacity = ensure_local_capacity;
    table.PushLocalFrame = push_local_frame;
    table.PopLocalFrame = pop_local_frame;
    table.IsSameObject = is_same_object;
    table.GetObjectRefType = reference_type;
}

} // namespace jvmkit::jni
