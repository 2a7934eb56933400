#pragma once

#include <jvmkit/gc/side_table.hpp>
#include <jvmkit/support/compiler.hpp>

#include <algorithm>
#include <cstring>

namespace jvmkit {

/// A byte for each `CardSize` bytes of the heap, which says that a reference was stored there.
template <word CardSize>
class basic_card_table {
    static_assert(std::has_single_bit(CardSize) && CardSize >= 64 && CardSize <= page_size,
                  "a card's size must be a power of two from 64 to 4096");

public:
    static constexpr word card_size = CardSize;
    static constexpr unsigned card_shift = std::countr_zero(card_size);

    basic_card_table(address_space& memory, region covered) : cards_(reserve(memory, covered), covered) {}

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

    /// The table of a heap at low addresses lies below 2 GB, so that its origin fits in an instruction.
    static region reserve(address_space& memory, region covered) {
        const bool is_low = reinterpret_cast<word>(covered.end) <= narrow_reach;
        const word bytes = table::bytes_for(covered);
        return is_low ? memory.reserve_below(word{1} << 31, bytes) : memory.reserve(bytes);
    }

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

using card_table = basic_card_table<512>;

} // namespace jvmkit
