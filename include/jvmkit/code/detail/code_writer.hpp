#pragma once

#include <jvmkit/code/detail/workspace.hpp>
#include <jvmkit/code/register_code.hpp>
#include <jvmkit/support/arena.hpp>

namespace jvmkit::translation {

/// Names a run of instructions. Until the code is finished, a branch holds a label in place of its distance.
using label = std::uint32_t;

/// Collects runs of instructions in any order, and then lays them out in the order wanted.
class code_writer {
public:
    code_writer(workspace& work, arena& metadata, std::size_t expected_size);

    /// What follows belongs to `run`, which has no instructions yet.
    void begin(label run);
    /// What follows stands for the bytecode at this index.
    void set_origin(std::uint32_t bci) { origin_ = static_cast<std::uint16_t>(bci); }

    /// The result is valid until the next one.
    instruction& emit(opcode op, slot_index a = 0, slot_index b = 0, slot_index c = 0) {
        origins_.push_back(origin_);
        return written_.emplace_back(instruction{form_of(op), a, b, c, {}});
    }
    void emit_branch(opcode op, label target, slot_index a = 0, slot_index b = 0, slot_index c = 0) {
        emit(op, a, b, c).branch.distance = static_cast<std::int32_t>(target);
    }

    std::size_t size() const { return written_.size(); }
    instruction& last() { return written_.back(); }
    bool current_run_can_throw() const;

    call_site* make_site(std::span<const slot_index> arguments, std::span<const value_type> types, value_type result);
    switch_table* make_table(std::size_t case_count);

    /// Puts a run, which may be empty, after those placed so far.
    void place(label run);
    /// Adds an entry to the exception table, unless it would cover nothing. Its runs must have been placed.
    void add_handler(label first, label past_last, label target, std::uint16_t catch_type);
    /// Needs every run to have been placed.
    register_code& finish(std::uint32_t slot_count);

private:
    struct extent {
        std::uint32_t begin = 0, end = 0, placed_at = 0;
    };
    struct handler {
        std::uint32_t begin, end, target;
        std::uint16_t catch_type;
    };

    std::uint32_t index_of(label run) const { return runs_[run].placed_at; }
    extent& extent_of(label run);
    void end_run();
    void resolve_labels(instruction& placed, std::uint32_t index) const;

    arena& metadata_;
    scratch_vector<instruction> written_;
    scratch_vector<std::uint16_t> origins_;
    scratch_vector<extent> runs_;
    scratch_vector<handler> handlers_;
    label current_ = 0;
    std::uint32_t placed_size_ = 0;
    std::uint16_t origin_ = 0;
};

} // namespace jvmkit::translation
