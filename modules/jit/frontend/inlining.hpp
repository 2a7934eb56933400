#pragma once

#include <jit/frontend/scope.hpp>

namespace jvmkit::jit {

/// Whether a call of `target`, made by `caller` at the end of `site`, is worth its body.
bool should_inline(const graph& ir, const scope& caller, const block& site, const method& target,
                   std::span<node* const> arguments);

} // namespace jvmkit::jit
