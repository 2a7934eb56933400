#pragma once

#include <jvmkit/concepts/engine.hpp>

#include <string>

namespace jvmkit::openjdk {

/// The message of JEP 358 for a `NullPointerException` that was made at `frame`: what failed, and what was null. Empty
/// if the instruction there dereferences nothing, as when the program made the exception itself.
std::string null_pointer_message(const stack_frame& frame);

} // namespace jvmkit::openjdk
