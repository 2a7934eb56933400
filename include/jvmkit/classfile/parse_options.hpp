#pragma once

#include <cstdint>
#include <string_view>

namespace jvmkit::classfile {

struct parse_options {
    /// What messages call the class until its own name has been read.
    std::string_view name = "<Unknown>";
    /// Skips the checks of names, text, flags and duplicates. Structure and indexes are checked regardless.
    bool trusted = false;
    std::uint16_t max_major_version = 61;
    bool enable_preview = false;
};

} // namespace jvmkit::classfile
