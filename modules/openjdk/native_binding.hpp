#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/support/result.hpp>

#include <string>

// A native method's body is a builtin, else a function of libjava, else one of a library that its loader has loaded.

namespace jvmkit::openjdk {

/// Comes before the first native call.
result<> load_libjava(const std::string& java_home);

/// Null if libjava does not export it.
void* find_in_libjava(const std::string& symbol);

/// Gives a boot class's methods their builtins.
void bind_builtins(java_class& type);

} // namespace jvmkit::openjdk
