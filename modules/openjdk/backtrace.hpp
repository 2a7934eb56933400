#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <span>

namespace jvmkit::openjdk {

/// Fills in a `StackTraceElement`. False if that throws.
bool fill_stack_trace_element(java_thread& thread, reference element, const stack_frame& frame);

/// A new `StackTraceElement[]`.
reference new_stack_trace(java_thread& thread, std::span<const stack_frame> frames);

} // namespace jvmkit::openjdk
