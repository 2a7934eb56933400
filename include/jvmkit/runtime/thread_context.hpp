#pragma once

#include <jvmkit/runtime/futex.hpp>
#include <jvmkit/runtime/local_roots.hpp>
#include <jvmkit/support/virtual_memory.hpp>

#include <ctime>
#include <vector>

namespace jvmkit {

class rooted;
class rooted_arguments;

/// The part of a thread that no fast path reads.
struct thread_context {
    local_roots locals; ///< JNI's local references.
    rooted_arguments* newest_arguments = nullptr;

    /// The native interface's own state, and what frees it when the thread detaches.
    void* environment = nullptr;
    void (*free_environment)(void*) = nullptr;

    event permit; ///< `LockSupport`'s.
    event wakeup; ///< Ends a sleep, or a wait on or for a monitor.

    std::vector<lock_record> lock_storage;
    /// The monitor that the thread waits on, or to enter. It does not hold that one, whatever its lock records say.
    const rooted* awaited_monitor = nullptr;
    std::atomic<std::uint64_t> times_blocked = 0;
    std::atomic<std::uint64_t> times_waited = 0;

    reservation interpreter_stack;
    /// How far below `native_stack_limit` the making of a `StackOverflowError` may go.
    std::size_t native_reserve = 0;

    /// Measures the thread's processor time; zero until it runs.
    std::atomic<clockid_t> cpu_clock = 0;
    std::size_t registry_index = 0;
    std::uint64_t hash_state = 0; ///< Generates identity hashes.
    bool memory_fault = false;    ///< Compiled code has touched memory that is gone, and has not been told yet.

    // What the thread is in the middle of making, so that a failure there does not recurse.
    std::uint8_t exceptions_under_way = 0;
    bool making_stack_overflow = false;
    bool making_out_of_memory = false;
};

} // namespace jvmkit
