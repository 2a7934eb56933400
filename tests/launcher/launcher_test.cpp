#include <fixtures/scratch_folder.hpp>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string>

namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::StartsWith;

struct outcome {
    int status;
    std::string output;
};

outcome shell(const std::string& command) {
    std::FILE* const pipe = popen(fmt::format("exec 2>&1; {}", command).c_str(), "r");
    REQUIRE(pipe != nullptr);
    std::string output;
    for (int character = 0; (character = std::fgetc(pipe)) != EOF;)
        output += static_cast<char>(character);
    const int status = pclose(pipe);
    REQUIRE(WIFEXITED(status));
    return {WEXITSTATUS(status), output};
}

std::string quote(const fs::path& path) {
    return fmt::format("'{}'", path.native());
}

/// A user with a home folder and a temporary folder, and a JDK on PATH.
struct user {
    jvmkit::test::scratch_folder scratch;
    fs::path jdk = fs::canonical(JVMKIT_TEST_JDK);

    user() { fs::create_directory(scratch / "tmp"); }

    std::string command(const std::string& arguments, const std::string& settings = "") const {
        return fmt::format("env -i HOME={} TMPDIR={} PATH=/nowhere:{} {} {} {}", quote(scratch / "home"),
                           quote(scratch / "tmp"), quote(jdk / "bin"), settings, quote(JVMKIT_TEST_LAUNCHER),
                           arguments);
    }

    std::string output_of(const std::string& arguments, const std::string& settings = "") const {
        const outcome ended = shell(command(arguments, settings));
        INFO(ended.output);
        REQUIRE(ended.status == 0);
        return ended.output;
    }

    std::string refusal_of(const std::string& arguments, const std::string& settings = "") const {
        const outcome ended = shell(command(arguments, settings));
        CHECK(ended.status == 1);
        CHECK_THAT(ended.output, StartsWith("jvmkit: "));
        return ended.output;
    }

    fs::path home(const std::string& arguments = "", const std::string& settings = "") const {
        const std::string line = output_of(arguments + " --print-home", settings);
        return line.substr(0, line.size() - 1);
    }

    /// A JDK of the user's own, with the installed one's programs and libraries.
    fs::path install_jdk(std::string_view version) const {
        fs::path folder =
            scratch.write("my jdk/release", fmt::format("JAVA_VERSION=\"{}\"\r\n", version)).parent_path();
        for (const char* part : {"bin", "lib"}) {
            if (!fs::exists(folder / part))
                fs::create_symlink(jdk / part, folder / part);
        }
        return folder;
    }
};

std::string loaded_from(const fs::path& home) {
    return fmt::format("library {}/lib/server/libjvm.so\n", home.native());
}

TEST_CASE_METHOD(user, "java starts on the default VM, with the remaining arguments") {
    const std::string output = output_of("--cache=off '-Dgreeting=good day' Main --vm=mine");
    CHECK_THAT(output, StartsWith(loaded_from(home())));
    CHECK_THAT(output, Contains("option -Dgreeting=good day\n") && Contains("=Main --vm=mine\n"));
    CHECK_THAT(output, !Contains("--cache"));
    CHECK_THAT(home().native(), StartsWith(scratch / "home/.cache/jvmkit/"));
}

TEST_CASE_METHOD(user, "each configuration has a home of its own") {
    const auto library = [](const fs::path& home) { return fs::read_symlink(home / "lib/server/libjvm.so").native(); };
    CHECK(output_of("--list-vms") == "stand-in,first\nstand-in,second\nstand-in,unbuilt\n");
    CHECK_THAT(library(home()), Contains("stand_in_first"));
    CHECK_THAT(library(home("--vm=stand-in,second")), Contains("stand_in_second"));
}

TEST_CASE_METHOD(user, "nothing started from the home reaches another VM") {
    const std::string tool = GENERATE("java -server Main", "java -client Main", "javac");
    CHECK_THAT(shell(fmt::format("env -i {}/bin/{}", quote(home()), tool)).output, StartsWith(loaded_from(home())));
}

TEST_CASE_METHOD(user, "JDK_ALTERNATE_VM is ignored") {
    CHECK_THAT(output_of("Main", "JDK_ALTERNATE_VM=/nowhere"), StartsWith(loaded_from(home())));
}

TEST_CASE_METHOD(user, "--jdk comes before JAVA_HOME, and that before PATH") {
    const fs::path own = install_jdk("17.0.1");
    const auto original = [](const fs::path& home) { return fs::read_symlink(home / "jvmkit-jdk"); };
    CHECK(original(home("", "JAVA_HOME=")) == jdk);
    CHECK(original(home("", "JAVA_HOME=" + quote(own))) == own);
    CHECK(original(home("--jdk=" + quote(own), "JAVA_HOME=/nowhere")) == own);
}

TEST_CASE_METHOD(user, "a java on PATH that is in no JDK is passed over") {
    const fs::path shims = scratch.write("shims/java", "#!/bin/sh\n").parent_path();
    CHECK(home("", fmt::format("PATH={}:{}", quote(shims), quote(jdk / "bin"))) == home());
}

TEST_CASE_METHOD(user, "a printed home used as the JDK leads back to itself") {
    CHECK(home("", "JAVA_HOME=" + quote(home())) == home());
    CHECK(home("", "PATH=" + quote(home() / "bin")) == home());
}

TEST_CASE_METHOD(user, "a home is kept until its JDK is updated") {
    const std::string choice = "--jdk=" + quote(install_jdk("17.0.1"));
    const fs::path first = home(choice);
    const fs::path marker = scratch.write((first / "marker").native(), "");
    CHECK(home(choice) == first);
    CHECK(fs::exists(marker));

    install_jdk("17.0.2");
    CHECK(home(choice) == first);
    CHECK_FALSE(fs::exists(marker));
    CHECK(fs::exists(jdk / "lib/modules"));
}

TEST_CASE_METHOD(user, "a home that has lost a file is made again") {
    const fs::path first = home();
    fs::remove(first / GENERATE("bin/java", "lib/libjli.so", "lib/jvm.cfg", "lib/server/libjvm.so", "release"));
    CHECK_THAT(output_of("Main"), StartsWith(loaded_from(first)));
}

TEST_CASE_METHOD(user, "launchers that start together share one home") {
    const outcome ended = shell(fmt::format("for i in 1 2 3 4 5 6; do {} | head -1 & done; wait", command("Main")));
    std::string expected;
    for (int i = 0; i < 6; ++i)
        expected += loaded_from(home());
    CHECK(ended.output == expected);
}

TEST_CASE_METHOD(user, "without a usable cache, the home is private and temporary") {
    scratch.write("home", "A file, so that not even root can make a folder in it.");
    const fs::path fallback = scratch / fmt::format("tmp/jvmkit-{}", geteuid());
    CHECK_THAT(output_of("Main"), StartsWith("library " + fallback.native()));
    CHECK(fs::status(fallback).permissions() == fs::perms::owner_all);

    fs::permissions(fallback, fs::perms::all);
    CHECK_THAT(refusal_of("Main"), Contains("not a private folder"));
}

TEST_CASE_METHOD(user, "a refusal names its cause") {
    CHECK_THAT(refusal_of("--vm=fastest Main"), Contains("--vm=fastest") && Contains("stand-in,second"));
    CHECK_THAT(refusal_of("--vm=stand-in,unbuilt Main"), Contains("has not been built"));
    CHECK_THAT(refusal_of("--cache=maybe Main"), Contains("--cache=maybe"));
    CHECK_THAT(refusal_of("Main", "PATH=/nowhere"), Contains("no JDK found"));
    CHECK_THAT(refusal_of("Main", "JAVA_HOME=/nowhere"), Contains("JAVA_HOME=/nowhere is not a JDK"));
    CHECK_THAT(refusal_of("--jdk=" + quote(scratch / "tmp")), Contains("is not a JDK") && Contains("release"));
    CHECK_THAT(refusal_of("--jdk=" + quote(install_jdk("21.0.2"))), Contains("21.0.2") && Contains("version 17"));
    CHECK_THAT(refusal_of("--jdk=" + quote(install_jdk("170"))), Contains("is version 170"));

    const fs::path broken = install_jdk("17");
    fs::remove(broken / "lib");
    CHECK_THAT(refusal_of("--jdk=" + quote(broken)), Contains("incomplete") && Contains("libjli.so"));
}

} // namespace
