#include <jvmkit/code/detail/operand_stack.hpp>

#include <algorithm>

namespace jvmkit::translation {
namespace {

constexpr const char* underflow = "Operand stack underflow";
constexpr const char* bad_type = "Bad type on operand stack";

/// One more position than entries, so that one is always free, and the hidden variable.
constexpr std::size_t extra_variables = 2;

opcode constant_opcode(value_type type) {
    switch (type) {
    case value_type::long_: return opcode::constant_long;
    case value_type::float_: return opcode::constant_float;
    case value_type::double_: return opcode::constant_double;
    case value_type::reference: return opcode::constant_null;
    default: return opcode::constant_int;
    }
}

} // namespace

operand_stack::operand_stack(workspace& work, code_writer& out, std::uint32_t max_locals, std::uint32_t max_stack)
    : work_(work),
      out_(out),
      max_locals_(max_locals),
      max_words_(max_stack),
      variables_(max_locals + max_stack + extra_variables, work.memory()),
      entries_(work.memory()) {
    entries_.reserve(max_stack);
}

void operand_stack::reset(std::span<const value_type> types) {
    drop(entries_.size());
    newest_result_ = operand::nowhere;
    for (const value_type type : types)
        push({type, position(entries_.size()), {}});
}

bool operand_stack::expect(std::span<const value_type> types) {
    return work_.require(types.size() <= entries_.size(), underflow) &&
           work_.require(std::equal(types.rbegin(), types.rend(), entries_.rbegin(),
                                    [](value_type wanted, const operand& entry) {
                                        return stack_type(wanted) == stack_type(entry.type);
                                    }),
                         bad_type);
}

variable operand_stack::free_position(std::size_t preferred) const {
    if (variables_[position(preferred)].copies == 0)
        return position(preferred);
    variable candidate = position(0);
    while (variables_[candidate].copies != 0)
        ++candidate;
    return candidate;
}

void operand_stack::rehome(operand& entry, variable to) {
    if (!entry.is_constant())
        --variables_[entry.home].copies;
    ++variables_[to].copies;
    entry.home = to;
}

void operand_stack::rehome_all(variable from, variable to) {
    for (auto entry = entries_.rbegin(); variables_[from].copies != 0; ++entry)
        if (entry->home == from)
            rehome(*entry, to);
}

void operand_stack::assign(variable target, const operand& value) {
    const slot_index destination = slot_of(target);
    if (value.is_constant())
        out_.emit(constant_opcode(value.type), destination).constant = value.constant.bits;
    else if (value.home != target)
        out_.emit(value.type == value_type::reference ? opcode::move_reference : opcode::move, destination,
                  slot_of(value.home));
}

slot_index operand_stack::slot_at(std::size_t from_top) {
    const std::size_t index = entries_.size() - 1 - from_top;
    operand& entry = entries_[index];
    if (entry.is_constant()) {
        const variable target = free_position(index);
        assign(target, entry);
        rehome(entry, target);
    }
    return slot_of(entry.home);
}

instruction& operand_stack::emit_result(value_type type, opcode op, slot_index b, slot_index c) {
    newest_result_ = free_position(entries_.size());
    size_after_result_ = out_.size() + 1;
    push({type, newest_result_, {}});
    return out_.emit(op, slot_of(newest_result_), b, c);
}

void operand_stack::preserve(variable changing) {
    if (variables_[changing].copies == 0)
        return;
    const auto lowest = std::ranges::find(entries_, changing, &operand::home);
    const variable refuge = free_position(static_cast<std::size_t>(lowest - entries_.begin()));
    assign(refuge, *lowest);
    rehome_all(changing, refuge);
}

void operand_stack::store(variable target) {
    const operand value = peek();
    const bool just_computed =
        !value.is_constant() && value.home == newest_result_ && out_.size() == size_after_result_;
    if (just_computed && variables_[target].copies == 0) {
        out_.last().a = slot_of(target);
        rehome_all(value.home, target);
    } else if (value.home != target) {
        preserve(target);
        assign(target, value);
    }
    pop();
}

void operand_stack::settle(std::size_t except) {
    for (std::size_t index = 0; index + except < entries_.size(); ++index) {
        const variable own = position(index);
        if (entries_[index].home == own)
            continue;
        preserve(own);
        assign(own, entries_[index]);
        rehome(entries_[index], own);
    }
}

std::size_t operand_stack::entries_in(unsigned words) {
    if (!work_.require(words <= words_, underflow))
        return 0;
    std::size_t count = 0;
    unsigned found = 0;
    while (found < words)
        found += jvmkit::slot_count(peek(count++).type);
    work_.require(found == words, bad_type);
    return count;
}

void operand_stack::discard(unsigned words) {
    drop(entries_in(words));
}

void operand_stack::duplicate(unsigned words, unsigned skipped) {
    const std::size_t copied = entries_in(words), passed = entries_in(words + skipped);
    for (std::size_t i = 0; i < copied; ++i)
        push(operand(peek(copied - 1)));
    if (skipped != 0 && work_.fault() == nullptr)
        std::rotate(entries_.end() - copied - passed, entries_.end() - copied, entries_.end());
}

void operand_stack::swap() {
    if (work_.require(entries_in(2) == 2, bad_type))
        std::swap(entries_.end()[-1], entries_.end()[-2]);
}

} // namespace jvmkit::translation
