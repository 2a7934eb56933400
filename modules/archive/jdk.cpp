#include <archive/jdk.hpp>

#include <archive/mapped_file.hpp>

#include <fmt/core.h>

#include <fcntl.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <ranges>

namespace jvmkit::archive {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view supported_version = "17";

/// The kernel resolves a path in three calls, where realpath makes one for each component.
std::optional<fs::path> resolve(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
    if (descriptor < 0)
        return std::nullopt;
    std::string target(PATH_MAX, '\0');
    const ssize_t length = readlink(fmt::format("/proc/self/fd/{}", descriptor).c_str(), target.data(), target.size());
    close(descriptor);
    if (length < 0)
        return std::nullopt;
    return target.substr(0, length);
}

std::string_view java_version(std::string_view release) {
    constexpr std::string_view key = "JAVA_VERSION=\"";
    for (const auto text : std::views::split(release, '\n')) {
        if (std::string_view line{text.begin(), text.end()}; line.starts_with(key)) {
            line.remove_prefix(key.size());
            return line.substr(0, line.find('"'));
        }
    }
    return "unknown";
}

/// `origin` says who suggested the folder, for messages.
result<jdk> inspect(fs::path home, std::string_view origin, std::string_view option) {
    if (auto original = resolve(home / original_jdk_link))
        home = std::move(*original);
    auto release = read_release(home);
    if (!release)
        return failure{fmt::format("{} is not a JDK: {}", origin, release.error().message)};
    const std::string_view version = java_version(*release);
    if (version.substr(0, version.find_first_not_of("0123456789")) != supported_version)
        return failure{fmt::format("the JDK in {} ({}) is version {}, but jvmkit needs version {}; choose one with "
                                   "{}=DIR or JAVA_HOME",
                                   home.native(), origin, version, supported_version, option)};
    return jdk{std::move(home), std::move(*release)};
}

result<jdk> find_in(std::string_view folder, std::string_view setting, std::string_view option) {
    const std::string origin = fmt::format("{}={}", setting, folder);
    auto home = resolve(folder);
    if (!home)
        return failure{fmt::format("{} is not a JDK: no such folder", origin)};
    return inspect(std::move(*home), origin, option);
}

/// Passes over a `java` that lies in no JDK, such as a version manager's shim or a link to a launcher.
result<jdk> find_on_path(std::string_view option) {
    for (const auto folder : std::views::split(environment("PATH"), ':')) {
        const auto java = resolve(fs::path{folder.begin(), folder.end()} / "java");
        if (!java)
            continue;
        fs::path home = java->parent_path().parent_path();
        if (home.filename() == "jre") // Up to version 8.
            home = home.parent_path();
        if (access((home / "release").c_str(), F_OK) == 0)
            return inspect(std::move(home), "the java on PATH", option);
    }
    return failure{fmt::format("no JDK found: JAVA_HOME is not set, and PATH leads to no JDK's java; install "
                               "OpenJDK {} or name its folder with {}=DIR",
                               supported_version, option)};
}

} // namespace

result<jdk> find_jdk(std::string_view option, std::optional<std::string_view> chosen) {
    if (chosen)
        return find_in(*chosen, option, option);
    if (const std::string_view home = environment("JAVA_HOME"); !home.empty())
        return find_in(home, "JAVA_HOME", option);
    return find_on_path(option);
}

result<std::string> read_release(const fs::path& home) {
    const auto file = mapped_file::open(home / "release");
    if (!file)
        return file.error();
    return std::string(file->bytes().begin(), file->bytes().end());
}

std::string_view environment(const char* name) {
    const char* const value = std::getenv(name);
    return value ? value : "";
}

} // namespace jvmkit::archive
