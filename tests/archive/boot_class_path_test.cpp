#include "zip_builder.hpp"

#include <archive/boot_class_path.hpp>
#include <fixtures/scratch_folder.hpp>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <string>

namespace {

using Catch::Contains;
using jvmkit::archive::boot_class_path;
using jvmkit::archive::module_image;
using jvmkit::test::scratch_folder;
using jvmkit::test::zip_builder;

module_image installed_image() {
    auto image = module_image::open(JVMKIT_TEST_JDK);
    if (!image)
        FAIL(image.error().message);
    return std::move(*image);
}

/// The module, the source and the first four bytes.
std::string describe(const boot_class_path::lookup& lookup) {
    if (!lookup)
        return lookup.error().message;
    const auto& found = *lookup;
    if (!found)
        return "absent";
    return fmt::format("{}|{}|{}", found->module, found->source,
                       std::string(found->bytes.begin(), found->bytes.end()).substr(0, 4));
}

struct boot_loader {
    scratch_folder scratch;
    boot_class_path path{installed_image()};
};

TEST_CASE("the image knows the module of each package") {
    const module_image image = installed_image();
    CHECK(image.module_of("java/lang") == "java.base");
    CHECK(image.module_of("java/util/logging") == "java.logging");
    CHECK(image.module_of("org/example").empty());
    CHECK(image.module_of("").empty());
}

TEST_CASE("a home without an image is refused by name") {
    const scratch_folder home;
    CHECK_THAT(module_image::open((home / "").native()).error().message, Contains("libjimage.so"));

    home.write("lib/modules", "not an image");
    std::filesystem::create_symlink(JVMKIT_TEST_JDK "/lib/libjimage.so", home / "lib/libjimage.so");
    CHECK_THAT(module_image::open((home / "").native()).error().message, Contains("not a module image"));
}

TEST_CASE_METHOD(boot_loader, "a class of the JDK is found with or without its module") {
    CHECK(describe(path.find("java/lang/Object", "java.base")) == "java.base|jrt:/java.base|\xca\xfe\xba\xbe");
    CHECK(describe(path.find("java/sql/Date")) == "java.sql|jrt:/java.sql|\xca\xfe\xba\xbe");
    CHECK(describe(path.find("java/sql/Date", "java.base")) == "absent");
}

TEST_CASE_METHOD(boot_loader, "odd names are absent") {
    const std::string name = GENERATE(std::string{}, "Main", "/", "java/lang/", "java/lang/Nothing",
                                      fmt::format("java/lang/{:x<65000}", ""), fmt::format("{:x<65000}/A", ""));
    REQUIRE(path.append((scratch / "").native()));
    CHECK(describe(path.find(name)) == "absent");
}

TEST_CASE_METHOD(boot_loader, "patches come before the image, and the appended path after it") {
    scratch.write("patch/java/lang/String.class", "mine");
    const std::string patch = scratch / "patch";
    const std::string jar =
        scratch.write("a.jar", zip_builder{}.add("java/lang/Object.class", "late").add("Extra.class", "one").finish());
    scratch.write("more/Extra.class", "two");
    scratch.write("more/p/Last.class", "last");
    const std::string more = scratch / "more";
    REQUIRE(path.patch_module("java.base", patch));
    REQUIRE(path.append(fmt::format("/nowhere::{}:{}", jar, more)));

    CHECK(describe(path.find("java/lang/String")) == fmt::format("java.base|{}|mine", patch));
    CHECK_THAT(describe(path.find("java/lang/Object")), Contains("jrt:/java.base"));
    CHECK(describe(path.find("Extra")) == fmt::format("|{}|one", jar));
    CHECK(describe(path.find("p/Last")) == fmt::format("|{}|last", more));
    CHECK(describe(path.find_in_module("Extra", "java.base")) == "absent");
    CHECK(describe(path.find_appended("java/lang/String")) == "absent");
}

TEST_CASE_METHOD(boot_loader, "damage is reported, and does not hide the rest of the path") {
    std::string bytes = zip_builder{{.deflate = false}}.add("A.class", "payload").add("B.class", "fine").finish();
    bytes[bytes.find("payload")] = 'X';
    const auto appended = path.append(
        fmt::format("{}:{}", scratch.write("bad.jar", "junk").native(), scratch.write("worn.jar", bytes).native()));

    REQUIRE_FALSE(appended);
    CHECK_THAT(appended.error().message, Contains("bad.jar: not a zip file"));
    CHECK_THAT(describe(path.find("A")), Contains("worn.jar: cannot read A.class"));
    CHECK_THAT(describe(path.find("B")), Contains("|fine"));
}

} // namespace
