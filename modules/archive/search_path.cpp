#include <archive/search_path.hpp>

#include <archive/mapped_file.hpp>

#include <fmt/core.h>

#include <sys/stat.h>

#include <mutex>
#include <ranges>

namespace jvmkit::archive {
namespace {

search_path::lookup find_in(const std::string& folder, std::string_view name) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (struct stat status{}; stat(path.c_str(), &status) != 0)
        return {};
    const auto file = mapped_file::open(path);
    if (!file)
        return file.error();
    return {found_file{{file->bytes().begin(), file->bytes().end()}, folder}};
}

search_path::lookup find_in(const zip_archive& jar, std::string_view name) {
    const auto entry = jar.find(name);
    if (!entry)
        return {};
    auto bytes = jar.read(*entry);
    if (!bytes)
        return bytes.error();
    return {found_file{std::move(*bytes), jar.path()}};
}

} // namespace

result<> search_path::append(std::string_view paths) {
    const std::unique_lock lock{mutex_};
    result<> outcome;
    for (const auto path : std::views::split(paths, ':')) {
        if (auto appended = append_one({path.begin(), path.end()}); outcome)
            outcome = std::move(appended);
    }
    return outcome;
}

result<> search_path::append_one(std::string path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0)
        return {};
    if (S_ISDIR(status.st_mode)) {
        locations_.emplace_back(std::move(path));
        return {};
    }
    auto jar = zip_archive::open(std::move(path));
    if (!jar)
        return jar.error();
    locations_.emplace_back(std::move(*jar));
    return {};
}

search_path::lookup search_path::find(std::string_view name) const {
    const std::shared_lock lock{mutex_};
    for (const location& place : locations_) {
        auto found = std::visit([&](const auto& container) { return find_in(container, name); }, place);
        if (!found || *found)
            return found;
    }
    return {};
}

} // namespace jvmkit::archive
