#pragma once

#include <openjdk/builtin.hpp>

#include <span>

// Where libjava names a `JVM_*` function for a method that is a builtin here, that function must exist all the same.

namespace jvmkit::openjdk {

std::span<const builtin> access_control_builtins();
std::span<const builtin> caller_builtins();
std::span<const builtin> class_builtins();
std::span<const builtin> object_builtins();
std::span<const builtin> perf_builtins();
std::span<const builtin> reference_builtins();
std::span<const builtin> system_builtins();
std::span<const builtin> thread_builtins();
std::span<const builtin> throwable_builtins();

} // namespace jvmkit::openjdk
