#pragma once

#include <jit/compilation.hpp>
#include <jit/x64/stubs.hpp>

#include <memory>

namespace jvmkit::jit {

/// Parses a method, and optimizes it while it still has Java's semantics. Needs a managed thread.
void build_graph(compilation& job);

struct generated_method {
    std::unique_ptr<compiled_method> description;
    std::span<const std::byte> code; ///< In the buffer; not yet relocated.
};

/// Takes a method all the way to machine code, or says why not. Needs a managed thread, and reaches safepoints.
result<generated_method> compile(compilation& job, const stubs& targets, std::span<std::byte> buffer);

} // namespace jvmkit::jit
