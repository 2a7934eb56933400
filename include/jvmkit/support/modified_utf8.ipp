#include <jvmkit/support/modified_utf8.hpp>

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <iterator>

namespace jvmkit::modified_utf8 {
namespace {

namespace utf = boost::locale::utf;

/// Re-encodes standard Unicode text, with one `replacement` for each unit that starts no valid sequence.
template <class To, class From>
std::basic_string<To> transcode(std::basic_string_view<From> text, utf::code_point replacement) {
    std::basic_string<To> converted;
    for (auto next = text.begin(); next != text.end();) {
        const auto start = next;
        utf::code_point point = utf::utf_traits<From>::decode(next, text.end());
        if (point == utf::illegal || point == utf::incomplete) {
            point = replacement;
            next = start + 1;
        }
        utf::utf_traits<To>::encode(point, std::back_inserter(converted));
    }
    return converted;
}

char* encode(char16_t unit, char* out) {
    const auto continuation = [](unsigned bits) { return static_cast<char>(0x80 | (bits & 0x3F)); };
    switch (encoded_length(unit)) {
    case 1: *out++ = static_cast<char>(unit); return out;
    case 2: *out++ = static_cast<char>(0xC0 | unit >> 6); break;
    default: *out++ = static_cast<char>(0xE0 | unit >> 12); *out++ = continuation(unit >> 6);
    }
    *out++ = continuation(unit);
    return out;
}

} // namespace

std::size_t utf16_length(std::string_view text) {
    std::size_t length = ascii_prefix(text);
    for (text.remove_prefix(length); !text.empty(); take_unit(text))
        ++length;
    return length;
}

char16_t* to_utf16(std::string_view text, char16_t* out) {
    const std::size_t ascii = ascii_prefix(text);
    out = std::copy_n(text.data(), ascii, out);
    for (text.remove_prefix(ascii); !text.empty();)
        *out++ = take_unit(text);
    return out;
}

std::u16string to_utf16(std::string_view text) {
    std::u16string units(utf16_length(text), u'\0');
    to_utf16(text, units.data());
    return units;
}

std::size_t encoded_length(std::u16string_view units) {
    std::size_t length = 0;
    for (const char16_t unit : units)
        length += encoded_length(unit);
    return length;
}

char* from_utf16(std::u16string_view units, char* out) {
    for (const char16_t unit : units)
        out = encode(unit, out);
    return out;
}

std::string from_utf16(std::u16string_view units) {
    std::string text(encoded_length(units), '\0');
    from_utf16(units, text.data());
    return text;
}

std::string to_utf8(std::string_view text) {
    return is_ascii(text) ? std::string(text) : transcode<char, char16_t>(to_utf16(text), '?');
}

std::string from_utf8(std::string_view utf8) {
    return is_ascii(utf8) ? std::string(utf8) : from_utf16(transcode<char16_t>(utf8, 0xFFFD));
}

} // namespace jvmkit::modified_utf8
