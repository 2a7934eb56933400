#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <string_view>

// The conversions that reflection applies to values. They fail with `IllegalArgumentException`, and reach a safepoint
// only then.

namespace jvmkit::openjdk {

[[gnu::cold]] void throw_illegal_argument(java_thread& thread, std::string_view message = {});

/// An identity or widening primitive conversion (JLS 5.1.2).
slot widen(java_thread& thread, slot value, value_type from, value_type to);

/// Takes an object as a value of `type`: a box is opened and widened for a primitive type.
slot convert_argument(java_thread& thread, reference object, const java_class& type);

} // namespace jvmkit::openjdk
