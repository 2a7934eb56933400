#pragma once

#include <archive/zip_archive.hpp>
#include <jvmkit/support/result.hpp>

#include <cstdint>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace jvmkit::archive {

struct found_file {
    std::vector<std::uint8_t> bytes;
    std::string source; ///< The path of the folder or JAR that holds it.
};

/// Folders and JARs, searched in order. Any threads may search and append at once.
class search_path {
public:
    using lookup = result<std::optional<found_file>>;

    /// Adds paths separated by colons, skipping those that do not exist, as java does. A damaged JAR is skipped too,
    /// and the first is reported.
    result<> append(std::string_view paths);

    /// Reads the first file that has this relative name.
    lookup find(std::string_view name) const;

private:
    using location = std::variant<std::string, zip_archive>;

    result<> append_one(std::string path);

    mutable std::shared_mutex mutex_;
    std::vector<location> locations_;
};

} // namespace jvmkit::archive
