#pragma once

#include <jvmkit/model/java_thread.hpp>

#include <cstddef>

// How a stack size, as Java code and `-Xss` state it, becomes a thread's two stacks and their limits.

namespace jvmkit {

/// The size of the native stack to give a new thread.
std::size_t native_stack_size(std::size_t stack_size);

/// False if the system has no addresses to give.
bool reserve_interpreter_stack(java_thread& thread, std::size_t stack_size);

/// Sets the limit of the calling, managed thread from the native stack that it runs on.
void limit_native_stack(java_thread& thread, std::size_t stack_size);

/// Lets the current thread use some of both stacks beyond their limits, for a scope.
class borrowed_stack_reserve {
public:
    explicit borrowed_stack_reserve(java_thread& thread);
    ~borrowed_stack_reserve();
    borrowed_stack_reserve(const borrowed_stack_reserve&) = delete;
    borrowed_stack_reserve& operator=(const borrowed_stack_reserve&) = delete;

private:
    java_thread& thread_;
};

} // namespace jvmkit
