// The natives of java.lang.Thread.

#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/natives/entry.hpp>
#include <openjdk/thread_fields.hpp>

#include <algorithm>
#include <optional>
#include <thread>

namespace jvmkit::openjdk {
namespace {

const known_class trace_class{"[Ljava/lang/StackTraceElement;"};

reference current_thread_object(java_thread& thread) {
    return thread.object;
}

bool holds_lock(java_thread& thread, reference object) {
    return require_non_null(thread, object) && holds_monitor(thread, object);
}

constexpr builtin builtins[] = {
    {"java/lang/Thread", "currentThread", "", native<current_thread_object>},
    {"java/lang/Thread", "holdsLock", "", native<holds_lock>},
    {"java/lang/Thread", "clearInterruptEvent", "", do_nothing}, // Only Windows has such an event.
};

std::vector<stack_frame> visible_frames(java_thread& subject) {
    std::vector<stack_frame> frames;
    walk_stack(subject, [&](const stack_frame& frame) {
        if (!frame.running->hidden)
            frames.push_back(frame);
        return frames.empty() || frames.size() != jdk().options.max_trace_depth;
    });
    return frames;
}

void refuse(JNIEnv* env, std::string_view method_name) {
    throw_new(jni::managed_scope{env}, "java/lang/UnsupportedOperationException",
              std::string{"jvmkit does not implement "}.append(method_name));
}

} // namespace

std::span<const builtin> thread_builtins() {
    return builtins;
}

JVMKIT_ENTRY jobject JVM_CurrentThread(JNIEnv* env, jclass) {
    const jni::managed_scope scope{env};
    return jni::local(scope, scope.thread.object);
}

JVMKIT_ENTRY jboolean JVM_HoldsLock(JNIEnv* env, jclass, jobject object) {
    const jni::managed_scope scope{env};
    return holds_lock(scope, jni::resolve(object));
}

JVMKIT_ENTRY void JVM_StartThread(JNIEnv* env, jobject object) {
    const jni::managed_scope scope{env};
    start_java_thread(scope, jni::resolve(object));
}

JVMKIT_ENTRY void JVM_Yield(JNIEnv*, jclass) {
    std::this_thread::yield();
}

JVMKIT_ENTRY void JVM_Sleep(JNIEnv* env, jclass, jlong millis) {
    using namespace std::chrono;
    const jni::managed_scope scope{env};
    if (millis < 0)
        return throw_new(scope, "java/lang/IllegalArgumentException", "timeout value is negative");
    sleep(scope, std::min(milliseconds{millis}, floor<milliseconds>(nanoseconds::max())));
}

/// The library has set the flag.
JVMKIT_ENTRY void JVM_Interrupt(JNIEnv* env, jobject object) {
    const jni::managed_scope scope{env};
    with_threads_pinned(scope, [&] {
        if (java_thread* const target = thread_of(scope, jni::resolve(object)))
            wake_for_interrupt(*target);
    });
}

/// Linux gives an unprivileged process no priorities to speak of, so the field is all there is.
JVMKIT_ENTRY void JVM_SetThreadPriority(JNIEnv*, jobject, jint) {}

JVMKIT_ENTRY void JVM_SetNativeThreadName(JNIEnv* env, jobject object, jstring name) {
    const jni::managed_scope scope{env};
    if (jni::resolve(object) == scope.thread.object)
        publish_thread_name(scope, jni::resolve(name));
}

JVMKIT_ENTRY jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass) {
    const jni::managed_scope scope{env};
    std::vector<jobject> alive;
    with_threads_pinned(scope, [&] {
        for (const java_thread* each : live_threads(scope))
            alive.push_back(jni::local(scope, each->object));
    });
    const reference array = thread_class.new_array(scope, static_cast<std::int32_t>(alive.size()));
    for (std::int32_t i = 0; array && i < std::ssize(alive); ++i)
        write_element(scope, array, i, jni::resolve(alive[i]));
    return jni::local<jobjectArray>(scope, array);
}

/// A thread that is not alive gets null.
JVMKIT_ENTRY jobjectArray JVM_DumpThreads(JNIEnv* env, jclass, jobjectArray threads) {
    const jni::managed_scope scope{env};
    const std::int32_t count = array_length(scope, jni::resolve(threads));
    const unloading_deferred for_the_frames{*scope.thread.vm};
    std::vector<std::optional<std::vector<stack_frame>>> stacks(count);
    scope.thread.vm->stop_the_world(scope, [&] {
        for (std::int32_t i = 0; i < count; ++i) {
            if (java_thread* const subject = thread_of(scope, read_element(scope, jni::resolve(threads), i)))
                stacks[i] = visible_frames(*subject);
        }
    });

    const rooted traces{scope, trace_class.new_array(scope, count)};
    for (std::int32_t i = 0; !scope.thread.failed() && i < count; ++i) {
        const reference trace = stacks[i] ? new_stack_trace(scope, *stacks[i]) : reference{};
        write_element(scope, *traces, i, trace);
    }
    return jni::local<jobjectArray>(scope, *traces);
}

JVMKIT_ENTRY void JVM_StopThread(JNIEnv* env, jobject object, jobject exception) {
    const jni::managed_scope scope{env};
    if (jni::resolve(object) == scope.thread.object)
        scope.thread.exception = jni::resolve(exception);
    else if (thread_of(scope, jni::resolve(object)) != nullptr)
        refuse(env, "Thread.stop for another thread");
}

JVMKIT_ENTRY void JVM_SuspendThread(JNIEnv* env, jobject) {
    refuse(env, "Thread.suspend");
}

/// No thread is ever suspended. `Thread.stop` calls this too.
JVMKIT_ENTRY void JVM_ResumeThread(JNIEnv*, jobject) {}

} // namespace jvmkit::openjdk
