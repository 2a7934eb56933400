// Finds the natural loops, and orders the blocks so that each follows its forward predecessors, each loop is in one
// piece, and the likeliest successor comes next where those two rules allow it.

#include <jit/passes/passes.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

// Outer headers come first, so each block ends up in its innermost loop.
void find_loops(graph& ir) {
    for (block* member : ir.blocks)
        member->loop = nullptr;
    std::vector<block*> work;
    for (block* header : ir.blocks) {
        if (!header->has_back_edges() || header->irreducible)
            continue;
        loop* found = header->loop = ir.make<loop>(header, header->loop);
        work.assign(header->predecessors.begin() + header->forward_predecessors, header->predecessors.end());
        while (!work.empty()) {
            block* member = work.back();
            work.pop_back();
            if (std::exchange(member->loop, found) != found)
                work.insert(work.end(), member->predecessors.begin(), member->predecessors.end());
        }
    }
}

class scheduler {
public:
    explicit scheduler(graph& ir) : ir_(ir), arrived_(ir.block_count()) {}

    void run() {
        open_.push_back({nullptr, {&ir_.entry()}});
        ir_.blocks.clear();
        while (!open_.empty()) {
            open_loop& innermost = open_.back();
            if (!innermost.ready.empty()) {
                block* next = innermost.ready.back();
                innermost.ready.pop_back();
                place(*next);
                continue;
            }
            if (innermost.which != nullptr)
                innermost.which->last = ir_.blocks.back();
            open_.pop_back();
        }
    }

private:
    struct open_loop {
        loop* which;
        std::vector<block*> ready;
    };

    void place(block& next) {
        ir_.blocks.push_back(&next);
        if (next.loop != nullptr && next.loop->header == &next)
            open_.push_back({next.loop, {}});

        successors_.assign(next.successors.rbegin(), next.successors.rend());
        std::ranges::sort(successors_, {}, &block::frequency);
        for (block* successor : successors_) {
            // Back edges count too, but only after their target has been made ready.
            if (++arrived_[successor->id] != successor->forward_predecessors)
                continue;
            const auto owner = std::find_if(open_.rbegin(), open_.rend(), [&](const open_loop& open) {
                return open.which == nullptr || open.which->contains(*successor);
            });
            owner->ready.push_back(successor);
        }
    }

    graph& ir_;
    std::vector<std::uint32_t> arrived_;
    std::vector<open_loop> open_;
    std::vector<block*> successors_;
};

} // namespace

void order_blocks(graph& ir) {
    find_loops(ir);
    scheduler(ir).run();
}

} // namespace jvmkit::jit
