#pragma once

#include <jvmkit/model/java_class.hpp>

namespace jvmkit::openjdk {

/// Sets `method::intrinsic_id` on the methods of a boot class that engines know about.
void mark_intrinsics(java_class& type);

} // namespace jvmkit::openjdk
