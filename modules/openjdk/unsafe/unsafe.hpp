#pragma once

#include <openjdk/library.hpp>

#include <span>

namespace jvmkit::openjdk {

/// The natives of `jdk.internal.misc.Unsafe`, `ScopedMemoryAccess` and `VectorSupport`.
std::span<const builtin> unsafe_builtins();

} // namespace jvmkit::openjdk
