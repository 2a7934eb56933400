#pragma once

#include <jvmkit/runtime/runtime.hpp>
#include <jvmkit/verify/verifier.hpp>

// Replacing the bodies of a class's methods.
//
// The class keeps its file, its members and its resolved constants, so running frames and stack traces stay as they
// are. The new file gets a *version*: a `java_class` that has no instances and that no name leads to, with methods and
// constants of its own. Each declared method then takes the code of its counterpart there.

namespace jvmkit {

enum class redefinition_error : std::uint8_t {
    bad_format,
    unsupported_version,
    wrong_name,
    supertypes_changed,
    modifiers_changed,
    attributes_changed, ///< Its nest, record components or permitted subclasses.
    fields_changed,
    method_added,
    method_deleted,
    method_modifiers_changed,
    fails_verification,
    out_of_memory,
};

/// Hidden classes, arrays and primitive types cannot be.
inline bool is_redefinable(const java_class& type) {
    return !type.hidden && !type.is_array() && !type.is_primitive();
}

/// Parses, checks, verifies and translates a new file for a class. Leaves no exception pending.
result<java_class*, redefinition_error> make_version(java_thread& thread, java_class& type,
                                                     std::span<const std::byte> bytes);

/// Makes every later call run these versions' code, all from the same moment. Stops the world.
void install_versions(java_thread& thread, std::span<java_class* const> versions);

/// How `replacement` differs from `original` in more than its code; nothing if it does not.
std::optional<redefinition_error> find_schema_change(const java_class& original,
                                                     const classfile::class_file& replacement);

/// Verifies `file` as if `type` had been defined from it.
std::optional<verification::rejection> verify_as(java_thread& thread, java_class& type,
                                                 const classfile::class_file& file);

} // namespace jvmkit
