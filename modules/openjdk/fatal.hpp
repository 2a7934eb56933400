#pragma once

#include <string_view>

namespace jvmkit::openjdk {

/// Ends the process at once, for what no exception can report: prints the message and the current Java stack.
[[noreturn]] void fatal_error(std::string_view message);

/// Makes a crash of the VM print the Java and native stacks, and a bus error in `Unsafe` an exception.
void install_crash_handler();

/// Lets the crash handler run on the calling thread even when its stack is exhausted.
void reserve_crash_stack();

} // namespace jvmkit::openjdk
