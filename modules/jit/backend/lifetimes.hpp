#pragma once

#include <jit/ir/graph.hpp>

#include <bit>
#include <vector>

namespace jvmkit::jit {

/// Where each value is live and where it is wanted in a register, over the blocks in their order.
/// An instruction's position is even; the odd one after it is "while it runs", where a call needs its frame state.
class lifetimes {
public:
    static constexpr std::uint32_t never = ~0U;

    struct range {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };

    explicit lifetimes(const graph& ir);

    range of(const block& member) const { return blocks_[member.id]; }
    range of(const loop& whole) const { return {of(*whole.header).begin, of(*whole.last).end}; }
    /// Covers every position at which the value is live, and for a phi the edges that write it.
    range of(const node& value) const { return values_[value.id]; }

    /// A block's own phis do not count.
    bool is_live_into(const block& member, const node& value) const {
        return (live_in_[member.id * row_words_ + value.id / 64] >> value.id % 64 & 1U) != 0;
    }
    void for_each_live_into(const block& member, auto&& visit) const {
        for (std::size_t i = 0; i < row_words_; ++i)
            for (word bits = live_in_[member.id * row_words_ + i]; bits != 0; bits &= bits - 1)
                visit(*ir_.nodes[i * 64 + std::countr_zero(bits)]);
    }

    /// The first use as an operand at or after `position`, cold blocks aside.
    std::uint32_t next_use(const node& value, std::uint32_t position) const;

private:
    void mark_live(const node& value, const block& user, std::uint32_t position);
    void index_uses(const std::vector<std::pair<std::uint32_t, std::uint32_t>>& uses);

    const graph& ir_;
    std::size_t row_words_;
    std::vector<word> live_in_;
    std::vector<range> blocks_;
    std::vector<range> values_;
    std::vector<std::uint32_t> first_use_; ///< By value: where its run in `use_positions_` starts.
    std::vector<std::uint32_t> use_positions_;
    std::vector<const block*> work_;
};

} // namespace jvmkit::jit
