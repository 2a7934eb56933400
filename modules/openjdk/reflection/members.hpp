#pragma once

#include <jvmkit/runtime/runtime.hpp>

// Between the VM's members and their java.lang.reflect objects, whose `slot` is an index into the holder's members.

namespace jvmkit::openjdk {

/// A new `Method` or `Constructor`.
reference reflect(java_thread& thread, method& target);
/// A new `Field`.
reference reflect(java_thread& thread, field& target);

// The rest reaches no safepoint.

/// What a `Method` or `Constructor` stands for.
method& reflected_method(java_thread& thread, reference executable);
field& reflected_field(java_thread& thread, reference field_object);
/// The `Class[]` that a `Method` or `Constructor` holds.
reference reflected_parameter_types(java_thread& thread, reference executable);
bool is_reflected_field(java_thread& thread, reference object);

/// Whether not even reflection may write the field.
bool is_trusted_final(const field& target);

inline bool is_constructor(const method& target) {
    return target.name() == "<init>";
}

} // namespace jvmkit::openjdk
