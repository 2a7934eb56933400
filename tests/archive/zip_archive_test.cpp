#include "zip_builder.hpp"

#include <archive/zip_archive.hpp>
#include <fixtures/scratch_folder.hpp>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace {

using Catch::Contains;
using jvmkit::archive::zip_archive;
using jvmkit::test::scratch_folder;
using jvmkit::test::zip_builder;

/// A file's text, or else "!" and what went wrong.
std::string text_of(const jvmkit::result<zip_archive>& archive, std::string_view name) {
    if (!archive)
        return fmt::format("!{}", archive.error().message);
    const auto entry = archive->find(name);
    if (!entry)
        return "!absent";
    const auto bytes = archive->read(*entry);
    return bytes ? std::string(bytes->begin(), bytes->end()) : fmt::format("!{}", bytes.error().message);
}

struct zip_files : scratch_folder {
    jvmkit::result<zip_archive> open(std::string_view bytes) const { return zip_archive::open(write("a.jar", bytes)); }
};

TEST_CASE_METHOD(zip_files, "every form of zip file reads alike") {
    const zip_builder::style style{.deflate = GENERATE(false, true), .zip64 = GENERATE(false, true)};
    const std::string prefix = GENERATE("", "#!/bin/sh\nexec java -jar $0\n");
    const std::string comment = GENERATE(std::string{}, std::string(65535, 'c'), zip_builder{}.finish() + "lookalike");
    const std::string large(1'000'000, 'x');
    const auto archive = open(
        prefix + zip_builder{style}.add("a/Ü 名.class", "one").add("empty", "").add("large", large).finish(comment));

    CHECK(text_of(archive, "a/Ü 名.class") == "one");
    CHECK(text_of(archive, "empty").empty());
    CHECK((text_of(archive, "large") == large));
    CHECK(text_of(archive, "a") == "!absent");
}

TEST_CASE_METHOD(zip_files, "an archive may be empty, or padded at its end") {
    CHECK(text_of(open(zip_builder{}.finish()), "a") == "!absent");
    CHECK(text_of(open(zip_builder{}.add("a", "one").finish() + std::string(100, '\0')), "a") == "one");
}

TEST_CASE_METHOD(zip_files, "the later of two entries with one name counts") {
    CHECK(text_of(open(zip_builder{}.add("a", "one").add("a", "two").finish()), "a") == "two");
}

TEST_CASE_METHOD(zip_files, "threads read at once from more entries than sixteen bits count") {
    constexpr int count = 66'000;
    constexpr int threads = 4;
    zip_builder builder{{.deflate = false}};
    for (int i = 0; i < count; ++i)
        builder.add(std::to_string(i), std::to_string(-i));
    const auto archive = open(builder.finish());

    std::atomic<int> correct = 0;
    std::vector<std::jthread> readers(threads);
    for (int first = 0; first < threads; ++first) {
        readers[first] = std::jthread{[&, first] {
            for (int i = first; i < count; i += threads)
                correct += text_of(archive, std::to_string(i)) == std::to_string(-i) ? 1 : 0;
        }};
    }
    readers.clear();
    CHECK(correct == count);
}

TEST_CASE("a JAR made by the JDK's tools is read") {
    const auto archive = zip_archive::open(JVMKIT_TEST_JDK "/lib/jrt-fs.jar");
    CHECK_THAT(text_of(archive, "META-INF/MANIFEST.MF"), Catch::StartsWith("Manifest-Version: 1.0"));
}

TEST_CASE_METHOD(zip_files, "a failure names the file and the cause") {
    const std::string sound = zip_builder{{.deflate = false}}.add("a", "payload").finish();
    const auto changed = [&](std::size_t offset, char value) {
        return text_of(open(std::string{sound}.replace(offset, 1, 1, value)), "a");
    };
    const std::size_t record = sound.find("PK\1\2");

    CHECK_THAT(text_of(zip_archive::open(*this / "gone.jar"), "a"), Contains("gone.jar: No such file"));
    CHECK_THAT(text_of(zip_archive::open(*this / ""), "a"), Contains("not a regular file"));
    CHECK_THAT(text_of(open(""), "a"), Contains("a.jar: not a zip file"));
    CHECK_THAT(changed(0, 'X'), Contains("a.jar: cannot read a: its local header"));
    CHECK_THAT(changed(sound.find("payload"), 'X'), Contains("checksum"));
    CHECK_THAT(changed(record, 'X'), Contains("central directory"));
    CHECK_THAT(changed(record + 8, 1), Contains("encrypted"));
    CHECK_THAT(changed(record + 10, 8), Contains("compressed data is damaged"));
    CHECK_THAT(changed(record + 10, 12), Contains("method 12"));
    CHECK_THAT(changed(record + 21, 1), Contains("past the end"));
    CHECK_THAT(changed(record + 29, 1), Contains("entry 1 of the central directory"));
}

TEST_CASE_METHOD(zip_files, "damage anywhere gives a failure or the right bytes") {
    const std::string text = "some text, some text, some more text";
    const zip_builder::style style{.deflate = GENERATE(false, true), .zip64 = GENERATE(false, true)};
    const std::string sound = zip_builder{style}.add("a", text).add("b", "other").finish();
    for (std::size_t at = 0; at < sound.size(); ++at) {
        CAPTURE(at);
        REQUIRE_FALSE(open(sound.substr(0, at)));
        for (const char value : {'\0', '\x7f', '\xff'}) {
            const std::string found = text_of(open(std::string{sound}.replace(at, 1, 1, value)), "a");
            REQUIRE((found == text || found.starts_with('!')));
        }
    }
}

} // namespace
