#pragma once

#include <jvmkit/gc/side_table.hpp>

#include <algorithm>
#include <bit>

namespace jvmkit {

/// One bit for each word of a range of the heap, kept beside it so that marking writes to no object.
class mark_bitmap {
public:
    /// The bytes that one word of bits stands for.
    static constexpr unsigned block_shift = 9;
    static constexpr word block_size = word{1} << block_shift;

    mark_bitmap(address_space& memory, region covered) : bits_(memory, covered) {}

    bool is_marked(address at) const { return bits_[at] >> bit_of(at) & 1; }
    /// Marks one word, and tells whether it was unmarked.
    bool try_mark(address at) {
        word& bits = bits_[at];
        const word mask = word{1} << bit_of(at);
        return !(std::exchange(bits, bits | mask) & mask);
    }
    /// Marks every word of a range that is not empty.
    void mark_all(region range) {
        word* bits = &bits_[range.begin];
        word* const last = &bits_[range.end - 1];
        word mask = all << bit_of(range.begin);
        for (; bits != last; ++bits, mask = all)
            *bits |= mask;
        *bits |= mask & all >> (63 - bit_of(range.end - 1));
    }

    /// The first such word in the range, or else its end.
    address first_marked(region range) const { return first_differing(range, 0); }
    address first_unmarked(region range) const { return first_differing(range, all); }

    /// How many words are marked in the block that holds `at`: in all of it, or before `at`.
    unsigned count_in_block(address at) const { return std::popcount(bits_[at]); }
    unsigned count_before(address at) const { return std::popcount(bits_[at] & ~(all << bit_of(at))); }

    /// Unmarks everything, and gives the memory back.
    void clear() { bits_.reset(); }
    /// Unmarks whole blocks, and keeps the memory.
    void clear(region range) { std::fill(&bits_[range.begin], &bits_[range.end], 0); }

private:
    static constexpr word all = ~word{0};

    static unsigned bit_of(address at) { return reinterpret_cast<word>(at) / sizeof(word) % 64; }

    address first_differing(region range, word pattern) const {
        address block = align_down(range.begin, block_size);
        for (word mask = all << bit_of(range.begin); block < range.end; block += block_size, mask = all)
            if (const word found = (bits_[block] ^ pattern) & mask)
                return std::min(block + std::countr_zero(found) * sizeof(word), range.end);
        return range.end;
    }

    side_table<word, block_shift> bits_;
};

} // namespace jvmkit
