#include <jit/ir/builder.hpp>

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <utility>

namespace jvmkit::jit {
namespace {

/// Below this probability a successor is kept out of the way of the likely path.
constexpr float cold_probability = 0.01F;
constexpr std::int64_t max_scale = 3;

std::size_t hash_of(const node& value) {
    std::size_t hash = static_cast<std::size_t>(value.op) + static_cast<std::size_t>(value.value) * 131;
    for (const node* input : value.inputs)
        hash = hash * 0x9E3779B1U + input->id;
    return hash;
}

bool same_computation(const node& first, const node& second) {
    return first.op == second.op && first.rep == second.rep && first.value == second.value &&
           first.condition == second.condition && first.stored == second.stored && first.scale == second.scale &&
           std::ranges::equal(first.inputs, second.inputs);
}

struct addressing_mode {
    node* base;
    node* index = nullptr;
    std::int64_t scale = 0;
    std::int64_t displacement = 0;

    /// Moves a constant addend of `part` into the displacement.
    void take_displacement(node*& part) {
        while (part->is(op::add) && part->rep != rep::int32 && part->inputs[1]->is(op::constant) &&
               std::in_range<std::int32_t>(part->inputs[1]->value) &&
               std::in_range<std::int32_t>(displacement + part->inputs[1]->value)) {
            displacement += part->inputs[1]->value;
            part = part->inputs[0];
        }
    }

    void take_index() {
        if (!base->is(op::add) || base->rep == rep::int32)
            return;
        index = base->inputs[1];
        base = base->inputs[0];
        take_displacement(base);
        take_displacement(index);
        if (index->is(op::shift_left) && index->rep == rep::int64 && index->inputs[1]->is(op::constant) &&
            index->inputs[1]->value <= max_scale) {
            scale = index->inputs[1]->value;
            index = index->inputs[0];
        }
    }
};

/// An int32 already has a zero upper half.
node* without_widening(node* part) {
    return part->is(op::widen_unsigned) ? part->inputs[0] : part;
}

} // namespace

node* builder::constant(rep of, std::int64_t bits) {
    return ir.floating(op::constant, of, is_32_bit(of) ? static_cast<std::uint32_t>(bits) : bits);
}

node* builder::append(op kind, rep result, std::span<node* const> inputs, std::int64_t value) {
    node* made = ir.new_node(kind, result, inputs, value);
    append(made);
    return made;
}

void builder::append(node* made) {
    made->block = current;
    current->nodes.push_back(made);
}

node* builder::numbered(node* candidate) {
    if (number_values_) {
        numbered_node*& chain = numbered_[hash_of(*candidate)];
        int patience = max_facts_searched;
        for (const numbered_node* old = chain; old != nullptr && patience-- > 0; old = old->next)
            if (same_computation(*old->value, *candidate) && old->value->block->dominates(*current))
                return old->value;
        chain = ir.make<numbered_node>(candidate, chain);
    }
    append(candidate);
    return candidate;
}

node* builder::new_access(op kind, value_type stored, node_list operands, node* at, std::int64_t offset) {
    addressing_mode mode{.base = at, .displacement = offset};
    mode.take_displacement(mode.base);
    mode.take_index();
    boost::container::static_vector<node*, 4> inputs(operands);
    inputs.push_back(without_widening(mode.base));
    if (mode.index != nullptr)
        inputs.push_back(without_widening(mode.index));

    const rep result = kind == op::store ? rep::none : rep_of(stored);
    node* made = ir.new_node(kind, result, {inputs.data(), inputs.size()}, mode.displacement);
    made->stored = stored;
    made->scale = static_cast<std::uint8_t>(mode.scale);
    return made;
}

node* builder::access(op kind, value_type stored, node_list operands, node* at) {
    node* made = new_access(kind, stored, operands, at, 0);
    append(made);
    return made;
}

node* builder::load(value_type stored, node* base, std::int64_t offset) {
    node* made = new_access(op::load, stored, {}, base, offset);
    append(made);
    return made;
}

node* builder::load_constant(value_type stored, node* base, std::int64_t offset) {
    node* made = new_access(op::load, stored, {}, base, offset);
    made->never_changes = true;
    return numbered(made);
}

void builder::store(value_type stored, node* base, std::int64_t offset, node* content) {
    append(new_access(op::store, stored, {content}, base, offset));
}

void builder::learn(node* subject, fact learnt) {
    if (subject->is_floating())
        return;
    learnt.where = current;
    learnt.next = subject->facts;
    subject->facts = ir.make<fact>(learnt);
}

void builder::learn(comparison test) {
    if (number_values_)
        learn(test.left, {.kind = fact::kinds::comparison, .condition = test.condition, .other = test.right});
}

void builder::enter(block* target) {
    current = target;
    ir.blocks.push_back(target);
    target->forward_predecessors = static_cast<std::uint32_t>(target->predecessors.size());
    if (target->predecessors.empty())
        return;
    if (number_values_)
        target->find_dominator();
    target->frequency = 0;
    target->cold = true;
    for (const block* predecessor : target->predecessors) {
        target->frequency += predecessor->frequency;
        target->cold = target->cold && predecessor->cold;
    }
}

node* builder::terminate(op kind, node_list inputs, std::int64_t value) {
    node* made = append(kind, rep::none, inputs, value);
    current = nullptr;
    return made;
}

block* builder::add_successor(block& from, float probability) {
    block* successor = ir.new_block();
    from.successors.push_back(successor);
    successor->predecessors.push_back(&from);
    enter(successor);
    successor->frequency *= probability;
    successor->cold = successor->cold || probability < cold_probability;
    return std::exchange(current, nullptr);
}

void builder::jump(block* target) {
    current->successors.push_back(target);
    target->predecessors.push_back(current);
    terminate(op::jump);
}

builder::arms builder::branch(comparison test, float probability) {
    block& from = *current;
    terminate(op::branch, {test.left, test.right})->condition = test.condition;
    const auto arm = [&](comparison outcome, float share) {
        current = add_successor(from, share);
        learn(outcome);
        return std::exchange(current, nullptr);
    };
    block* then = arm(test, probability);
    return {then, arm(!test, 1 - probability)};
}

} // namespace jvmkit::jit
