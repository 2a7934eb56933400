#pragma once

#include <jvmkit/classfile/class_file.hpp>

#include <optional>
#include <string>

// Bytecode verification (JVMS 4.9 and 4.10). It knows nothing of a VM but what a `class_hierarchy` tells it.

namespace jvmkit::verification {

/// A loaded class, as a `class_hierarchy` identifies it. Null for none.
using class_handle = void*;

/// The classes as the one being verified sees them. Arrays are never asked about.
class class_hierarchy {
public:
    /// The class being verified.
    virtual class_handle subject() = 0;
    /// Whether that is hidden, so that its name in a descriptor means some other class.
    virtual bool subject_is_hidden() = 0;
    /// Loads a class through the subject's loader. Null ends verification.
    virtual class_handle load(std::string_view name) = 0;
    virtual class_handle superclass_of(class_handle type) = 0;
    virtual const classfile::class_file& file_of(class_handle type) = 0;
    /// Whether a field or method, looked up in `type`, is protected and declared outside the subject's run-time
    /// package.
    virtual bool is_protected_elsewhere(class_handle type, std::string_view name, std::string_view descriptor) = 0;

protected:
    ~class_hierarchy() = default;
};

enum class rejection_kind : std::uint8_t {
    bad_code,      ///< A `VerifyError`.
    bad_offset,    ///< A `ClassFormatError`: a table of a Code attribute does not fit its code.
    bad_format,    ///< A `ClassFormatError`: a StackMapTable cannot be read.
    missing_class, ///< `class_hierarchy::load` failed.
};

struct rejection {
    rejection_kind kind;
    std::string message; ///< Names the method, the offset and the types.
};

/// Checks every method of the subject: against its stack maps from version 50 on, and by inference before that, or
/// where the maps of a version 50 file do not hold. It loads only the classes that a question of assignability needs.
std::optional<rejection> verify(class_hierarchy& classes);

} // namespace jvmkit::verification
