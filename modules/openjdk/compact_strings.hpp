#pragma once

#include <jni/host.hpp>

#include <span>
#include <string>

namespace jvmkit::openjdk {

/// Reaches no safepoint.
jni::string_contents contents_of(java_thread& thread, reference string);

/// A new `String[]`, from modified UTF-8.
reference new_string_array(java_thread& thread, std::span<const std::string> texts);

/// The same from text in the locale's encoding, such as the command line's. Needs `System.initPhase1` to have begun.
reference new_platform_string_array(java_thread& thread, std::span<const std::string> texts);

} // namespace jvmkit::openjdk
