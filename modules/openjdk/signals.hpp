#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// Makes a write to a closed pipe, or past the limit on a file's size, an I/O error instead of the process's end.
void survive_io_signals();

/// Starts the thread that passes signals to their Java handlers, and that prints all stacks on SIGQUIT.
bool start_signal_dispatcher(java_thread& thread);

} // namespace jvmkit::openjdk
