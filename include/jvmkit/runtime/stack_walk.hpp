#pragma once

#include <jvmkit/runtime/runtime.hpp>

// The one stack walker. The thread is the current one or a stopped one; nothing here reaches a safepoint.

namespace jvmkit {

/// Visits interpreted, compiled, inlined and native methods alike, newest first.
void walk_stack(java_thread& thread, frame_visitor visit);

void visit_stack_roots(java_thread& thread, root_visitor visit);

/// The source line of a frame; -1 if it is unknown, -2 in a native method.
std::int32_t line_number(const stack_frame& frame);

} // namespace jvmkit
