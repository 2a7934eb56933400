#pragma once

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/thread_context.hpp>

// A raw access faults where a mapped file has been truncated. Compiled code cannot throw at such an access, so it goes
// on as if it had found zero, and the error comes when control next leaves compiled code.

namespace jvmkit {

[[gnu::cold]] inline void throw_memory_fault(java_thread& thread) {
    thread.context->memory_fault = false;
    throw_new(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
}

/// False if it throws the error that the thread is owed.
inline bool check_memory_fault(java_thread& thread) {
    if (!thread.context->memory_fault) [[likely]]
        return true;
    throw_memory_fault(thread);
    return false;
}

} // namespace jvmkit
