#include <jvmkit/support/modified_utf8.hpp>

#include <catch2/catch.hpp>

using namespace jvmkit::modified_utf8;
using namespace std::literals;

TEST_CASE("every UTF-16 unit survives modified UTF-8", "[modified_utf8]") {
    std::u16string units = u"a long ASCII prefix";
    for (unsigned unit = 0; unit <= 0xFFFF; ++unit)
        units += static_cast<char16_t>(unit);
    const std::string text = from_utf16(units);
    CHECK(is_valid(text));
    CHECK(text.find('\0') == text.npos);
    CHECK((to_utf16(text) == units));
}

TEST_CASE("zero and supplementary characters differ from standard UTF-8", "[modified_utf8]") {
    const auto standard = "\0\xF0\x9F\x98\x80"sv, modified = "\xC0\x80\xED\xA0\xBD\xED\xB8\x80"sv;
    CHECK(from_utf8(standard) == modified);
    CHECK(to_utf8(modified) == standard);
}

TEST_CASE("what cannot be converted is replaced", "[modified_utf8]") {
    CHECK(to_utf8("\xED\xA0\xBDx") == "?x");
    CHECK(from_utf8("\xC3x") == "\xEF\xBF\xBDx");
}

TEST_CASE("malformed text is invalid at any offset", "[modified_utf8]") {
    for (const auto bad : {"\0"sv, "\x80"sv, "\xC3"sv, "\xE2\x82"sv, "\xF0\x9F\x98\x80"sv, "\xC1\x81"sv})
        for (std::size_t offset = 0; offset < 10; ++offset)
            CHECK_FALSE(is_valid(std::string(offset, 'a').append(bad).append(9 - offset, 'z')));
    CHECK(is_valid("\xC1\x81", true));
}
