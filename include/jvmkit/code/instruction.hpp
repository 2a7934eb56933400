#pragma once

#include <jvmkit/code/opcode.hpp>
#include <jvmkit/model/member.hpp>

#include <array>
#include <atomic>
#include <span>

namespace jvmkit {

using slot_index = std::uint16_t;

/// How an interpreter runs an instruction; see `form.hpp`.
enum class form : std::uint16_t;

constexpr form form_of(opcode op) {
    return static_cast<form>(op);
}

namespace detail {
extern const opcode opcodes_by_form[];
}

/// What a call instruction knows beyond its opcode. Its argument slots follow it in memory.
struct call_site {
    /// Set by resolution. For a direct call it is the method to run.
    std::atomic<metadata_id> target = 0;
    /// A root slot, whose reference `call_with_appendix` passes after the arguments.
    std::atomic<metadata_id> appendix = 0;
    /// What the interpreter has learnt of the target. Where the receiver selects it: its code, for each of `receivers`.
    std::array<std::atomic<std::uint32_t>, 2> shortcuts{};

    /// The first two receiver classes seen, which never change.
    std::array<std::atomic<metadata_id>, 2> receivers{};
    /// Profile: saturating counts for them and for all others. Updates may race.
    std::array<std::atomic<std::uint16_t>, 3> receiver_counts{};

    std::uint8_t argument_count = 0;
    value_type result = value_type::void_; ///< As on the operand stack.

    /// Argument slots are padded with slot 0 to at least one whole pair, so that a call can copy two at a time.
    static constexpr std::size_t padded(std::size_t count) { return count == 0 ? 2 : count + count % 2; }

    std::span<const slot_index> arguments() const {
        return {reinterpret_cast<const slot_index*>(this + 1), argument_count};
    }
    /// One for each argument, as on the operand stack.
    std::span<const value_type> argument_types() const {
        return {reinterpret_cast<const value_type*>(arguments().data() + padded(argument_count)), argument_count};
    }
};

/// The cases of a switch, sorted by key. For `table_switch` the keys are consecutive.
struct switch_table {
    struct target {
        std::int32_t key;
        std::int32_t distance;            ///< In instructions, from the switch.
        std::atomic<std::uint32_t> count; ///< Profile; updates may race.
    };

    std::span<target> cases;
    target otherwise;
};

/// One three-address instruction. `opcode.hpp` says which parts each opcode uses.
///
/// Quickening writes the payload, then the form with release order; it changes neither `a`, `b` nor `c`.
struct instruction {
    struct branch_payload {
        std::int32_t distance;          ///< In instructions, from this one.
        std::uint16_t taken, not_taken; ///< Profile: both are halved when one fills up. Updates may race.
    };
    struct field_payload {
        std::uint32_t offset;
        metadata_id mirror; ///< For a static: the root slot of the mirror that holds it.
    };

    form runs_as;
    slot_index a, b, c;
    union {
        word constant;
        branch_payload branch;
        field_payload access;
        java_class* type;
        reference* root;
        call_site* site;
        switch_table* table;
    };

    form load_form() const {
        form current;
        __atomic_load(&runs_as, &current, __ATOMIC_ACQUIRE);
        return current;
    }
    void store_form(form changed) { __atomic_store(&runs_as, &changed, __ATOMIC_RELEASE); }
    opcode load_opcode() const { return detail::opcodes_by_form[static_cast<std::size_t>(load_form())]; }

    /// For a call: the number of slots in the caller's frame, which the callee's follows.
    slot_index caller_slot_count() const { return b; }
    /// The operand of a comparison with a constant, which takes the place of `b` and `c`.
    std::int32_t comparand() const { return static_cast<std::int32_t>(b | std::uint32_t{c} << 16); }
    /// The operand of arithmetic with a constant.
    std::int32_t immediate() const { return static_cast<std::int32_t>(constant); }
};
static_assert(sizeof(instruction) == 16);

} // namespace jvmkit
