#pragma once

#include <archive/mapped_file.hpp>
#include <jvmkit/support/result.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jvmkit::archive {

/// A JAR or other zip file, zip64 included, with or without a comment or something in front of it, such as a script.
///
/// Any number of threads may read at once. A failure names the file and what is wrong with it.
class zip_archive {
public:
    /// A file in the archive. It is valid for as long as the archive.
    struct entry {
        std::uint32_t record; ///< Where the central directory describes it.
    };

    static result<zip_archive> open(std::string path);

    const std::string& path() const { return path_; }

    /// Where a name occurs twice, the later entry counts, as it does for java.util.zip.
    std::optional<entry> find(std::string_view name) const;

    result<std::vector<std::uint8_t>> read(entry file) const;

private:
    zip_archive(std::string path, mapped_file file) : path_(std::move(path)), file_(std::move(file)) {}

    result<> index_directory();
    std::size_t slot_for(std::string_view name) const;
    std::string_view name_at(std::uint32_t record) const;

    std::string path_;
    mapped_file file_;
    std::span<const std::uint8_t> contents_;  // What entries' offsets count from: no prefix, no directory.
    std::span<const std::uint8_t> directory_; // The central directory.
    std::vector<std::uint32_t> records_;      // An open-addressed table of offsets into it; names stay in the file.
};

} // namespace jvmkit::archive
