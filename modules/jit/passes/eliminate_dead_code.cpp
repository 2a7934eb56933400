// Removes the nodes that no side effect depends on, cycles of phis included, and numbers the rest densely.

#include <jit/passes/passes.hpp>
#include <jvmkit/support/bit_set.hpp>

namespace jvmkit::jit {

void eliminate_dead_code(graph& ir) {
    bit_set needed(ir.nodes.size());
    std::vector<node*> survivors;
    const auto need = [&](node* value) {
        if (!needed.test(value->id)) {
            needed.set(value->id);
            survivors.push_back(value);
        }
    };

    for (const block* current : ir.blocks)
        for (node* member : current->nodes)
            if (member->effect() >= effect::writes)
                need(member);
    // Not a range-for: the list grows as it is walked.
    for (std::size_t next = 0; next != survivors.size(); ++next) {
        const node& user = *survivors[next];
        std::ranges::for_each(user.inputs, need);
        for_each_state_value(user.state, need);
    }

    const auto is_dead = [&](const node* value) { return !needed.test(value->id); };
    for (block* current : ir.blocks) {
        std::erase_if(current->phis, is_dead);
        std::erase_if(current->nodes, is_dead);
    }
    ir.keep_only(std::move(survivors));
}

} // namespace jvmkit::jit
