// java.lang.System and Runtime, and jdk.internal.misc.VM.

#include <jvmkit/runtime/threads.hpp>
#include <openjdk/boot.hpp>
#include <openjdk/compact_strings.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/machine.hpp>
#include <openjdk/management/collections.hpp>
#include <openjdk/natives/entry.hpp>
#include <openjdk/properties.hpp>

#include <chrono>

namespace jvmkit::openjdk {
namespace {

using namespace std::chrono;

std::int32_t hash_or_zero(java_thread& thread, reference object) {
    return object ? identity_hash(thread, object) : 0;
}

std::int64_t nano_time() {
    return nanoseconds{steady_clock::now().time_since_epoch()}.count();
}

std::int64_t current_time_millis() {
    return floor<milliseconds>(system_clock::now().time_since_epoch()).count();
}

template <auto Clock>
slot read_clock(java_thread&, method&, const slot*) {
    return slot::of(Clock());
}

constexpr builtin builtins[] = {
    {"java/lang/System", "registerNatives", "", do_nothing},
    {"java/lang/System", "arraycopy", "", native<copy_array>},
    {"java/lang/System", "identityHashCode", "", native<hash_or_zero>},
    {"java/lang/System", "nanoTime", "", read_clock<nano_time>},
    {"java/lang/System", "currentTimeMillis", "", read_clock<current_time_millis>},
};

} // namespace

std::span<const builtin> system_builtins() {
    return builtins;
}

JVMKIT_ENTRY void JVM_ArrayCopy(JNIEnv* env, jclass, jobject from, jint from_index, jobject to, jint to_index,
                                jint count) {
    const jni::managed_scope scope{env};
    copy_array(scope, jni::resolve(from), from_index, jni::resolve(to), to_index, count);
}

JVMKIT_ENTRY jint JVM_IHashCode(JNIEnv* env, jobject object) {
    const jni::managed_scope scope{env};
    return hash_or_zero(scope, jni::resolve(object));
}

JVMKIT_ENTRY jlong JVM_NanoTime(JNIEnv*, jclass) {
    return nano_time();
}

JVMKIT_ENTRY jlong JVM_CurrentTimeMillis(JNIEnv*, jclass) {
    return current_time_millis();
}

/// Nanoseconds since `origin` seconds after the epoch, or -1 if that is 2^32 seconds away or more.
JVMKIT_ENTRY jlong JVM_GetNanoTimeAdjustment(JNIEnv*, jclass, jlong origin) {
    constexpr jlong reach = jlong{1} << 32;
    const nanoseconds now = system_clock::now().time_since_epoch();
    const jlong whole_seconds = floor<seconds>(now).count();
    if (origin <= whole_seconds - reach || origin >= whole_seconds + reach)
        return -1;
    return (now - floor<seconds>(now) + seconds{whole_seconds - origin}).count();
}

JVMKIT_ENTRY jobjectArray JVM_GetProperties(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return jni::local<jobjectArray>(scope, new_platform_string_array(scope, system_properties(jdk().options)));
}

JVMKIT_ENTRY jobjectArray JVM_GetVmArguments(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return jni::local<jobjectArray>(scope, new_platform_string_array(scope, jdk().options.arguments));
}

JVMKIT_ENTRY jstring JVM_GetTemporaryDirectory(JNIEnv* env) {
    return env->NewStringUTF("/tmp");
}

JVMKIT_ENTRY void JVM_GC() {
    const jni::managed_scope scope{*jni::current_thread()};
    if (jdk().options.explicit_gc)
        jmm::collect_explicitly(scope);
}

JVMKIT_ENTRY jlong JVM_TotalMemory() {
    const jni::managed_scope scope{*jni::current_thread()};
    return static_cast<jlong>(jdk().vm->heap->usage().committed);
}

JVMKIT_ENTRY jlong JVM_FreeMemory() {
    const jni::managed_scope scope{*jni::current_thread()};
    const heap_usage usage = jdk().vm->heap->usage();
    return static_cast<jlong>(usage.committed - usage.used);
}

JVMKIT_ENTRY jlong JVM_MaxMemory() {
    const jni::managed_scope scope{*jni::current_thread()};
    return static_cast<jlong>(jdk().vm->heap->usage().maximum);
}

JVMKIT_ENTRY jint JVM_ActiveProcessorCount() {
    const int chosen = jdk().options.processor_count;
    return chosen != 0 ? chosen : available_processors(jdk().options.obey_container);
}

JVMKIT_ENTRY jboolean JVM_IsUseContainerSupport() {
    return jdk().options.obey_container;
}

/// The JMX server adds its own. Only tools that attach would read the VM's, and none can.
JVMKIT_ENTRY jobject JVM_InitAgentProperties(JNIEnv*, jobject properties) {
    return properties;
}

JVMKIT_ENTRY jboolean JVM_SupportsCX8() {
    return std::atomic<std::int64_t>::is_always_lock_free;
}

JVMKIT_ENTRY void JVM_BeforeHalt() {}

JVMKIT_ENTRY void JVM_Halt(jint status) {
    halt(status);
}

} // namespace jvmkit::openjdk
