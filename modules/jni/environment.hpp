#pragma once

#include <jni/host.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <jni.h>

#include <string>
#include <vector>

// JNI as the rest of a VM sees it. A `jobject` is the address of a root slot, a `jmethodID` a `method*`, and a
// `jfieldID` a `field*`.

namespace jvmkit::jni {

/// Names the process's VM. Comes before everything else here; both arguments must outlive all use of JNI.
void install(runtime& vm, host& library);
host& installed_host();

JavaVM* java_vm();
bool is_supported_version(jint version);

/// What a `JNIEnv*` points at.
struct environment : JNIEnv {
    java_thread& thread;
    std::uint32_t critical_depth = 0;
    std::vector<local_roots::frame_mark> pushed_frames{}; ///< By `PushLocalFrame`.
    std::size_t outer_frames = 0;                         ///< How many of those belong to older native calls.

    static environment& of(JNIEnv* env) { return *static_cast<environment*>(env); }

    /// False if the current native call has pushed none.
    bool pop_local_frame() {
        if (pushed_frames.size() == outer_frames)
            return false;
        thread.context->locals.pop_frame(pushed_frames.back());
        pushed_frames.pop_back();
        return true;
    }
};

namespace detail {
JNIEnv* make_environment(java_thread& thread);
}

/// Made on first use, which must be on that thread, and freed when it detaches.
inline JNIEnv* env_of(java_thread& thread) {
    void* known = thread.context->environment;
    return known != nullptr ? static_cast<environment*>(known) : detail::make_environment(thread);
}

/// The calling thread, once `env_of` has been used on it, as it has wherever native code runs; else null.
java_thread* current_thread();

/// Enters the managed state for a scope, unless the thread is already in it.
class managed_scope {
public:
    explicit managed_scope(JNIEnv* env) : managed_scope(environment::of(env).thread) {}
    explicit managed_scope(java_thread& current)
        : thread(current), entered_(current.state.load(std::memory_order_relaxed) != thread_state::managed) {
        if (entered_)
            enter_managed(thread);
    }
    ~managed_scope() {
        if (entered_)
            leave_managed(thread);
    }
    managed_scope(const managed_scope&) = delete;
    managed_scope& operator=(const managed_scope&) = delete;

    operator java_thread&() const { return thread; }

    java_thread& thread;

private:
    const bool entered_;
};

// These three need the managed state, and reach no safepoint.

inline reference resolve(jobject handle) {
    return handle != nullptr ? *reinterpret_cast<reference*>(handle) : reference{};
}

template <class Handle = jobject>
Handle local(java_thread& thread, reference object) {
    return object ? reinterpret_cast<Handle>(thread.context->locals.acquire(object)) : nullptr;
}

inline java_class& class_from(java_thread& thread, jclass mirror) {
    return reflected_class(*thread.vm, resolve(mirror));
}

/// Makes a JNI function the body of a native method, unless that is a builtin.
void bind(method& target, void* jni_function);
/// Whether the method's body is C++ of the VM's own, which no JNI function replaces.
bool is_builtin(const method& target);
/// Forgets a method's JNI function, if it has one, so that the next call binds it again.
void unbind(method& target);

/// The symbols under which a library exports a method's body: without and with its parameter types.
std::string short_name(const method& target);
std::string long_name(const method& target);

} // namespace jvmkit::jni
