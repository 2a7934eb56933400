#include <jvmkit/code/detail/block_map.hpp>

#include <algorithm>

namespace jvmkit::translation {
namespace {

using bytecode = classfile::opcode;

/// Nested subroutines multiply, so a short method could otherwise ask for any amount of memory.
constexpr std::size_t max_cloned_bytes = std::size_t{1} << 24;

bool is_jsr(bytecode op) {
    return op == bytecode::jsr || op == bytecode::jsr_w;
}

void for_each_target(const classfile::instruction& source, auto&& visit) {
    if (is_branch(source.op)) {
        visit(source.target());
    } else if (is_switch(source.op)) {
        const classfile::switch_table cases = source.cases();
        visit(cases.default_target());
        for (std::uint32_t i = 0; i < cases.size(); ++i)
            visit(cases.target(i));
    }
}

} // namespace

block_map::block_map(workspace& work, classfile::code_attribute code)
    : work_(work),
      code_(code),
      numbers_(code.bytecode().size() + 1, inside_instruction, work.memory()),
      starts_(work.memory()) {
    starts_.reserve(16);
    mark_instructions();
    number_blocks();
}

void block_map::mark_instructions() {
    const auto bytes = code_.bytecode();
    for (std::uint32_t bci = 0; bci < bytes.size();) {
        const auto source = classfile::decode(bytes, bci);
        if (!work_.require(static_cast<bool>(source), "Bad instruction"))
            return;
        numbers_[bci] = inside_block;
        bci = source->next_bci();
        for_each_target(*source, [&](std::uint32_t target) { starts_.push_back(target); });
        if (is_jsr(source->op))
            starts_.push_back(bci);
    }
    numbers_.back() = inside_block;
}

void block_map::number_blocks() {
    starts_.push_back(0);
    starts_.push_back(static_cast<std::uint32_t>(code_.bytecode().size()));
    for (const classfile::exception_handler handler : code_.handlers())
        starts_.insert(starts_.end(), {handler.start_pc, handler.end_pc, handler.handler_pc});
    std::sort(starts_.begin(), starts_.end());
    starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());

    std::uint32_t number = 0;
    for (const std::uint32_t bci : starts_)
        if (work_.require(bci < numbers_.size() && numbers_[bci] == inside_block, "Illegal target of jump or branch"))
            numbers_[bci] = number++;
}

routine_id block_map::owner(routine_id from, std::uint32_t bci) const {
    while (from != main_routine && !routines_[from].owned.test(bci))
        from = routines_[from].caller;
    return from;
}

void block_map::add_routine(routine_id caller, std::uint32_t entry, std::uint32_t return_bci) {
    const auto added = static_cast<routine_id>(routines_.size());
    bit_set& owned = routines_.emplace_back(routine{caller, entry, return_bci, bit_set(numbers_.size())}).owned;
    std::vector<std::uint32_t> pending{entry};
    owned.set(entry);
    const auto reach = [&](std::uint32_t bci) {
        if (routines_[owner(added, bci)].owned.test(bci))
            return;
        owned.set(bci);
        pending.push_back(bci);
    };

    while (!pending.empty()) {
        const auto source = classfile::decode(code_.bytecode(), pending.back());
        pending.pop_back();
        if (!source)
            continue; // The end of the code, which translation reports if it gets there.
        if (falls_through(source->op) || is_jsr(source->op))
            reach(source->next_bci());
        if (!is_jsr(source->op))
            for_each_target(*source, reach);
        if (starts_block(source->bci))
            for (const classfile::exception_handler handler : code_.handlers())
                if (handler.covers(source->bci))
                    reach(handler.handler_pc);
    }
}

block_id block_map::call_subroutine(routine_id from, const classfile::instruction& jsr) {
    if (routines_.empty())
        add_routine(main_routine, 0, 0);
    for (routine_id active = from; active != main_routine; active = routines_[active].caller)
        work_.require(routines_[active].entry != jsr.target(), "Recursive call to jsr entry");
    work_.require(routines_.size() * numbers_.size() < max_cloned_bytes, "Too many subroutine calls");
    add_routine(from, jsr.target(), jsr.next_bci());
    return copy_in(static_cast<routine_id>(routines_.size() - 1), jsr.target());
}

bool block_map::keeps_return_address_in(const routine& subroutine, std::uint16_t local) const {
    const auto first = classfile::decode(code_.bytecode(), subroutine.entry);
    return first && first->general_op() == bytecode::astore && first->local() == local;
}

block_id block_map::leave_subroutine(routine_id from, std::uint16_t local) {
    if (!work_.require(from != main_routine, "Illegal return from subroutine"))
        return 0;
    // One `ret` may leave several nested subroutines.
    routine_id left = from;
    while (left != main_routine && !keeps_return_address_in(routines_[left], local))
        left = routines_[left].caller;
    const routine& subroutine = routines_[left == main_routine ? from : left];
    return destination(subroutine.caller, subroutine.return_bci);
}

} // namespace jvmkit::translation
