#pragma once

#include <jvmkit/runtime/runtime.hpp>

// None of these reaches a safepoint.

namespace jvmkit::openjdk {

/// `Class.getModifiers`: as the source declared them.
std::int32_t class_modifiers(const java_class& type);
/// `Reflection.getClassAccessFlags`: as the class file has them.
std::int32_t class_access_flags(const java_class& type);

bool is_record(const java_class& type);

} // namespace jvmkit::openjdk
