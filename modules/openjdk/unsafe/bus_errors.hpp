#pragma once

#include <jvmkit/model/member.hpp>

#include <csignal>

// An access to a mapped file beyond its end raises SIGBUS, which must become an `InternalError`.

namespace jvmkit::openjdk {

/// Calls a builtin that holds no resource, and abandons it with the error if it faults.
slot call_surviving_bus_error(native_function access, java_thread& thread, method& called, const slot* arguments);

/// For the handler of SIGBUS and SIGTRAP: whether the interrupted code can go on. It may also not return at all.
bool recover_from_bus_error(const siginfo_t& signal, ucontext_t& context);

} // namespace jvmkit::openjdk
