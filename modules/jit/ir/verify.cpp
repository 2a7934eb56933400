// Checks what every pass may assume of a graph. It trusts nothing that passes compute, dominators included.

#include <jit/ir/graph.hpp>
#include <jvmkit/support/bit_set.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace jvmkit::jit {
namespace {

class verifier {
public:
    explicit verifier(const graph& ir) : ir_(ir), defined_after_(ir.block_count(), bit_set(ir.nodes.size())) {}

    std::string run() {
        for (const block* checked : ir_.blocks)
            check_shape(*checked);
        if (!errors_.empty())
            return errors_;
        find_definitions();
        for (const block* checked : ir_.blocks)
            check_uses(*checked);
        return errors_;
    }

private:
    void require(bool holds, const block& where, std::string_view rule) {
        if (!holds)
            errors_ += fmt::format("b{}: {}\n", where.id, rule);
    }

    void check_shape(const block& checked) {
        require(!checked.nodes.empty() && checked.terminator().effect() == effect::terminator, checked,
                "it must end in a terminator");
        for (const block* successor : checked.successors) {
            require(std::ranges::count(successor->predecessors, &checked) == 1, checked,
                    "a successor must list it once");
            require(checked.successors.size() == 1 || successor->predecessors.size() == 1, checked,
                    "an edge must not be critical");
        }
        for (const block* predecessor : checked.predecessors)
            require(std::ranges::count(predecessor->successors, &checked) == 1, checked, "a predecessor must list it");
        for (const node* phi : checked.phis)
            require(phi->inputs.size() == checked.predecessors.size(), checked, "a phi needs an input for each edge");
        for (const node* member : checked.nodes) {
            require(member->effect() != effect::terminator || member == checked.nodes.back(), checked,
                    "a terminator must come last");
            const bool needs_state =
                member->effect() == effect::safepoint || member->is(op::guard) || member->is(op::trap);
            require(needs_state == (member->state != nullptr), checked, "what can deoptimize has a frame state");
        }
    }

    /// The values that are defined on every path to the start of a block.
    bit_set defined_before(const block& current) const {
        bit_set defined(ir_.nodes.size());
        if (!current.predecessors.empty())
            defined.set_all();
        for (const block* predecessor : current.predecessors)
            defined &= defined_after_[predecessor->id];
        for (const node* phi : current.phis)
            defined.set(phi->id);
        return defined;
    }

    void find_definitions() {
        for (bit_set& defined : defined_after_)
            defined.set_all();
        for (bool changed = true; std::exchange(changed, false);)
            for (const block* current : ir_.blocks) {
                bit_set defined = defined_before(*current);
                for (const node* member : current->nodes)
                    defined.set(member->id);
                changed |= std::exchange(defined_after_[current->id], defined) != defined;
            }
    }

    void check_use(const node& user, const node& used, const bit_set& defined) {
        if (!used.is_floating() && !defined.test(used.id))
            errors_ += fmt::format("v{} uses v{}, whose definition does not dominate it\n", user.id, used.id);
        if (used.rep == rep::none)
            errors_ += fmt::format("v{} uses v{}, which gives no value\n", user.id, used.id);
    }

    void check_uses(const block& checked) {
        for (const node* phi : checked.phis)
            for (std::size_t edge = 0; edge < phi->inputs.size(); ++edge) {
                const node& input = *phi->inputs[edge];
                check_use(*phi, input, defined_after_[checked.predecessors[edge]->id]);
                require(input.rep == phi->rep || phi->rep == rep::address, checked, "a phi's inputs must agree");
            }
        bit_set defined = defined_before(checked);
        for (const node* user : checked.nodes) {
            const auto check = [&](const node* used) { check_use(*user, *used, defined); };
            for_each_operand(*user, check);
            for_each_state_value(user->state, check);
            defined.set(user->id);
        }
    }

    const graph& ir_;
    std::vector<bit_set> defined_after_;
    std::string errors_;
};

} // namespace

std::string verify(const graph& ir) {
    return verifier(ir).run();
}

} // namespace jvmkit::jit
