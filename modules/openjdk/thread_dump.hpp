#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// Prints every thread's state, stack and locks, and any deadlocks, in the form that tools for java's dumps read.
void print_thread_dump(java_thread& thread);

} // namespace jvmkit::openjdk
