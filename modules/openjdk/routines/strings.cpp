// The loops inside String, in forms that the C library or the C++ compiler does many bytes at a time.

#include <openjdk/routines/routine.hpp>

#include <algorithm>
#include <cstring>

namespace jvmkit::openjdk {
namespace {

using bytes = array_view<std::uint8_t>;
using chars = array_view<char16_t>;
using outcome = std::optional<std::int32_t>;

/// Loops over this many elements at once get vector instructions.
constexpr std::size_t batch = 16;

bool equals(bytes first, bytes second) {
    return std::ranges::equal(first.all(), second.all());
}

std::int32_t compare(bytes first, bytes second) {
    const auto [left, right] = std::ranges::mismatch(first.all(), second.all());
    if (left != first.all().end() && right != second.all().end())
        return *left - *right;
    return static_cast<std::int32_t>(std::ssize(first.all()) - std::ssize(second.all()));
}

std::int32_t hash(bytes text) {
    std::uint32_t sum = 0;
    std::span<const std::uint8_t> rest = text.all();
    for (; rest.size() >= 4; rest = rest.subspan(4))
        sum = sum * (31U * 31 * 31 * 31) + (rest[0] * (31U * 31 * 31) + rest[1] * (31U * 31) + rest[2] * 31U + rest[3]);
    for (const std::uint8_t character : rest)
        sum = sum * 31 + character;
    return static_cast<std::int32_t>(sum);
}

std::int32_t position_of(const void* found, bytes text) {
    return found != nullptr ? static_cast<std::int32_t>(static_cast<const std::uint8_t*>(found) - text.all().data())
                            : -1;
}

outcome find_character(bytes text, std::int32_t character, std::int32_t from, std::int32_t to) {
    const auto searched = text.part(from, std::int64_t{to} - from);
    return searched ? outcome(position_of(std::memchr(searched->data(), character, searched->size()), text))
                    : std::nullopt;
}

outcome find_text(bytes text, std::int32_t length, bytes wanted, std::int32_t wanted_length, std::int32_t from) {
    const auto searched = text.part(from, std::max<std::int64_t>(std::int64_t{length} - from, 0));
    const auto pattern = wanted.part(0, wanted_length);
    if (!searched || !pattern || pattern->empty())
        return std::nullopt;
    const auto view = [](std::span<std::uint8_t> some) {
        return std::string_view(reinterpret_cast<const char*>(some.data()), some.size());
    };
    const std::size_t found = view(*searched).find(view(*pattern));
    return found == std::string_view::npos ? -1 : from + static_cast<std::int32_t>(found);
}

/// How many elements at the start are at most `limit`, which is one less than a power of two.
template <class Element>
std::size_t count_small(std::span<Element> elements, unsigned limit) {
    std::size_t count = 0;
    for (; count + batch <= elements.size(); count += batch) {
        Element together = 0;
        for (std::size_t i = 0; i < batch; ++i)
            together |= elements[count + i];
        if (together > limit)
            break;
    }
    while (count < elements.size() && elements[count] <= limit)
        ++count;
    return count;
}

template <class From, class To>
void convert(const From* __restrict from, To* __restrict to, std::size_t count) {
    for (; count >= batch; count -= batch, from += batch, to += batch)
        for (std::size_t i = 0; i < batch; ++i)
            to[i] = static_cast<To>(from[i]);
    for (std::size_t i = 0; i < count; ++i)
        to[i] = static_cast<To>(from[i]);
}

outcome has_negatives(bytes text, std::int32_t offset, std::int32_t count) {
    const auto searched = text.part(offset, count);
    return searched ? outcome(count_small(*searched, 0x7F) != searched->size()) : std::nullopt;
}

/// UTF-16 text is in a `char[]`, or in a `byte[]` in the processor's byte order.
template <class Utf16>
outcome inflate(bytes from, std::int32_t from_offset, Utf16 to, std::int32_t to_offset, std::int32_t count) {
    const auto source = from.part(from_offset, count);
    const auto target = to.template part<char16_t>(to_offset, count);
    if (!source || !target)
        return std::nullopt;
    convert(source->data(), target->data(), source->size());
    return 0;
}

/// Copies characters up to the first above `Limit`, and gives their number.
template <class Utf16, unsigned Limit>
outcome encode(Utf16 from, std::int32_t from_offset, bytes to, std::int32_t to_offset, std::int32_t count) {
    const auto source = from.template part<char16_t>(from_offset, count);
    const auto target = to.part(to_offset, count);
    if (!source || !target)
        return std::nullopt;
    const std::size_t encodable = count_small(*source, Limit);
    convert(source->data(), target->data(), encodable);
    return static_cast<std::int32_t>(encodable);
}

template <class Utf16>
outcome compress(Utf16 from, std::int32_t from_offset, bytes to, std::int32_t to_offset, std::int32_t count) {
    const outcome copied = encode<Utf16, 0xFF>(from, from_offset, to, to_offset, count);
    return copied && copied != count ? 0 : copied;
}

} // namespace

std::span<const routine> string_routines() {
    constexpr std::string_view latin1 = "java/lang/StringLatin1";
    constexpr std::string_view utf16 = "java/lang/StringUTF16";
    constexpr std::string_view coding = "java/lang/StringCoding";
    static const routine table[] = {
        routine_for<equals>(latin1, "equals", "([B[B)Z"),
        routine_for<compare>(latin1, "compareTo", "([B[B)I"),
        routine_for<hash>(latin1, "hashCode", "([B)I"),
        routine_for<find_character>(latin1, "indexOfChar", "([BIII)I"),
        routine_for<find_text>(latin1, "indexOf", "([BI[BII)I"),
        routine_for<inflate<chars>>(latin1, "inflate", "([BI[CII)V"),
        routine_for<inflate<bytes>>(latin1, "inflate", "([BI[BII)V"),
        routine_for<compress<chars>>(utf16, "compress", "([CI[BII)I"),
        routine_for<compress<bytes>>(utf16, "compress", "([BI[BII)I"),
        routine_for<has_negatives>(coding, "hasNegatives", "([BII)Z"),
        routine_for<encode<bytes, 0xFF>>(coding, "implEncodeISOArray", "([BI[BII)I"),
        routine_for<encode<chars, 0x7F>>(coding, "implEncodeAsciiArray", "([CI[BII)I"),
    };
    return table;
}

} // namespace jvmkit::openjdk
