#pragma once

#include <jvmkit/gc/side_table.hpp>
#include <jvmkit/support/compiler.hpp>

#include <algorithm>
#include <cstring>

namespace jvmkit {

/// A byte for each 512 bytes of the heap, which says that a reference was stored there.
class card_table {
public:
    static constexpr unsigned card_shift = 9;
    static constexpr word card_size = word{1} << card_shift;

    /// The table lies below 2 GB, so that its origin fits in an instruction.
    card_table(address_space& memory, region covered)
        : cards_(memory.reserve_below(word{1} << 31, table::bytes_for(covered)), covered) {}

    /// The write barrier. A test to skip it would cost more than it saves.
    JVMKIT_INLINE void mark(auto& o, auto slot) const {
        o.template store<std::uint8_t>(o.vm_address(cards_.origin()) + (o.to_word(slot) >> card_shift), dirty);
    }
    void mark(const void* slot) { cards_[slot] = dirty; }
    void mark(region range) {
        if (range.size() != 0)
            std::fill(&cards_[range.begin], &cards_[range.end - 1] + 1, dirty);
    }

    bool is_dirty(const void* slot) const { return cards_[slot] != clean; }
    void clear() { cards_.reset(); }

    /// Cleans each run of dirty cards in `range`, which starts on a card, and then calls `visit(run)`. A card that only
    /// starts in the range stays dirty, for the sake of what follows.
    void sweep(region range, auto&& visit) {
        std::uint8_t* const end = &cards_[range.end + card_size - 1];
        for (std::uint8_t* first = next_dirty(&cards_[range.begin], end); first != end;) {
            std::uint8_t* last = first;
            for (; last != end && *last != clean && last - first < longest_run; ++last)
                *last = clean;
            const region run{cards_.address_of(first), cards_.address_of(last)};
            if (run.end > range.end)
                last[-1] = dirty;
            first = next_dirty(last, end);
            prefetch_card(cards_.address_of(first));
            visit(region{run.begin, std::min(run.end, range.end)});
        }
    }

private:
    using table = side_table<std::uint8_t, card_shift>;
    static constexpr std::uint8_t clean = 0;
    static constexpr std::uint8_t dirty = 1;
    /// Bounds the work that a visitor queues at once.
    static constexpr std::ptrdiff_t longest_run = 8;

    static std::uint8_t* next_dirty(std::uint8_t* card, std::uint8_t* end) {
        for (word eight; end - card >= 8; card += 8) {
            std::memcpy(&eight, card, sizeof eight);
            if (eight != 0)
                return card + std::countr_zero(eight) / 8;
        }
        return std::find(card, end, dirty);
    }

    static void prefetch_card(address start) {
        for (word offset = 0; offset < card_size; offset += 64)
            __builtin_prefetch(start + offset);
    }

    table cards_;
};

} // namespace jvmkit
