#pragma once

#include <jit/frontend/flow_graph.hpp>
#include <jit/frontend/known_memory.hpp>

#include <vector>

namespace jvmkit::jit {

/// Control that has not yet been joined with the rest of the graph: a block with no terminator, and the state at its
/// end.
struct open_path {
    block* end;
    std::span<node*> values; ///< A frame's slots, or just a result.
    const known_memory* memory;
};

using open_paths = std::vector<open_path>;

/// A method that is being parsed: the one compiled, or one inlined into it.
struct scope {
    struct region_state {
        open_paths incoming; ///< Forward edges until the region is started; then back edges.
        block* header = nullptr;
        std::span<node*> phis; ///< Of a header, by slot.
        float entry_frequency = 0;
    };

    scope(register_code& parsed, std::uint32_t entry, scope* inlined_into);

    const instruction& at() const { return code.instructions[index]; }
    java_class& holder() const { return *code.owner->holder; }
    /// Whether the current instruction must not speculate.
    bool failed_here() const { return failures.test(index); }

    register_code& code;
    scope* caller;
    frame_state* caller_state = nullptr;
    flow_graph flow;
    std::vector<region_state> regions;
    bit_set failures;
    block* entry_block = nullptr;
    unsigned depth = 0;          ///< Method-handle plumbing does not count.
    bool in_constructor = false; ///< It or a caller is one, so final fields may yet change.

    std::int64_t region = -1; ///< The number of the one being parsed.
    std::uint32_t index = 0;  ///< Of the instruction being parsed.
    std::span<node*> slots;
    frame_state* state_before = nullptr; ///< Of that instruction, once it is needed.
    open_paths returns;
};

} // namespace jvmkit::jit
