#pragma once

#include <jvmkit/model/java_class.hpp>

// Giving fields their offsets. References come first and together, so that tracing touches few cache lines; the rest
// follow by falling size, and fill whatever gaps alignment has left.

namespace jvmkit {

/// Places instance fields from `start`, and sets `fields_end`, `instance_size` and `reference_offsets`.
void lay_out_instance(arena& memory, java_class& type, std::uint32_t start, unsigned reference_shift);

/// Places static fields after those of `java.lang.Class`, and sets `mirror_size` and `static_reference_count`.
void lay_out_statics(java_class& type, const java_class& mirror_class, unsigned reference_shift);

/// Takes an offset out of `reference_offsets`, if it is there.
void stop_tracing(arena& memory, java_class& type, std::uint32_t offset);

} // namespace jvmkit
