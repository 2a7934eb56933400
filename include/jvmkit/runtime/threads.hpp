#pragma once

#include <jvmkit/runtime/futex.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <chrono>
#include <functional>

namespace jvmkit {

/// Makes the calling OS thread a Java thread, in the managed state and with no `object` yet. It takes its limits from
/// the stack that it runs on.
java_thread& attach_thread(runtime& vm);
/// Releases the thread's monitors, and destroys it.
void detach_thread(java_thread& thread);

/// Makes a Java thread whose `object` is the given one, and calls `prepare` with it, here. Then a new OS thread runs
/// `body` in the managed state and detaches. Zero is the default stack size. False, with no exception, if the system
/// has no thread to give.
bool start_thread(java_thread& parent, reference object, std::size_t stack_size,
                  function_ref<void(java_thread&)> prepare, std::function<void(java_thread&)> body);

/// Runs `work` while no thread can attach or detach, so that a `java_thread` found there stays valid. `work` must not
/// reach a safepoint.
void with_threads_pinned(java_thread& thread, function_ref<void()> work);

// Safepoints.

/// Stops here if the world is being stopped.
void poll_slowly(java_thread& thread);

inline void poll(java_thread& thread) {
    if (thread.poll_requested()) [[unlikely]]
        poll_slowly(thread);
}

// A transition writes the state and then reads the guard; stopping the world does the reverse. On entering, all four
// steps are sequentially consistent, so at least one side sees the other. Leaving spares the fence, a quarter of a
// native call's time: it can only miss a wake-up, and the stopper does not wait long for one.

inline void leave_managed(java_thread& thread) {
    thread.state.store(thread_state::safe, std::memory_order_release);
    if (thread.stack_guard.load() == java_thread::poll_request) [[unlikely]]
        futex_wake_all(&thread.state);
}

/// Waits while the world is stopped.
inline void enter_managed(java_thread& thread) {
    thread.state.store(thread_state::managed);
    if (thread.stack_guard.load() == java_thread::poll_request) [[unlikely]]
        poll_slowly(thread);
}

/// A scope in which the thread may block, and must not touch the heap or a root. It counts as a safepoint.
class safe_region {
public:
    explicit safe_region(java_thread& thread) : thread_(thread) { leave_managed(thread); }
    ~safe_region() { enter_managed(thread_); }
    safe_region(const safe_region&) = delete;
    safe_region& operator=(const safe_region&) = delete;

private:
    java_thread& thread_;
};

// Blocking.

/// Tells the class library what a thread is doing for a scope, both ends of which are managed.
class activity_scope {
public:
    activity_scope(java_thread& thread, thread_activity activity) : thread_(thread) {
        thread.vm->library.set_activity(thread, activity);
    }
    ~activity_scope() { thread_.vm->library.set_activity(thread_, thread_activity::running); }
    activity_scope(const activity_scope&) = delete;
    activity_scope& operator=(const activity_scope&) = delete;

private:
    java_thread& thread_;
};

/// `LockSupport.park`: returns on a permit, an interrupt or the deadline.
void park(java_thread& thread, deadline until);
void unpark(java_thread& target);
/// `Thread.sleep`, with its `InterruptedException`.
void sleep(java_thread& thread, std::chrono::nanoseconds duration);
/// Ends a sleep, wait or park of a thread whose interrupt flag has just been set.
void wake_for_interrupt(java_thread& target);

} // namespace jvmkit
