// Throwing and inspecting exceptions.

#include <jni/function_table.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/strings.hpp>

namespace jvmkit::jni {

namespace {

jint throw_object(JNIEnv* env, jthrowable exception) {
    const managed_scope scope(env);
    scope.thread.exception = resolve(exception);
    return scope.thread.failed() ? JNI_OK : JNI_ERR;
}

jint throw_with_message(JNIEnv* env, jclass mirror, const char* text) {
    const managed_scope scope(env);
    scope.thread.exception = {};
    const reference message = text != nullptr ? new_string(scope, text) : reference{};
    if (scope.thread.failed())
        return JNI_ERR;
    throw_instance_of(scope, class_from(scope, mirror), message);
    return JNI_OK;
}

/// Needs no transition: a collector may rewrite the slot meanwhile, but never to or from null.
jboolean exception_check(JNIEnv* env) {
    return std::atomic_ref(environment::of(env).thread.exception.bits).load(std::memory_order_relaxed) != 0;
}

jthrowable exception_occurred(JNIEnv* env) {
    if (!exception_check(env))
        return nullptr;
    const managed_scope scope(env);
    return local<jthrowable>(scope, scope.thread.exception);
}

void exception_clear(JNIEnv* env) {
    const managed_scope scope(env);
    scope.thread.exception = {};
}

void exception_describe(JNIEnv* env) {
    const managed_scope scope(env);
    if (const reference exception = take_exception(scope))
        installed_host().describe_exception(scope, exception);
    scope.thread.exception = {};
}

void fatal_error(JNIEnv*, const char* message) {
    abort_vm(std::string("in a native method: ") + message);
}

} // namespace

void add_exception_functions(function_table& table) {
    table.Throw = throw_object;
    table.ThrowNew = throw_with_message;
    table.ExceptionCheck = exception_check;
    table.ExceptionOccurred = exception_occurred;
    table.ExceptionClear = exception_clear;
    table.ExceptionDescribe = exception_describe;
    table.FatalError = fatal_error;
}

} // namespace jvmkit::jni
