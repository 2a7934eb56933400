#pragma once

#include <jvmkit/support/bit_set.hpp>

#include <algorithm>
#include <bit>

namespace jvmkit {

/// The most entries that a direct-mapped table may spend on keeping `count` keys apart.
constexpr std::size_t direct_mapping_limit(std::size_t count) {
    return std::max<std::size_t>(64, 8 * std::bit_ceil(count));
}

/// The least power of two modulo which the elements' keys all differ, or else the limit.
std::size_t direct_mapping_size(const auto& elements, auto key_of) {
    const std::size_t limit = direct_mapping_limit(elements.size());
    std::size_t size = std::bit_ceil(elements.size());
    for (; size < limit; size *= 2) {
        bit_set taken(size);
        for (const auto& element : elements)
            taken.set(key_of(element) & (size - 1));
        if (taken.count() == elements.size())
            break;
    }
    return size;
}

} // namespace jvmkit
