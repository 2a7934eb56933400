// jdk.internal.perf.Perf. The library's counters work, but no other process can see them.

#include <openjdk/natives/entry.hpp>

#include <algorithm>
#include <chrono>

namespace jvmkit::openjdk {
namespace {

using std::chrono::steady_clock;

const steady_clock::time_point start_time = steady_clock::now();

/// A counter lasts as long as the process.
reference new_counter(java_thread& thread, std::span<const std::byte> initial, std::size_t size) {
    auto* const memory = new std::byte[size]{};
    std::copy_n(initial.begin(), std::min(initial.size(), size), memory);
    return jni::installed_host().new_direct_buffer(thread, {memory, static_cast<jlong>(size)});
}

reference create_long(java_thread& thread, reference /*perf*/, reference /*name*/, std::int32_t /*variability*/,
                      std::int32_t /*units*/, std::int64_t value) {
    return new_counter(thread, std::as_bytes(std::span{&value, 1}), sizeof value);
}

reference create_byte_array(java_thread& thread, reference /*perf*/, reference /*name*/, std::int32_t /*variability*/,
                            std::int32_t /*units*/, reference value, std::int32_t max_length) {
    if (!require_non_null(thread, value))
        return {};
    return new_counter(thread, elements<std::byte>(thread, value), std::max(max_length, 0) + std::size_t{1});
}

std::int64_t ticks(java_thread&) {
    return (steady_clock::now() - start_time).count();
}

std::int64_t ticks_per_second(java_thread&) {
    return steady_clock::duration{std::chrono::seconds{1}}.count();
}

void attach(java_thread& thread) {
    throw_new(thread, "java/lang/IllegalArgumentException", "jvmkit does not implement Perf.attach");
}

constexpr builtin builtins[] = {
    {"jdk/internal/perf/Perf", "registerNatives", "", do_nothing},
    {"jdk/internal/perf/Perf", "createLong", "", native<create_long>},
    {"jdk/internal/perf/Perf", "createByteArray", "", native<create_byte_array>},
    {"jdk/internal/perf/Perf", "highResCounter", "", native<ticks>},
    {"jdk/internal/perf/Perf", "highResFrequency", "", native<ticks_per_second>},
    {"jdk/internal/perf/Perf", "attach", "", native<attach>},
};

} // namespace

std::span<const builtin> perf_builtins() {
    return builtins;
}

} // namespace jvmkit::openjdk
