#pragma once

#include <jvmkit/code/instruction.hpp>
#include <jvmkit/support/compiler.hpp>

#include <limits>

// What the interpreter notes for a compiler. Threads may lose each other's updates, which costs less than preventing
// it.

namespace jvmkit::interpreter {

template <class Count>
JVMKIT_INLINE void count_saturating(std::atomic<Count>& counter) {
    const Count seen = counter.load(std::memory_order_relaxed);
    if (seen != std::numeric_limits<Count>::max()) [[likely]]
        counter.store(static_cast<Count>(seen + 1), std::memory_order_relaxed);
}

JVMKIT_INLINE void count_branch(const instruction& at, bool taken) {
    auto& counts = const_cast<instruction::branch_payload&>(at.branch);
    const std::atomic_ref chosen(taken ? counts.taken : counts.not_taken);
    auto count = static_cast<std::uint16_t>(chosen.load(std::memory_order_relaxed) + 1);
    if (count == 0) [[unlikely]] {
        // Rounding up keeps a path that was ever taken from looking dead.
        const std::atomic_ref other(taken ? counts.not_taken : counts.taken);
        other.store(static_cast<std::uint16_t>((other.load(std::memory_order_relaxed) + 1) / 2),
                    std::memory_order_relaxed);
        count = 0x8000;
    }
    chosen.store(count, std::memory_order_relaxed);
}

} // namespace jvmkit::interpreter
