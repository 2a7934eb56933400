#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <openjdk/null_pointer/operand_origins.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

using classfile::opcode;

/// In stack slots.
struct stack_effect {
    unsigned popped, pushed;
};

/// What each opcode pops and pushes, less the values whose types are in its operands.
constexpr std::string_view fixed_effects =
    "00 01 01 01 01 01 01 01 01 02 02 01 01 01 02 02 01 01 01 01 02 "             // constants
    "01 02 01 02 01 01 01 01 01 02 02 02 02 01 01 01 01 02 02 02 02 01 01 01 01 " // loads
    "21 22 21 22 21 21 21 21 "                                                    // array loads
    "10 20 10 20 10 10 10 10 10 20 20 20 20 10 10 10 10 20 20 20 20 10 10 10 10 " // stores
    "30 40 30 40 30 30 30 30 "                                                    // array stores
    "10 20 12 23 34 24 35 46 22 "                                                 // pop to swap
    "21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 11 22 11 22 "    // arithmetic
    "21 32 21 32 21 32 21 42 21 42 21 42 00 "                                     // bits, iinc
    "12 11 12 21 21 22 11 12 12 21 22 21 11 11 11 41 21 21 41 41 "                // conversions, comparisons
    "10 10 10 10 10 10 20 20 20 20 20 20 20 20 00 01 00 10 10 10 20 10 20 10 00 " // control
    "00 00 10 10 10 10 00 10 00 "                                                 // fields, calls
    "01 11 11 11 10 11 11 10 10 00 01 10 10 00 01 ";                              // new to jsr_w
static_assert(fixed_effects.size() == 3 * classfile::opcode_count);

stack_effect effect_of(const classfile::constant_pool& pool, const classfile::instruction& at) {
    const std::string_view digits = fixed_effects.substr(3 * static_cast<std::size_t>(at.op));
    stack_effect effect{static_cast<unsigned>(digits[0] - '0'), static_cast<unsigned>(digits[1] - '0')};
    if (at.op == opcode::multianewarray) {
        effect.popped = at.count();
    } else if (classfile::is_invoke(at.op)) {
        const classfile::method_descriptor called{pool.name_and_type(pool.second_index(at.pool_index())).descriptor};
        effect.popped += called.parameter_slots();
        effect.pushed = slot_count(called.return_type().type);
    } else if (is_between(at.op, opcode::getstatic, opcode::putfield)) {
        const bool reads = at.op == opcode::getstatic || at.op == opcode::getfield;
        (reads ? effect.pushed : effect.popped) +=
            slot_count(classfile::type_of(pool.member_ref(at.pool_index()).descriptor));
    }
    return effect;
}

/// For an instruction that only rearranges its operands: which one each result is. Otherwise empty.
std::string_view rearrangement(opcode op) {
    switch (op) {
    case opcode::checkcast: return "0";
    case opcode::dup: return "00";
    case opcode::dup_x1: return "101";
    case opcode::dup_x2: return "2012";
    case opcode::dup2: return "0101";
    case opcode::dup2_x1: return "12012";
    case opcode::dup2_x2: return "230123";
    case opcode::swap: return "10";
    default: return {};
    }
}

void for_each_target(const classfile::instruction& at, auto visit) {
    if (classfile::is_branch(at.op))
        visit(at.target());
    if (!classfile::is_switch(at.op))
        return;
    const classfile::switch_table cases = at.cases();
    visit(cases.default_target());
    for (std::uint32_t i = 0; i < cases.size(); ++i)
        visit(cases.target(i));
}

} // namespace

operand_origins::operand_origins(const classfile::constant_pool& pool, classfile::code_attribute code)
    : pool_(pool), bytecode_(code.bytecode()), entry_stacks_(bytecode_.size()), operands_(bytecode_.size()) {
    for (const classfile::exception_handler handler : code.handlers())
        reach(handler.handler_pc, {unknown});
    reach(0, {});
    while (!pending_.empty()) {
        std::ranges::pop_heap(pending_, std::greater{});
        const std::uint32_t bci = pending_.back();
        pending_.pop_back();
        follow(bci);
    }
}

std::optional<std::uint32_t> operand_origins::of(std::uint32_t bci, std::size_t operand) const {
    const slots& operands = operands_[bci];
    if (operand >= operands.size() || operands[operand] == unknown)
        return std::nullopt;
    return operands[operand];
}

void operand_origins::reach(std::uint32_t bci, const slots& stack) {
    if (bci >= entry_stacks_.size())
        return;
    std::optional<slots>& known = entry_stacks_[bci];
    bool changed = !known;
    if (!known)
        known = stack;
    for (std::size_t i = 0; i < std::min(known->size(), stack.size()); ++i) {
        if ((*known)[i] != stack[i])
            changed |= std::exchange((*known)[i], unknown) != unknown;
    }
    if (changed) {
        pending_.push_back(bci);
        std::ranges::push_heap(pending_, std::greater{});
    }
}

// Blocks are taken in the order of the code, so a forward branch marks its target before any path falls into it.
void operand_origins::follow(std::uint32_t bci) {
    slots stack = *entry_stacks_[bci];
    for (auto at = classfile::decode(bytecode_, bci); at; at = classfile::decode(bytecode_, at->next_bci())) {
        const auto [popped, pushed] = effect_of(pool_, *at);
        if (popped > stack.size())
            return;
        slots& operands = operands_[at->bci];
        operands.assign(stack.end() - popped, stack.end());
        stack.resize(stack.size() - popped);
        if (at->op == opcode::jsr || at->op == opcode::jsr_w)
            reach(at->next_bci(), stack);

        const std::string_view copied = rearrangement(at->op);
        for (unsigned i = 0; i < pushed; ++i)
            stack.push_back(copied.empty() ? static_cast<std::uint16_t>(at->bci) : operands[copied[i] - '0']);
        for_each_target(*at, [&](std::uint32_t target) { reach(target, stack); });
        if (!classfile::falls_through(at->op))
            return;
        if (at->next_bci() < entry_stacks_.size() && entry_stacks_[at->next_bci()])
            return reach(at->next_bci(), stack);
    }
}

} // namespace jvmkit::openjdk
