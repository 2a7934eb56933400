#pragma once

#include <jit/backend/machine_code.hpp>
#include <jit/x64/stubs.hpp>

namespace jvmkit::jit {

/// Writes a method's machine code into `buffer`, and its frame size, return sites and patch sites into `described`.
/// Gives the code, which is empty if it did not fit.
std::span<const std::byte> generate_code(const graph& ir, const machine_code& allocated, const stubs& targets,
                                         std::span<std::byte> buffer, compiled_method& described);

} // namespace jvmkit::jit
