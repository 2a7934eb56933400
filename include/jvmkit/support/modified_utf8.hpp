#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

/// The text encoding of class files and JNI (JVMS 4.4.7). It encodes each UTF-16 unit by itself, and zero in two bytes.
/// Decoding is safe on any input: a byte that starts no complete sequence stands for the unit of the same value.
namespace jvmkit::modified_utf8 {

/// How many leading bytes lie in 1 to 127, where all of these encodings agree.
inline std::size_t ascii_prefix(std::string_view text) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::size_t length = 0;
    for (std::uint64_t word; length + sizeof word <= text.size(); length += sizeof word) {
        std::memcpy(&word, text.data() + length, sizeof word);
        if ((word | (word - ones)) & ones * 0x80)
            break;
    }
    while (length < text.size() && static_cast<signed char>(text[length]) > 0)
        ++length;
    return length;
}

inline bool is_ascii(std::string_view text) {
    return ascii_prefix(text) == text.size();
}

constexpr std::size_t encoded_length(char16_t unit) {
    return unit >= 0x800 ? 3 : unit >= 0x80 || unit == 0 ? 2 : 1;
}

/// Removes the first unit from `text`, which is not empty, and returns it.
constexpr char16_t take_unit(std::string_view& text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const auto continues = [&](std::size_t i) { return i < text.size() && (byte(i) & 0xC0) == 0x80; };
    const auto take = [&](std::size_t length, int unit) {
        text.remove_prefix(length);
        return static_cast<char16_t>(unit);
    };
    if ((byte(0) & 0xE0) == 0xC0 && continues(1))
        return take(2, (byte(0) & 0x1F) << 6 | (byte(1) & 0x3F));
    if ((byte(0) & 0xF0) == 0xE0 && continues(1) && continues(2))
        return take(3, (byte(0) & 0x0F) << 12 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F));
    return take(1, byte(0));
}

/// Class files up to version 47 may spend more bytes on a unit than it needs.
inline bool is_valid(std::string_view text, bool allow_overlong = false) {
    while (text.remove_prefix(ascii_prefix(text)), !text.empty()) {
        const std::size_t before = text.size();
        const char16_t unit = take_unit(text);
        const std::size_t length = before - text.size();
        if (length == 1 || (length != encoded_length(unit) && !allow_overlong))
            return false;
    }
    return true;
}

std::size_t utf16_length(std::string_view text);
/// Writes `utf16_length(text)` units and returns their end.
char16_t* to_utf16(std::string_view text, char16_t* out);
std::u16string to_utf16(std::string_view text);

std::size_t encoded_length(std::u16string_view units);
/// Writes `encoded_length(units)` bytes, with no terminator, and returns their end.
char* from_utf16(std::u16string_view units, char* out);
std::string from_utf16(std::u16string_view units);

/// To standard UTF-8. An unpaired surrogate becomes '?', as in `String.getBytes`.
std::string to_utf8(std::string_view text);
/// From standard UTF-8. Each byte of a malformed sequence becomes U+FFFD.
std::string from_utf8(std::string_view utf8);

} // namespace jvmkit::modified_utf8
