#pragma once

#include <jvmkit/model/member.hpp>

#include <string_view>

/// Starts the definition of an entry point that the JDK's native libraries import:
/// `JVMKIT_ENTRY jint JVM_IHashCode(JNIEnv* env, jobject object) { ... }`.
#define JVMKIT_ENTRY extern "C" [[gnu::visibility("default")]]

namespace jvmkit::openjdk {

/// A method of a boot class that the VM supplies itself, with no JNI in between. It is bound when its class is loaded,
/// replaces bytecode if there is any, and cannot be rebound by `RegisterNatives`. A table keeps a class's together.
struct builtin {
    std::string_view class_name;
    std::string_view name;
    std::string_view descriptor; ///< Empty matches every native method of that name.
    native_function function;
};

/// For `registerNatives`, in a class whose natives are all builtins.
inline slot do_nothing(java_thread&, method&, const slot*) {
    return {};
}

} // namespace jvmkit::openjdk
