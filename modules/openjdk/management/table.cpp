// JVM_GetManagement: the table of functions behind java.lang.management, and the VM's plain counters.

#include <jni/environment.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/thread_registry.hpp>
#include <openjdk/builtin.hpp>
#include <openjdk/management/collections.hpp>
#include <openjdk/management/jmm.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace jvmkit::openjdk {
namespace jmm {
namespace {

constexpr jint interface_version = 0x20030000;

enum class counter : jint {
    classes_loaded = 1,
    classes_unloaded = 2,
    threads_started = 3,
    threads_alive = 4,
    threads_at_peak = 5,
    daemon_threads = 6,
    start_time = 7,
    collection_time = 9,
    collections = 10,
    uptime = 11,
    flags = 104,
    process_id = 201,
    collector_attributes = 401,
};

enum class setting : jint { verbose_gc = 21, verbose_class = 22, thread_cpu_time = 24 };
enum class statistic : jint { thread_peak = 801, pool_peak = 805 };

std::atomic<bool> measuring_cpu_time = true;

void throw_unsupported(JNIEnv* env, std::string_view what) {
    const jni::managed_scope scope{env};
    throw_new(scope, "java/lang/UnsupportedOperationException", fmt::format("jvmkit does not implement {}", what));
}

jint version(JNIEnv*) {
    return interface_version;
}

jint optional_support(JNIEnv*, std::uint32_t* features) {
    constexpr std::uint32_t own_cpu_time = 1U << 3, others_cpu_time = 1U << 4;
    constexpr std::uint32_t monitor_usage = 1U << 5, synchronizer_usage = 1U << 6;
    *features = own_cpu_time | others_cpu_time | monitor_usage | synchronizer_usage;
    return 0;
}

jlong in_milliseconds(std::chrono::nanoseconds time) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
}

jlong count_classes(runtime& vm) {
    jlong count = 0;
    for_each_class(vm, [&](java_class& type) { count += !type.is_array() && !type.is_primitive(); });
    return count;
}

jlong read_pinned(thread_registry& threads, auto count) {
    const auto pinned = threads.pin();
    return static_cast<jlong>((threads.*count)());
}

jlong read_counter(JNIEnv* env, jobject, counter which) {
    const jni::managed_scope scope{env};
    runtime& vm = *scope.thread.vm;
    const auto uptime = std::chrono::steady_clock::now() - vm.start_time;
    switch (which) {
    case counter::classes_loaded: return count_classes(vm) + static_cast<jlong>(vm.classes->unloaded_count);
    case counter::classes_unloaded: return static_cast<jlong>(vm.classes->unloaded_count);
    case counter::threads_started: return read_pinned(*vm.threads, &thread_registry::admitted);
    case counter::threads_alive: return count_threads(scope, false);
    case counter::threads_at_peak: return read_pinned(*vm.threads, &thread_registry::peak);
    case counter::daemon_threads: return count_threads(scope, true);
    case counter::start_time: {
        static const jlong start = in_milliseconds(std::chrono::system_clock::now().time_since_epoch() - uptime);
        return start;
    }
    case counter::collection_time: return in_milliseconds(vm.heap->usage().paused);
    case counter::collections: return static_cast<jlong>(vm.heap->usage().collections);
    case counter::uptime: return in_milliseconds(uptime);
    case counter::flags: return count_flags();
    case counter::process_id: return getpid();
    case counter::collector_attributes: return collector_attribute_count;
    }
    throw_unsupported(env, fmt::format("GetLongAttribute({})", static_cast<jint>(which)));
    return 0;
}

jboolean read_setting(JNIEnv* env, setting which) {
    const vm_options& options = jni::environment::of(env).thread.vm->options;
    return (which == setting::verbose_gc && options.heap.verbose) ||
           (which == setting::verbose_class && options.verbose_class) ||
           (which == setting::thread_cpu_time && measuring_cpu_time);
}

jboolean write_setting(JNIEnv* env, setting which, jboolean value) {
    const jboolean before = read_setting(env, which);
    if (which == setting::thread_cpu_time)
        measuring_cpu_time = value;
    else if (value != before)
        throw_unsupported(env, fmt::format("SetBoolAttribute({})", static_cast<jint>(which)));
    return before;
}

jboolean reset_statistic(JNIEnv* env, jvalue, statistic which) {
    const jni::managed_scope scope{env};
    if (which == statistic::thread_peak)
        with_threads_pinned(scope, [&] { scope.thread.vm->threads->reset_peak(); });
    else if (which == statistic::pool_peak)
        reset_pool_peak();
    else
        throw_unsupported(env, fmt::format("ResetStatistic({})", static_cast<jint>(which)));
    return !scope.thread.failed();
}

template <std::size_t Size>
struct entry_name {
    constexpr entry_name(const char (&literal)[Size]) { std::ranges::copy(literal, text); }
    char text[Size];
};

/// Stands for a function of any type, since each takes the environment first and the caller cleans up.
template <entry_name Name>
jlong unbuilt(JNIEnv* env) {
    throw_unsupported(env, Name.text);
    return 0;
}

struct entry {
    entry() = default;
    template <class Result, class... Parameters>
    entry(Result (*body)(JNIEnv*, Parameters...)) : function(reinterpret_cast<void*>(body)) {}

    void* function = nullptr;
};

const entry* function_table() {
    static const entry table[] = {
        {},
        {},
        version,
        optional_support,
        thread_info,
        memory_pools,
        memory_managers,
        pool_usage,
        pool_peak_usage,
        &unbuilt<"GetOneThreadAllocatedMemory">,
        &unbuilt<"GetThreadAllocatedMemory">,
        memory_usage,
        read_counter,
        read_setting,
        write_setting,
        &unbuilt<"GetLongAttributes">,
        find_monitor_deadlocks,
        &unbuilt<"GetThreadCpuTime">,
        &unbuilt<"GetVMGlobalNames">,
        describe_flags,
        &unbuilt<"GetInternalThreadTimes">,
        reset_statistic,
        &unbuilt<"SetPoolSensor">,
        &unbuilt<"SetPoolThreshold">,
        pool_collection_usage,
        describe_collector_attributes,
        last_collection,
        thread_cpu_time,
        thread_cpu_times,
        &unbuilt<"DumpHeap0">,
        find_deadlocks,
        &unbuilt<"SetVMGlobal">,
        &unbuilt<"GetTotalThreadAllocatedMemory">,
        dump_threads,
        enable_notifications,
        &unbuilt<"GetDiagnosticCommands">,
        &unbuilt<"GetDiagnosticCommandInfo">,
        &unbuilt<"GetDiagnosticCommandArgumentsInfo">,
        &unbuilt<"ExecuteDiagnosticCommand">,
        &unbuilt<"SetDiagnosticFrameworkNotificationEnabled">,
    };
    return table;
}

} // namespace
} // namespace jmm

JVMKIT_ENTRY const void* JVM_GetManagement(jint version) {
    return version == jmm::interface_version ? jmm::function_table() : nullptr;
}

} // namespace jvmkit::openjdk
