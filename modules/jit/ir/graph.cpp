#include <jit/ir/graph.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

std::pair<std::int64_t, unsigned> key_of(op kind, rep result, std::int64_t value) {
    return {value, static_cast<unsigned>(kind) << 8U | static_cast<unsigned>(result)};
}

} // namespace

std::span<node*> node::address_inputs() const {
    switch (op) {
    case op::load: return inputs;
    case op::store:
    case op::exchange:
    case op::fetch_add: return inputs.subspan(1);
    case op::compare_exchange: return inputs.subspan(2);
    default: return {};
    }
}

bool loop::contains(const block& other) const {
    const loop* enclosing = other.loop;
    while (enclosing != nullptr && enclosing != this)
        enclosing = enclosing->parent;
    return enclosing != nullptr;
}

std::size_t block::index_of_predecessor(const block& predecessor) const {
    return static_cast<std::size_t>(std::ranges::find(predecessors, &predecessor) - predecessors.begin());
}

void block::set_dominator(block& immediate) {
    dominator = &immediate;
    dominator_depth = immediate.dominator_depth + 1;
    const block* far = immediate.far_dominator;
    const bool equal_strides =
        far != nullptr && far->far_dominator != nullptr &&
        immediate.dominator_depth - far->dominator_depth == far->dominator_depth - far->far_dominator->dominator_depth;
    far_dominator = equal_strides ? far->far_dominator : &immediate;
}

void block::find_dominator() {
    block* common = predecessors.front();
    for (const block* other : std::span(predecessors).first(forward_predecessors).subspan(1))
        while (!common->dominates(*other))
            common = common->far_dominator->dominates(*other) ? common->dominator : common->far_dominator;
    set_dominator(*common);
}

bool block::dominates(const block& other) const {
    const block* current = &other;
    while (current->dominator_depth > dominator_depth)
        current =
            current->far_dominator->dominator_depth >= dominator_depth ? current->far_dominator : current->dominator;
    return current == this;
}

node* graph::new_node(op kind, rep result, std::span<node* const> inputs, std::int64_t value) {
    node* made = make<node>();
    made->op = kind;
    made->rep = result;
    made->id = static_cast<std::uint32_t>(nodes.size());
    made->value = value;
    made->inputs = copy(inputs);
    nodes.push_back(made);
    return made;
}

node* graph::floating(op kind, rep result, std::int64_t value) {
    node*& unique = floating_[key_of(kind, result, value)];
    if (unique == nullptr)
        unique = new_node(kind, result, {}, value);
    return unique;
}

block* graph::new_block() {
    auto* made = make<block>(&memory_);
    made->id = block_count_++;
    return made;
}

void graph::keep_only(std::vector<node*> survivors) {
    nodes = std::move(survivors);
    floating_.clear();
    for (std::uint32_t id = 0; node * kept : nodes) {
        kept->id = id++;
        if (kept->is_floating())
            floating_[key_of(kept->op, kept->rep, kept->value)] = kept;
    }
}

void graph::apply_replacements() {
    const auto resolve = [](std::span<node*> values) {
        for (node*& value : values)
            value = value->resolved();
    };
    for (const block* current : blocks) {
        for (const node* phi : current->phis)
            resolve(phi->inputs);
        for (const node* user : current->nodes)
            resolve(user->inputs);
    }
    for (const frame_state* state : states)
        resolve(state->values);
}

} // namespace jvmkit::jit
