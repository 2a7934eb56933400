#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <cstdio>
#include <span>

namespace jvmkit::openjdk {

/// Fills in a `StackTraceElement`. False if that throws.
bool fill_stack_trace_element(java_thread& thread, reference element, const stack_frame& frame);

/// A new `StackTraceElement[]`.
reference new_stack_trace(java_thread& thread, std::span<const stack_frame> frames);

/// These run no Java code and reach no safepoint. The thread is the current one, or stopped.
void print_frame(std::FILE* stream, const stack_frame& frame);
void print_stack(std::FILE* stream, java_thread& thread);

/// Prints an exception and its causes in the same way, as when the library is not ready to.
void print_exception(std::FILE* stream, java_thread& thread, reference exception);

} // namespace jvmkit::openjdk
