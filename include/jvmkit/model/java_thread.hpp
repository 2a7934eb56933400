#pragma once

#include <jvmkit/model/frame.hpp>
#include <jvmkit/model/value.hpp>

#include <array>
#include <atomic>

namespace jvmkit {

class rooted;
class runtime;
struct thread_context;

enum class thread_state : std::uint32_t {
    managed, ///< May touch the heap, and so must poll.
    safe,    ///< Blocked or in native code: the world can stop without its help.
};

/// One acquisition of an object's lock. A thread's records form a stack, and are roots.
struct lock_record {
    reference object;
    word reentered; ///< Non-zero if an older record holds the same lock.
};

/// What fast paths read of a thread. Compiled code keeps its address in a register.
struct java_thread {
    static constexpr word poll_request = ~word{0};
    static constexpr std::size_t max_arguments = 256;
    static constexpr std::size_t mutator_capacity = 1024;

    /// `native_stack_limit`, or `poll_request`: one comparison with the stack pointer checks for both.
    std::atomic<word> stack_guard = 0;
    activation* newest = nullptr;
    reference exception; ///< The pending exception; a root.
    reference object;    ///< Its `java.lang.Thread`; a root.

    /// The record below `locks_begin` holds null, so the newest one can be read without a check.
    lock_record* locks_top = nullptr;
    lock_record* locks_end = nullptr;
    lock_record* locks_begin = nullptr;

    /// The interpreter stack grows upwards. `frames_top` is its first free byte whenever the interpreter is not the
    /// running code. Past the limit there is room to throw `StackOverflowError` and to deoptimize.
    address frames_top = nullptr;
    address frames_limit = nullptr;
    word native_stack_limit = 0;

    runtime* vm = nullptr;
    rooted* newest_rooted = nullptr;
    thread_context* context = nullptr; ///< The runtime's cold state.
    std::atomic<thread_state> state = thread_state::safe;

    /// The policies' own state for this thread, such as an allocation buffer.
    alignas(16) std::array<std::byte, mutator_capacity> mutator{};

    /// Carries arguments between engines. A callee takes them out before its first safepoint.
    std::array<slot, max_arguments> arguments{};

    bool poll_requested() const { return stack_guard.load(std::memory_order_relaxed) == poll_request; }
    bool failed() const { return static_cast<bool>(exception); }
};

/// Makes an activation its thread's newest for a scope.
class activation_scope : public activation {
public:
    activation_scope(java_thread& thread, kinds of_kind, void* top_frame)
        : activation{thread.newest, top_frame, of_kind}, thread_(thread) {
        thread.newest = this;
    }
    ~activation_scope() { thread_.newest = previous; }
    activation_scope(const activation_scope&) = delete;
    activation_scope& operator=(const activation_scope&) = delete;

private:
    java_thread& thread_;
};

} // namespace jvmkit
