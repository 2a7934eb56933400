#include <launcher/overlay.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace jvmkit::launcher {
namespace {

namespace fs = std::filesystem;
using archive::environment;
using archive::jdk;

failure system_failure(const fs::path& path) {
    return {fmt::format("{}: {}", path.native(), std::generic_category().message(errno))};
}

/// Also notices an overlay that a cleaner of old files has thinned out.
bool is_current(const fs::path& overlay, const jdk& original) {
    constexpr std::array essentials{"lib/libjli.so", "lib/jvm.cfg", "lib/modules", "lib/server/libjvm.so"};
    const auto exists = [&](const char* name) { return access((overlay / name).c_str(), F_OK) == 0; };
    const auto release = archive::read_release(overlay);
    return release && *release == original.release && access((overlay / "bin/java").c_str(), X_OK) == 0 &&
           std::ranges::all_of(essentials, exists);
}

/// Links to each entry of `from` that `to` lacks, leaving out the folders of other VMs.
void link_the_rest(const fs::path& from, const fs::path& to) {
    for (const fs::path& entry : fs::directory_iterator{from}) {
        const fs::path link = to / entry.filename();
        if (!fs::exists(link) && access((entry / "libjvm.so").c_str(), F_OK) != 0)
            fs::create_symlink(entry, link);
    }
}

void write_file(const fs::path& path, std::string_view text) {
    std::FILE* const file = std::fopen(path.c_str(), "we");
    const bool written = file && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (!file || std::fclose(file) != 0 || !written)
        throw fs::filesystem_error{"cannot write", path, {errno, std::generic_category()}};
}

/// The tools and libjli are copied because they find the VM from their own real paths: links would lead to HotSpot.
void populate(const fs::path& overlay, const jdk& original, const fs::path& libjvm) {
    fs::create_directories(overlay / "lib/server");
    fs::create_directory(overlay / "bin");
    for (const fs::directory_entry& tool : fs::directory_iterator{original.home / "bin"}) {
        if (tool.is_regular_file())
            fs::copy_file(tool, overlay / "bin" / tool.path().filename());
    }
    fs::copy_file(original.home / "lib/libjli.so", overlay / "lib/libjli.so");
    fs::create_symlink(libjvm, overlay / "lib/server/libjvm.so");
    fs::create_symlink(original.home, overlay / archive::original_jdk_link);
    write_file(overlay / "lib/jvm.cfg", "-server KNOWN\n-client IGNORE\n");
    write_file(overlay / "release", original.release);
    link_the_rest(original.home / "lib", overlay / "lib");
    link_the_rest(original.home, overlay);
}

/// The overlay appears whole or not at all. What an interrupted launcher leaves behind, the next one clears away.
result<> rebuild(const fs::path& overlay, const jdk& original, const fs::path& libjvm) {
    const fs::path staged = overlay.native() + ".new";
    const fs::path retired = overlay.native() + ".old";
    try {
        fs::remove_all(staged);
        fs::remove_all(retired);
        populate(staged, original, libjvm);
        if (fs::exists(overlay))
            fs::rename(overlay, retired);
        fs::rename(staged, overlay);
        fs::remove_all(retired);
    } catch (const fs::filesystem_error& error) {
        return failure{error.what()};
    }
    if (!is_current(overlay, original))
        return failure{fmt::format("{}: programs cannot be run from there", overlay.native())};
    return {};
}

result<> rebuild_exclusively(const fs::path& overlay, const jdk& original, const fs::path& libjvm) {
    std::error_code error;
    fs::create_directories(overlay.parent_path(), error);
    if (error)
        return failure{fmt::format("{}: {}", overlay.parent_path().native(), error.message())};
    const fs::path lock_path = overlay.native() + ".lock";
    const int lock = open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0)
        return system_failure(lock_path);
    result<> outcome;
    if (flock(lock, LOCK_EX) != 0)
        outcome = system_failure(lock_path);
    else if (!is_current(overlay, original))
        outcome = rebuild(overlay, original, libjvm);
    close(lock);
    return outcome;
}

result<> check_ingredients(const jdk& original, const fs::path& libjvm) {
    if (access(libjvm.c_str(), R_OK) != 0)
        return failure{fmt::format("this VM has not been built: {}", system_failure(libjvm).message)};
    for (const char* name : {"bin/java", "lib/libjli.so", "lib/modules"}) {
        if (const fs::path part = original.home / name; access(part.c_str(), R_OK) != 0)
            return failure{fmt::format("the JDK is incomplete: {}", system_failure(part).message)};
    }
    return {};
}

result<fs::path> provide_in(const result<fs::path>& cache, const jdk& original, const fs::path& libjvm) {
    if (!cache)
        return cache;
    if (cache->native().find(':') != std::string::npos)
        return failure{fmt::format("{}: Java cannot load libraries from a path with a colon", cache->native())};
    const std::string key = original.home.native() + '\0' + libjvm.native();
    const fs::path overlay = *cache / fmt::format("homes/{}-{:016x}", libjvm.parent_path().filename().native(),
                                                  XXH64(key.data(), key.size(), 0));
    if (is_current(overlay, original))
        return overlay;
    if (const auto usable = check_ingredients(original, libjvm); !usable)
        return usable.error();
    if (const auto rebuilt = rebuild_exclusively(overlay, original, libjvm); !rebuilt)
        return rebuilt.error();
    return overlay;
}

result<fs::path> user_cache() {
    if (const fs::path cache = environment("XDG_CACHE_HOME"); cache.is_absolute())
        return cache / "jvmkit";
    if (const fs::path home = environment("HOME"); home.is_absolute())
        return home / ".cache/jvmkit";
    return failure{"HOME is not set"};
}

/// Anyone could have made a folder of this name, and what is in it gets executed, so it must be the user's alone.
result<fs::path> temporary_cache() {
    const fs::path chosen = environment("TMPDIR");
    const fs::path cache = (chosen.is_absolute() ? chosen : "/tmp") / fmt::format("jvmkit-{}", geteuid());
    struct stat status{};
    if ((mkdir(cache.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(cache.c_str(), &status) != 0)
        return system_failure(cache);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        return failure{fmt::format("{}: not a private folder of this user", cache.native())};
    return cache;
}

} // namespace

result<fs::path> provide_overlay(const jdk& original, const fs::path& libjvm) {
    auto preferred = provide_in(user_cache(), original, libjvm);
    if (preferred)
        return preferred;
    if (const auto usable = check_ingredients(original, libjvm); !usable)
        return usable.error();
    auto fallback = provide_in(temporary_cache(), original, libjvm);
    if (fallback)
        return fallback;
    return failure{
        fmt::format("cannot make a Java home for this VM; set XDG_CACHE_HOME to a writable folder\n  {}\n  {}",
                    preferred.error().message, fallback.error().message)};
}

} // namespace jvmkit::launcher
