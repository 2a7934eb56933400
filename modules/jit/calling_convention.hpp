#pragma once

#include <jvmkit/model/java_thread.hpp>

// How compiled code is called, on any processor. Every argument and the result are a slot's bits, whatever their type,
// so one adapter serves all signatures. The first arguments are in registers, and the rest at their own index in
// `java_thread::arguments`. One more register names the method. No register survives a call.

namespace jvmkit::jit {

inline constexpr std::size_t register_argument_count = 6;

constexpr std::int64_t argument_offset(std::size_t index) {
    return static_cast<std::int64_t>(offsetof(java_thread, arguments) + index * sizeof(slot));
}

} // namespace jvmkit::jit
