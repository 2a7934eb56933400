// Makes a load the memory operand of its only user, when that comes straight after it.
//
//     v2 = load.int v1 #8
//     guard u< v0, v2         =>     guard u< v0, [v1 +8]
//
// It runs last: no other pass knows of fused loads.

#include <jit/passes/passes.hpp>

namespace jvmkit::jit {
namespace {

bool is_comparison(const node& user) {
    return user.is(op::guard) || user.is(op::branch) || user.is(op::test);
}

bool is_commutative(const node& user) {
    return user.is(op::add) || user.is(op::multiply) || user.is(op::bit_and) || user.is(op::bit_or) ||
           user.is(op::bit_xor);
}

bool try_fuse(node& load, node& user) {
    if (stack_type(load.stored) != load.stored ||
        !(is_comparison(user) || is_commutative(user) || user.is(op::subtract)))
        return false;
    if (user.inputs[0] == &load && !is_floating(load.rep) && (is_comparison(user) || is_commutative(user))) {
        if (!is_comparison(user) && user.inputs[1]->is_floating())
            return false;
        std::swap(user.inputs[0], user.inputs[1]);
        user.condition = mirrored(user.condition);
    }
    load.fused = user.inputs[1] == &load && is_32_bit(user.inputs[0]->rep) == is_32_bit(load.rep);
    return load.fused;
}

} // namespace

void fuse_loads(graph& ir) {
    std::vector<std::uint32_t> uses(ir.nodes.size());
    const auto count = [&](const node* value) { ++uses[value->id]; };
    for (const node* user : ir.nodes) {
        std::ranges::for_each(user->inputs, count);
        for_each_state_value(user->state, count);
    }

    for (block* current : ir.blocks) {
        list<node*>& nodes = current->nodes;
        for (std::size_t i = 0; i + 1 < nodes.size(); ++i)
            if (nodes[i]->is(op::load) && uses[nodes[i]->id] == 1)
                try_fuse(*nodes[i], *nodes[i + 1]);
        std::erase_if(nodes, [](const node* member) { return member->fused; });
    }
}

} // namespace jvmkit::jit
