#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// `Array.newInstance`, with its exceptions.
reference new_reflected_array(java_thread& thread, reference component_mirror, std::int32_t length);

/// `Array.getLength`, with its exceptions.
std::int32_t checked_array_length(java_thread& thread, reference array);

} // namespace jvmkit::openjdk
