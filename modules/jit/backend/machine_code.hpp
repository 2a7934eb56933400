#pragma once

#include <jit/ir/graph.hpp>

#include <array>
#include <vector>

namespace jvmkit::jit {

/// Where a value is at some point.
struct location {
    enum class kinds : std::uint8_t {
        none,
        in_register, ///< `index` is the target's number for it.
        on_stack,    ///< `index` counts words up from the stack pointer.
        floating,    ///< `index` is the id of a node that can be made anywhere.
    };

    kinds kind = kinds::none;
    std::uint32_t index = 0;

    static location of_register(unsigned number) { return {kinds::in_register, number}; }
    bool is_register() const { return kind == kinds::in_register; }
    bool is_stack() const { return kind == kinds::on_stack; }
    bool is_floating() const { return kind == kinds::floating; }
    bool operator==(const location&) const = default;
};

/// A node with a place for each operand, or a move.
struct machine_instruction {
    const node* operation = nullptr; ///< Null for a move of the first operand to the result.
    location result{};
    /// In the order of `for_each_operand`. A call has none: moves have put its arguments in place.
    std::array<location, 4> operands{};
    std::uint32_t safepoint = 0; ///< For a node with a frame state: what `safepoint_writer::add` gave.
};

/// What register allocation makes of a graph.
struct machine_code {
    std::vector<std::vector<machine_instruction>> blocks; ///< By block id.
    std::uint32_t stack_slots = 0;
};

} // namespace jvmkit::jit
