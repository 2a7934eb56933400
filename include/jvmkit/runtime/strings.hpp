#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <string>
#include <string_view>

// Java strings. Text on the C++ side is modified UTF-8, as in class files and JNI.

namespace jvmkit {

reference new_string(java_thread& thread, std::string_view text);
/// Reaches no safepoint.
std::string string_text(java_thread& thread, reference string);

/// The one string with this text, which the table holds weakly.
reference intern(java_thread& thread, std::string_view text);
reference intern(java_thread& thread, reference string);

} // namespace jvmkit
