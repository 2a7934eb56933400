#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jvmkit::classfile {

enum class format_error_kind : std::uint8_t {
    class_format,
    unsupported_version,
    not_a_class, ///< The file declares a module.
};

/// Why bytes are not a class. The message is in modified UTF-8.
struct format_error {
    format_error_kind kind = format_error_kind::class_format;
    std::string message;

    /// The internal name of the error to throw.
    std::string_view exception_class() const {
        if (kind == format_error_kind::unsupported_version)
            return "java/lang/UnsupportedClassVersionError";
        return kind == format_error_kind::not_a_class ? "java/lang/NoClassDefFoundError" : "java/lang/ClassFormatError";
    }
};

} // namespace jvmkit::classfile
