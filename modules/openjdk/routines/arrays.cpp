// Filling and comparing primitive arrays.

#include <openjdk/routines/routine.hpp>

#include <algorithm>
#include <cstring>

namespace jvmkit::openjdk {
namespace {

using outcome = std::optional<std::int32_t>;

/// A fixed size, for which the compiler uses vector instructions.
constexpr std::size_t batch_bytes = 64;

template <class Element>
outcome fill_range(array_view<Element> array, std::int32_t from, std::int32_t to, Element value) {
    const auto filled = array.part(from, std::int64_t{to} - from);
    if (!filled)
        return std::nullopt;
    constexpr std::size_t batch = batch_bytes / sizeof(Element);
    std::span<Element> rest = *filled;
    for (; sizeof(Element) > 1 && rest.size() >= batch; rest = rest.subspan(batch))
        std::fill_n(rest.data(), batch, value);
    std::ranges::fill(rest, value);
    return 0;
}

template <class Element>
outcome fill(array_view<Element> array, Element value) {
    return fill_range(array, 0, static_cast<std::int32_t>(array.all().size()), value);
}

/// The index of the first difference within the ranges, or -1.
template <class Element>
outcome mismatch_from(array_view<Element> first, std::int32_t first_offset, array_view<Element> second,
                      std::int32_t second_offset, std::int32_t count) {
    const auto left = first.part(first_offset, count);
    const auto right = second.part(second_offset, count);
    if (!left || !right)
        return std::nullopt;
    if (std::memcmp(left->data(), right->data(), left->size_bytes()) == 0)
        return -1;
    std::size_t same = 0;
    constexpr std::size_t step = sizeof(word) / sizeof(Element);
    while (same + step <= left->size() && std::memcmp(&(*left)[same], &(*right)[same], sizeof(word)) == 0)
        same += step;
    return static_cast<std::int32_t>(std::ranges::mismatch(left->subspan(same), right->subspan(same)).in1 -
                                     left->begin());
}

template <class Element>
outcome mismatch(array_view<Element> first, array_view<Element> second, std::int32_t count) {
    return mismatch_from(first, 0, second, 0, count);
}

} // namespace

std::span<const routine> array_routines() {
    constexpr std::string_view arrays = "java/util/Arrays";
    constexpr std::string_view support = "jdk/internal/util/ArraysSupport";
#define JVMKIT_ARRAY_ROUTINES(Element, letter)                                                                         \
    routine_for<fill<Element>>(arrays, "fill", "([" letter letter ")V"),                                               \
        routine_for<fill_range<Element>>(arrays, "fill", "([" letter "II" letter ")V"),                                \
        routine_for<mismatch<Element>>(support, "mismatch", "([" letter "[" letter "I)I"),                             \
        routine_for<mismatch_from<Element>>(support, "mismatch", "([" letter "I[" letter "II)I")
    static const routine table[] = {
        JVMKIT_ARRAY_ROUTINES(std::uint8_t, "Z"),  JVMKIT_ARRAY_ROUTINES(std::uint8_t, "B"),
        JVMKIT_ARRAY_ROUTINES(std::uint16_t, "C"), JVMKIT_ARRAY_ROUTINES(std::uint16_t, "S"),
        JVMKIT_ARRAY_ROUTINES(std::int32_t, "I"),  JVMKIT_ARRAY_ROUTINES(std::int64_t, "J"),
    };
#undef JVMKIT_ARRAY_ROUTINES
    return table;
}

} // namespace jvmkit::openjdk
