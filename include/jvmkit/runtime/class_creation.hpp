#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/runtime.hpp>

// The steps that every kind of class goes through: one from a file, an array class or a primitive type.

namespace jvmkit {

/// A class with no name or members, and room for its vtable. Needs the home's mutex.
java_class& allocate_class(runtime& vm, class_loader& loader, class_home& home, java_class* super,
                           std::uint32_t vtable_length);

/// Needs `java.lang.Class`, and the class's statics laid out.
bool create_mirror(java_thread& thread, java_class& type, const rooted* protection_domain = nullptr);

/// Makes a primitive type, or `void`.
java_class* create_primitive_class(java_thread& thread, value_type primitive);

} // namespace jvmkit
