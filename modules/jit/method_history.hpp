#pragma once

#include <jvmkit/code/register_code.hpp>

#include <atomic>
#include <vector>

namespace jvmkit::jit {

struct compiled_method;

/// What the compiler remembers of a method; `register_code::compiler_data` leads to it.
struct method_history {
    struct failure {
        std::uint32_t index;
        const failure* next;
    };

    static method_history* of(const register_code& code) {
        return static_cast<method_history*>(code.compiler_data.load(std::memory_order_acquire));
    }

    const register_code* source = nullptr;

    // These may be read at any time.
    /// The instructions at which a speculation has failed, and is never made again.
    std::atomic<const failure*> failures = nullptr;
    /// Of the latest code for its entry, with all that was inlined; zero if there is none.
    std::atomic<std::uint32_t> node_count = 0;

    // The scheduler's mutex guards the rest.
    std::uint32_t heat = 0; ///< How often its fuel has run out since it was last compiled.
    std::uint32_t compilations = 0;
    bool entry_requested = false;
    bool loop_requested = false;
    bool uncompilable = false;
    compiled_method* entry_code = nullptr;
    std::vector<compiled_method*> loop_code;
};

} // namespace jvmkit::jit
