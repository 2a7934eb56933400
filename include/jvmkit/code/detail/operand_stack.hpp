#pragma once

#include <jvmkit/code/detail/code_writer.hpp>

namespace jvmkit::translation {

/// A local variable or an operand-stack position. It gets a slot when an instruction first names it.
using variable = std::uint32_t;

/// A value on the operand stack: a constant, or a copy of what a variable holds.
struct operand {
    static constexpr variable nowhere = ~0U;

    value_type type = value_type::int_; ///< Narrower than `int` if the value is known to fit that.
    variable home = nowhere;
    slot constant;

    bool is_constant() const { return home == nowhere; }
};

/// The operand stack at translation time, with one entry a value.
///
/// Loads, constants and shuffles only change the entries. A move is emitted when a variable that some entry copies is
/// about to be overwritten, and when control leaves the block, where each entry must be in its own position's slot.
class operand_stack {
public:
    operand_stack(workspace& work, code_writer& out, std::uint32_t max_locals, std::uint32_t max_stack);

    // Variables.
    variable local(std::uint32_t index, value_type type) {
        return work_.require(index + jvmkit::slot_count(type) <= max_locals_, "Illegal local variable number") ? index
                                                                                                               : 0;
    }
    variable position(std::size_t from_bottom) const { return max_locals_ + static_cast<variable>(from_bottom); }
    /// One that no bytecode can name.
    variable hidden_variable() const { return static_cast<variable>(variables_.size() - 1); }
    slot_index slot_of(variable named) {
        std::uint32_t& assigned = variables_[named].slot;
        if (assigned == no_slot)
            assigned = slot_count_++;
        return static_cast<slot_index>(assigned);
    }
    std::uint32_t slot_count() const { return slot_count_; }

    // Entries.
    std::span<const operand> entries() const { return entries_; }
    /// Starts a block, with values of these types in their own positions.
    void reset(std::span<const value_type> types);
    void push(const operand& value);
    void push_constant(value_type type, slot value) { push({type, operand::nowhere, value}); }
    operand pop();
    /// Whether the top entries have these types, the last one uppermost. What follows needs that to hold.
    bool expect(std::span<const value_type> types);
    bool expect(std::initializer_list<value_type> types) { return expect({types.begin(), types.size()}); }
    const operand& peek(std::size_t from_top = 0) const { return entries_[entries_.size() - 1 - from_top]; }
    /// Emits a constant if that is what the entry is.
    slot_index slot_at(std::size_t from_top);
    void drop(std::size_t count) {
        while (count-- != 0)
            pop();
    }

    /// Emits an instruction whose destination becomes the top entry. Its operands must have been dropped.
    instruction& emit_result(value_type type, opcode op, slot_index b = 0, slot_index c = 0);
    /// Pops into a local variable.
    void store(variable target);
    /// Moves away the value of a variable that is about to change, if any entry copies it.
    void preserve(variable changing);
    /// Puts all entries but the top `except` in their own positions.
    void settle(std::size_t except = 0);
    /// Emits a move or a constant.
    void assign(variable target, const operand& value);

    // Shuffles, measured in the specification's words, of which `long` and `double` take two.
    void discard(unsigned words);
    /// Copies the top `words` to under the `skipped` words that lie below them.
    void duplicate(unsigned words, unsigned skipped);
    void swap();

private:
    static constexpr std::uint32_t no_slot = ~0U;

    struct variable_state {
        std::uint32_t slot = no_slot;
        std::uint32_t copies = 0; ///< How many entries have it as their home.
    };

    std::size_t entries_in(unsigned words);
    variable free_position(std::size_t preferred) const;
    void rehome(operand& entry, variable to);
    void rehome_all(variable from, variable to);

    workspace& work_;
    code_writer& out_;
    std::uint32_t max_locals_;
    std::uint32_t max_words_;
    scratch_vector<variable_state> variables_;
    scratch_vector<operand> entries_;
    std::uint32_t words_ = 0;
    std::uint32_t slot_count_ = 0;

    /// The destination of `emit_result`, and the size of the code just after it.
    variable newest_result_ = operand::nowhere;
    std::size_t size_after_result_ = 0;
};

inline void operand_stack::push(const operand& value) {
    const unsigned words = words_ + jvmkit::slot_count(value.type);
    if (!work_.require(words <= max_words_, "Operand stack overflow"))
        return;
    words_ = words;
    entries_.push_back(value);
    if (!value.is_constant())
        ++variables_[value.home].copies;
}

inline operand operand_stack::pop() {
    const operand value = entries_.back();
    entries_.pop_back();
    words_ -= jvmkit::slot_count(value.type);
    if (!value.is_constant())
        --variables_[value.home].copies;
    return value;
}

} // namespace jvmkit::translation
