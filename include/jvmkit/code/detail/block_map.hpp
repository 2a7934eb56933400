#pragma once

#include <jvmkit/classfile/attributes.hpp>
#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/code/detail/workspace.hpp>
#include <jvmkit/support/bit_set.hpp>

namespace jvmkit::translation {

using block_id = std::uint32_t;

/// One copy of a piece of bytecode: the method's own code, or a subroutine as one `jsr` calls it.
using routine_id = std::uint32_t;

/// Cuts bytecode into blocks, which are entered only at the top and lie wholly in or out of each handler's range.
///
/// Every routine has a copy of every block, most of which stay unreached, and then an empty one for the end of the
/// code. Ids run in bytecode order within a routine.
class block_map {
public:
    static constexpr routine_id main_routine = 0;

    /// Checks that all instructions decode, and that all targets are instructions. Nothing else works if not.
    block_map(workspace& work, classfile::code_attribute code);

    std::size_t size() const { return routine_count() * starts_.size(); }
    std::size_t routine_count() const { return std::max<std::size_t>(routines_.size(), 1); }
    bool starts_block(std::uint32_t bci) const { return numbers_[bci] < inside_block; }
    std::uint32_t start_of(block_id block) const { return starts_[block % starts_.size()]; }
    routine_id routine_of(block_id block) const { return block / static_cast<std::uint32_t>(starts_.size()); }

    block_id copy_in(routine_id routine, std::uint32_t bci) const {
        return routine * static_cast<std::uint32_t>(starts_.size()) + numbers_[bci];
    }
    /// Where a branch or exception leads from `from`, which may be out of a subroutine.
    block_id destination(routine_id from, std::uint32_t bci) const {
        return copy_in(from == main_routine ? from : owner(from, bci), bci);
    }

    /// Makes a routine for a `jsr`, and gives its first block.
    block_id call_subroutine(routine_id from, const classfile::instruction& jsr);
    /// Where a `ret` of this local variable leads.
    block_id leave_subroutine(routine_id from, std::uint16_t local);

private:
    static constexpr std::uint32_t inside_instruction = ~0U;
    static constexpr std::uint32_t inside_block = ~1U;

    struct routine {
        routine_id caller;
        std::uint32_t entry;
        std::uint32_t return_bci;
        bit_set owned; ///< The instructions that it reaches and its callers do not.
    };

    void mark_instructions();
    void number_blocks();
    void add_routine(routine_id caller, std::uint32_t entry, std::uint32_t return_bci);
    routine_id owner(routine_id from, std::uint32_t bci) const;
    bool keeps_return_address_in(const routine& subroutine, std::uint16_t local) const;

    workspace& work_;
    classfile::code_attribute code_;
    scratch_vector<std::uint32_t> numbers_; ///< By bytecode index.
    scratch_vector<std::uint32_t> starts_;
    std::vector<routine> routines_; ///< Empty until the first `jsr`.
};

} // namespace jvmkit::translation
