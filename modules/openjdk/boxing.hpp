#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// A new box for a primitive. A reference is given back as it is, and `void` gives null.
reference box(java_thread& thread, slot value, value_type type);

/// The primitive type that a class boxes; `value_type::reference` if it is no box. Reaches no safepoint.
value_type boxed_type(const java_class& type);

/// The value in a box of exactly this primitive type. Reaches no safepoint.
slot unbox(java_thread& thread, reference box, value_type type);

} // namespace jvmkit::openjdk
