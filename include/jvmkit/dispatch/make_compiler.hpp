#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit {

/// Defined by the JIT module. Null where compiled code cannot run: the processor lacks instructions that it needs, or
/// the system gives no executable memory.
std::unique_ptr<compiler> make_compiler(runtime& vm);

} // namespace jvmkit
