#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit::openjdk {

/// Initializes a class and makes an instance on which no constructor has run. Throws `InstantiationException` for a
/// class that can have none.
reference allocate_checked(java_thread& thread, java_class& type);

} // namespace jvmkit::openjdk
