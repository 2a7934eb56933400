#pragma once

#include <jvmkit/ops/emitting_ops.hpp>
#include <jvmkit/ops/executing_ops.hpp>

#include <concepts>

namespace jvmkit {

/// Either form of the vocabulary in which fast paths are written.
template <class Ops>
concept fast_path_ops =
    std::same_as<std::remove_const_t<Ops>, executing_ops> || std::same_as<std::remove_const_t<Ops>, emitting_ops>;

/// How a fast path over `Ops` holds a `Value`: as itself, or as the compiler's name for it.
template <class Ops, class Value>
using operand = std::conditional_t<std::same_as<std::remove_const_t<Ops>, emitting_ops>, emitted<Value>, Value>;

} // namespace jvmkit
