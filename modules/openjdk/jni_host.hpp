#pragma once

#include <jni/host.hpp>

namespace jvmkit::openjdk {

/// What JNI asks of the JDK.
jni::host& jni_host();

} // namespace jvmkit::openjdk
