#pragma once

#include <jvmkit/model/java_thread.hpp>

namespace jvmkit::jni {

/// Prints the Java stack of the current thread, which is managed, to standard error.
using stack_printer = void (*)(java_thread&);

/// `-Xcheck:jni`: makes each JNI function check its use first. Comes once, right after `install`.
void enable_checks(stack_printer print_stack);

} // namespace jvmkit::jni
