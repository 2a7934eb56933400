#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// Takes the class library from nothing to where it can load an application. If that fails, says why and exits.
void boot(java_thread& thread);

/// `DestroyJavaVM`: waits for the threads that are not daemons, and runs the shutdown hooks.
void shut_down(java_thread& thread);

/// `Runtime.halt`, which is also how `System.exit` ends. The thread is not in the managed state.
[[noreturn]] void halt(int status);

} // namespace jvmkit::openjdk
