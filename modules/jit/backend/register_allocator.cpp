#include <jit/backend/register_allocator.hpp>

#include <boost/container/small_vector.hpp>

namespace jvmkit::jit {

using target::set_of;

register_allocator::register_allocator(const graph& ir, safepoint_writer& safepoints)
    : ir_(ir),
      safepoints_(safepoints),
      lifetimes_(ir),
      values_(ir.nodes.size()),
      entry_states_(ir.block_count()),
      exit_states_(ir.block_count()),
      last_use_(ir.nodes.size()) {
    code_.blocks.resize(ir.block_count());
}

machine_code register_allocator::run() {
    find_hints();
    for (const block* current : ir_.blocks)
        allocate_block(*current);
    for (const block* joined : ir_.blocks)
        if (joined->predecessors.size() > 1)
            for (const block* predecessor : joined->predecessors)
                resolve_edge(*predecessor, *joined);
    code_.stack_slots = static_cast<std::uint32_t>(slot_busy_until_.size());
    return std::move(code_);
}

void register_allocator::find_hints() {
    const auto hint = [&](const node* value, unsigned number) {
        if (values_[value->id].hint == register_file::none)
            values_[value->id].hint = number;
    };
    for (const block* current : ir_.blocks) {
        for (const node* phi : current->phis)
            for (const node* input : phi->inputs)
                values_[input->id].feeds = phi;
        for (const node* user : current->nodes) {
            if (current->cold)
                break;
            if (user->is(op::call) || user->is(op::return_))
                for (const node* first : user->inputs.first(user->inputs.empty() ? 0 : 1))
                    hint(first, target::result_register);
            if (user->is_call())
                for (std::size_t i = 0; const node* argument : user->inputs.subspan(user->is(op::call) ? 1 : 0))
                    hint(argument, target::argument_registers[i++]);
        }
    }
}

void register_allocator::allocate_block(const block& current) {
    block_ = &current;
    position_ = lifetimes_.of(current).begin;
    if (current.predecessors.size() > 1) {
        registers_ = entry_states_[current.id] = choose_entry_state(current);
    } else if (!current.predecessors.empty()) {
        registers_ = exit_states_[current.predecessors[0]->id];
        registers_.keep_if([&](const node& value) { return lifetimes_.is_live_into(current, value); });
    }
    find_last_uses(current);

    out_ = &code_.blocks[current.id];
    out_->reserve(current.nodes.size() + 2);
    if (&current == &ir_.entry())
        for (const node* value : current.nodes)
            if (value->is(op::parameter))
                registers_.assign(target::argument_registers[static_cast<std::size_t>(value->value)], *value, false);

    for (const node* operation : current.nodes) {
        position_ += 2;
        if (operation->is_call())
            allocate_call(*operation);
        else if (!operation->is(op::parameter))
            allocate_instruction(*operation);
        if (operation->rep == rep::reference)
            references_.push_back(operation);
    }
    exit_states_[current.id] = registers_;
}

void register_allocator::find_last_uses(const block& current) {
    references_.clear();
    const auto note_reference = [&](const node& value) {
        if (value.rep == rep::reference)
            references_.push_back(&value);
    };
    lifetimes_.for_each_live_into(current, note_reference);
    for (const node* phi : current.phis)
        note_reference(*phi);

    for (const node* user : current.nodes) {
        const std::uint32_t at = lifetimes_.of(*user).begin;
        for_each_operand(*user, [&](const node* value) { last_use_[value->id] = at; });
        for_each_state_value(user->state,
                             [&](const node* value) { last_use_[value->id] = user->is_call() ? at + 1 : at; });
    }
    const std::uint32_t end = lifetimes_.of(current).end;
    for (const block* successor : current.successors) {
        lifetimes_.for_each_live_into(*successor, [&](const node& value) { last_use_[value.id] = end; });
        for (const node* phi : successor->phis)
            last_use_[phi->inputs[successor->index_of_predecessor(current)]->id] = end;
    }
}

void register_allocator::allocate_instruction(const node& operation) {
    machine_instruction instruction{.operation = &operation};
    const target::register_set clobbered = target::clobbered_by(operation);
    pinned_ = clobbered;
    vacate(clobbered);

    // Operands that are in registers already must not be evicted to make room for the others.
    for_each_operand(operation, [&](const node* value) {
        if (const unsigned number = registers_.find(*value); number != register_file::none)
            pinned_ |= set_of(number);
    });
    std::size_t count = 0;
    for (std::size_t i = 0; i < operation.inputs.size(); ++i) {
        const node& input = *operation.inputs[i];
        if (!input.fused)
            instruction.operands[count++] = operand(input, target::forms_of(operation, i));
        for (std::size_t part = 0; input.fused && part < input.inputs.size(); ++part)
            instruction.operands[count++] = operand(*input.inputs[part], target::forms_of(input, part));
    }
    if (operation.state != nullptr)
        instruction.safepoint = record_state(operation);

    registers_.keep_if([&](const node& value) { return !value.is_floating() && is_live(value); });
    if (operation.rep != rep::none) {
        pinned_ &= registers_.occupied;
        const unsigned number =
            clobbered != 0 ? target::fixed_result_of(operation) : result_register(operation, instruction);
        instruction.result = location::of_register(number);
        if (is_live(operation))
            registers_.assign(number, operation, false);
    }
    out_->push_back(instruction);
}

void register_allocator::allocate_call(const node& call) {
    const target::register_set kept = call.is(op::call_leaf) ? target::preserved_by_leaf_calls : 0;
    for_each_register(registers_.occupied & ~kept, [&](unsigned number) {
        if (is_live(*registers_.holders[number]))
            save(number);
    });

    std::span<node* const> arguments = call.inputs;
    if (call.is(op::call)) {
        moves_.add(location::of_register(target::method_register), where(*arguments[0], registers_));
        arguments = arguments.subspan(1);
    }
    for (std::size_t i = 0; i < arguments.size(); ++i)
        moves_.add(location::of_register(target::argument_registers[i]), where(*arguments[i], registers_));
    flush_moves();

    registers_.occupied &= kept;
    out_->push_back({.operation = &call, .safepoint = call.state != nullptr ? record_state(call) : 0});
    ++position_;
    registers_.keep_if([&](const node& value) { return is_live(value); });
    if (call.rep != rep::none && is_live(call))
        registers_.assign(target::result_register, call, false);
    --position_;
}

location register_allocator::operand(const node& value, target::operand_forms forms) {
    const location found = where(value, registers_);
    if (found.is_register() || (found.is_floating() && forms.immediate && target::is_small_constant(value)))
        return found;
    // A value that is not wanted again soon is not worth a register.
    constexpr std::uint32_t soon = 24;
    if (found.is_stack() && forms.stack && lifetimes_.next_use(value, position_ + 1) - position_ > soon)
        return found;

    const unsigned number = take_register(value, values_[value.id].hint);
    move(location::of_register(number), found);
    registers_.assign(number, value, true);
    pinned_ |= set_of(number);
    return location::of_register(number);
}

unsigned register_allocator::result_register(const node& operation, const machine_instruction& instruction) {
    const auto is_free = [&](unsigned number) {
        return number != register_file::none && (class_of(operation) & ~registers_.occupied & set_of(number)) != 0;
    };
    value_state& state = values_[operation.id];
    unsigned preferred = state.feeds != nullptr ? values_[state.feeds->id].hint : register_file::none;
    if (!is_free(preferred))
        preferred = state.hint;
    if (!is_free(preferred) && instruction.operands[0].is_register())
        preferred = instruction.operands[0].index;

    const unsigned number = take_register(operation, preferred);
    if (state.feeds != nullptr && !block_->cold && values_[state.feeds->id].hint == register_file::none)
        values_[state.feeds->id].hint = number;
    return number;
}

unsigned register_allocator::take_register(const node& value, unsigned preferred) {
    const target::register_set candidates = class_of(value) & ~pinned_;
    if (const target::register_set free = candidates & ~registers_.occupied; free != 0) {
        const bool is_preferred_free = preferred != register_file::none && (free & set_of(preferred)) != 0;
        return is_preferred_free ? preferred : static_cast<unsigned>(std::countr_zero(free));
    }

    unsigned victim = 0;
    std::uint64_t furthest = 0;
    for_each_register(candidates, [&](unsigned number) {
        // Evicting a value that needs no store costs half as much.
        const std::uint64_t distance = std::uint64_t{distance_to_use(*registers_.holders[number])}
                                       << (registers_.is_saved(number) ? 1 : 0);
        if (distance >= furthest)
            std::tie(victim, furthest) = std::pair(number, distance);
    });
    save(victim);
    registers_.release(victim);
    return victim;
}

std::uint32_t register_allocator::distance_to_use(const node& value) const {
    const std::uint32_t next = lifetimes_.next_use(value, position_);
    if (block_->loop == nullptr)
        return next - position_;

    // A use on the loop's next round is nearer than any after the loop.
    const lifetimes::range round = lifetimes_.of(*block_->loop);
    if (next <= round.end)
        return next - position_;
    const std::uint32_t first = lifetimes_.next_use(value, round.begin);
    if (first <= round.end && lifetimes_.is_live_into(*block_->loop->header, value))
        return (round.end - position_) + (first - round.begin);
    return next == lifetimes::never ? next : next - position_ + (round.end - round.begin);
}

void register_allocator::save(unsigned number) {
    if (!registers_.is_saved(number))
        move(slot_of(*registers_.holders[number]), location::of_register(number));
    registers_.saved |= set_of(number);
}

void register_allocator::vacate(target::register_set registers) {
    for_each_register(registers & registers_.occupied, [&](unsigned number) {
        const node& value = *registers_.holders[number];
        if (const target::register_set free = class_of(value) & ~registers_.occupied & ~registers; free != 0) {
            const auto other = static_cast<unsigned>(std::countr_zero(free));
            move(location::of_register(other), location::of_register(number));
            registers_.assign(other, value, registers_.is_saved(number));
        } else {
            save(number);
        }
        registers_.release(number);
    });
}

std::uint32_t register_allocator::record_state(const node& operation) {
    boost::container::small_vector<std::uint32_t, 32> reference_slots;
    if (operation.is_call())
        for (const node* value : references_)
            if (is_live(*value))
                reference_slots.push_back(slot_of(*value).index);
    return safepoints_.add(operation, {reference_slots.data(), reference_slots.size()},
                           [&](const node& value) { return where(value, registers_); });
}

location register_allocator::where(const node& value, const register_file& registers) {
    if (value.is(op::thread) || value.is(op::stack_pointer))
        return location::of_register(value.is(op::thread) ? target::thread_register : target::stack_register);
    if (value.is_floating())
        return {location::kinds::floating, value.id};
    const unsigned number = registers.find(value);
    return number != register_file::none ? location::of_register(number) : slot_of(value);
}

// A value has one slot for its whole lifetime, so that no edge needs to move it from one slot to another.
location register_allocator::slot_of(const node& value) {
    std::uint32_t& slot = values_[value.id].slot;
    if (slot == lifetimes::never) {
        const lifetimes::range lifetime = lifetimes_.of(value);
        const auto free =
            std::ranges::find_if(slot_busy_until_, [&](std::uint32_t end) { return end < lifetime.begin; });
        slot = static_cast<std::uint32_t>(free - slot_busy_until_.begin());
        (free != slot_busy_until_.end() ? *free : slot_busy_until_.emplace_back()) = lifetime.end;
    }
    return {location::kinds::on_stack, slot};
}

} // namespace jvmkit::jit
