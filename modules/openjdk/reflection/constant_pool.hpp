#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <initializer_list>

namespace jvmkit::openjdk {

/// Throws `IllegalArgumentException` unless the index is in the pool, and its tag among `tags` if any are given.
bool check_constant(java_thread& thread, const classfile::constant_pool& pool, std::int32_t index,
                    std::initializer_list<classfile::constant_tag> tags);

} // namespace jvmkit::openjdk
