#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit {

/// Links a class and its supertypes (JVMS 5.4). Tables are built when a class is defined, so this is verification.
bool link_class(java_thread& thread, java_class& type);

/// Links and initializes a class (JVMS 5.5). Also true while the current thread is initializing it.
bool initialize_class_slowly(java_thread& thread, java_class& type);

inline bool initialize_class(java_thread& thread, java_class& type) {
    return type.is_initialized() || initialize_class_slowly(thread, type);
}

} // namespace jvmkit
