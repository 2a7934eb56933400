#pragma once

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/support/bit_set.hpp>

#include <vector>

namespace jvmkit::jit {

/// The basic blocks and loops of register code, as seen from one entry point.
/// A handler that has never been entered is left out, along with what only it reaches.
class flow_graph {
public:
    static constexpr std::uint32_t none = ~0U;

    struct region {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        std::uint32_t loop = none; ///< The header of the innermost loop that it is in; its own number if it is one.

        // Of a region that back edges lead to.
        bool is_header = false;
        bool irreducible = false;
        std::uint32_t outer_loop = none;
        bit_set assigned; ///< The slots that the loop writes.
    };

    flow_graph(const register_code& code, std::uint32_t entry);

    /// The number of the reachable region that starts at an instruction.
    std::uint32_t region_at(std::uint32_t index) const { return numbers_[index]; }
    bool includes_handler(std::size_t handler) const { return handlers_.test(handler); }
    bool loop_contains(std::uint32_t header, std::uint32_t member) const;

    /// In reverse postorder, so that an edge is a back edge exactly if it does not lead to a higher number.
    std::vector<region> regions;

private:
    struct edge {
        std::uint32_t from, to;
    };

    bit_set find_leaders(std::uint32_t entry) const;
    void append_successors(std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& out) const;
    std::vector<edge> order_regions(std::uint32_t entry);
    void find_loops(std::vector<edge> edges);
    void mark_assigned(const region& member, bit_set& assigned) const;

    const register_code& code_;
    bit_set handlers_;
    std::vector<std::uint32_t> numbers_;
};

} // namespace jvmkit::jit
