// java.lang.Object, and the value classes around it.

#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/natives/entry.hpp>

#include <cmath>

namespace jvmkit::openjdk {
namespace {

reference get_class(java_thread& thread, reference object) {
    return *class_of(thread, object).mirror;
}

void notify_one(java_thread& thread, reference object) {
    notify_monitor(thread, object, false);
}

void notify_all(java_thread& thread, reference object) {
    notify_monitor(thread, object, true);
}

void wait(java_thread& thread, reference object, std::int64_t milliseconds) {
    if (milliseconds < 0)
        return throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    wait_on_monitor(thread, object, std::chrono::milliseconds{milliseconds});
}

reference intern_string(java_thread& thread, reference string) {
    return intern(thread, string);
}

/// A slot holds a floating-point value as its bits.
slot same_bits(java_thread&, method&, const slot* arguments) {
    return arguments[0];
}

double square_root(java_thread&, double value) {
    return std::sqrt(value);
}

constexpr builtin builtins[] = {
    {"java/lang/Object", "getClass", "", native<get_class>},
    {"java/lang/Object", "hashCode", "", native<identity_hash>},
    {"java/lang/Object", "clone", "", native<clone_object>},
    {"java/lang/Object", "notify", "", native<notify_one>},
    {"java/lang/Object", "notifyAll", "", native<notify_all>},
    {"java/lang/Object", "wait", "", native<wait>},
    {"java/lang/String", "intern", "", native<intern_string>},
    {"java/lang/Float", "floatToRawIntBits", "", same_bits},
    {"java/lang/Float", "intBitsToFloat", "", same_bits},
    {"java/lang/Double", "doubleToRawLongBits", "", same_bits},
    {"java/lang/Double", "longBitsToDouble", "", same_bits},
    {"java/lang/StrictMath", "sqrt", "", native<square_root>},
};

} // namespace

std::span<const builtin> object_builtins() {
    return builtins;
}

JVMKIT_ENTRY jstring JVM_InternString(JNIEnv* env, jstring string) {
    const jni::managed_scope scope{env};
    return string != nullptr ? jni::local<jstring>(scope, intern(scope, jni::resolve(string))) : nullptr;
}

} // namespace jvmkit::openjdk
