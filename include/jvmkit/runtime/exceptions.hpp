#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <string_view>
#include <utility>

namespace jvmkit {

/// Makes a boot class's exception pending, in place of any that was. The class has its internal name, and the message
/// is modified UTF-8; an empty message is null. If making it fails, the reason for that is pending instead.
[[gnu::cold]] void throw_new(java_thread& thread, std::string_view class_name, std::string_view message = {});
[[gnu::cold]] void throw_with_cause(java_thread& thread, std::string_view class_name, std::string_view message,
                                    reference cause);

/// The same for any subclass of `Throwable`, and a message that is a string or null.
[[gnu::cold]] void throw_instance_of(java_thread& thread, java_class& type, reference message);

// What instructions throw, worded as java does.
[[gnu::cold]] void throw_null_pointer(java_thread& thread);
[[gnu::cold]] void throw_division_by_zero(java_thread& thread);
[[gnu::cold]] void throw_index_out_of_bounds(java_thread& thread, std::int32_t index, std::int32_t length);
[[gnu::cold]] void throw_class_cast(java_thread& thread, const java_class& from, const java_class& to);
[[gnu::cold]] void throw_array_store(java_thread& thread, const java_class& element);
[[gnu::cold]] void throw_negative_array_size(java_thread& thread, std::int32_t length);
[[gnu::cold]] void throw_abstract_method(java_thread& thread, const method& target);
/// Borrows the reserve of both stacks while it makes the error.
[[gnu::cold]] void throw_stack_overflow(java_thread& thread);

/// Works even when the heap has no room for the error.
[[gnu::cold]] void throw_heap_exhausted(java_thread& thread);

/// For C++ that recurses as deep as its input: throws `StackOverflowError` if the native stack is past its limit.
inline bool check_native_stack(java_thread& thread) {
    if (reinterpret_cast<word>(__builtin_frame_address(0)) >= thread.native_stack_limit) [[likely]]
        return true;
    throw_stack_overflow(thread);
    return false;
}

/// Makes the errors that must be thrown when there is no room to make one. Call it once Java code can run.
bool preallocate_errors(java_thread& thread);

/// Clears the pending exception, and gives it.
inline reference take_exception(java_thread& thread) {
    return std::exchange(thread.exception, {});
}

/// Whether an instance of this boot class is pending. Reaches no safepoint.
bool is_pending(java_thread& thread, std::string_view class_name);

} // namespace jvmkit
