// Moves what a loop computes, loads or checks the same way on every round to just before the loop.
//
// Needs `order_blocks`. A hoisted guard deoptimizes to the loop's start; if it ever does, the parser gives that loop no
// entry state again, and its guards stay. A load relies on the checks of its object, so it stays once any of those
// does.

#include <jit/passes/passes.hpp>
#include <jvmkit/support/bit_set.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

/// What runs on fewer of a loop's rounds than this is not worth doing up front.
constexpr float min_share_of_rounds = 0.3F;

class hoister {
public:
    hoister(const graph& ir, std::span<block* const> body)
        : body_(body),
          loop_(*body.front()->loop),
          preheader_(*loop_.header->predecessors.front()),
          checked_inside_(ir.nodes.size()) {}

    void run() {
        for (const block* member : body_)
            for (const node* operation : member->nodes)
                note_writes(*operation);

        node* jump = preheader_.nodes.back();
        preheader_.nodes.pop_back();
        for (block* member : body_) {
            const bool is_frequent = member->frequency >= loop_.header->frequency * min_share_of_rounds;
            std::erase_if(member->nodes, [&](node* operation) { return hoist(*operation, is_frequent); });
        }
        preheader_.nodes.push_back(jump);
    }

private:
    void note_writes(const node& operation) {
        if (operation.is(op::heap_store) && !operation.unsafe) {
            if (!operation.element)
                written_offsets_.push_back(operation.inputs[1]);
        } else if (operation.is_call() || operation.is(op::fence) || operation.is(op::monitor_enter) ||
                   operation.is(op::ensure_initialized) || (operation.is_volatile && !operation.element)) {
            writes_anything_ = true;
        }
    }

    bool is_invariant(const node& operation) const {
        return std::ranges::all_of(operation.inputs, [&](const node* input) {
            return input->is_floating() || !loop_.contains(*input->block);
        });
    }

    bool can_move(const node& operation) const {
        if (operation.effect() == effect::pure)
            return operation.rep != rep::address;
        if (operation.is(op::guard))
            return loop_.header->entry_state != nullptr;
        const bool is_unchanging =
            operation.is(op::class_of) || operation.is(op::array_length) || operation.never_changes ||
            (operation.is(op::heap_load) && !operation.element && !operation.is_volatile && !writes_anything_ &&
             std::ranges::find(written_offsets_, operation.inputs[1]) == written_offsets_.end());
        return is_unchanging && !checked_inside_.test(operation.inputs[0]->id);
    }

    void note_checked(const node& value) {
        checked_inside_.set(value.id);
        if (value.is(op::class_of))
            checked_inside_.set(value.inputs[0]->id);
    }

    bool hoist(node& operation, bool is_frequent) {
        if (is_frequent && can_move(operation) && is_invariant(operation)) {
            if (operation.is(op::guard))
                operation.state = loop_.header->entry_state;
            operation.block = &preheader_;
            preheader_.nodes.push_back(&operation);
            return true;
        }
        if (operation.is(op::guard) || operation.effect() == effect::terminator)
            for (const node* input : operation.inputs)
                note_checked(*input);
        return false;
    }

    std::span<block* const> body_;
    const loop& loop_;
    block& preheader_;
    bit_set checked_inside_;
    std::vector<const node*> written_offsets_;
    bool writes_anything_ = false;
};

} // namespace

void hoist_invariants(graph& ir) {
    // Backwards, so that what leaves an inner loop may leave the outer one too.
    for (auto header = ir.blocks.end(); header-- != ir.blocks.begin();)
        if (const loop* found = (*header)->loop; found != nullptr && found->header == *header)
            hoister(ir, {header, std::find(header, ir.blocks.end(), found->last) + 1}).run();
}

} // namespace jvmkit::jit
