#pragma once

#include <openjdk/known.hpp>

// The fields of `java.lang.Class`.

namespace jvmkit::openjdk {

inline constexpr injected_field injected_mirror_fields[] = {
    {"protectionDomain", "Ljava/lang/Object;"},
    {"signers", "Ljava/lang/Object;"},
    {"modifiersPlusOne", "I"},
};

/// Takes the offsets from `java.lang.Class`, whose own mirror is made before it can be found by name.
void learn_mirror_layout(java_class& class_class);

/// Gives the `Module` of java.base to the mirrors that are older than it.
void patch_early_mirrors(java_thread& thread);

/// Reaches no safepoint.
reference protection_domain_of(java_thread& thread, const java_class& type);

/// `Class.getName`.
reference name_of(java_thread& thread, const java_class& type);

/// A new `Class[]`.
reference new_mirror_array(java_thread& thread, std::span<java_class* const> types);

inline reference mirror_or_null(const java_class* type) {
    return type != nullptr ? *type->mirror : reference{};
}

} // namespace jvmkit::openjdk
