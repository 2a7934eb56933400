#include <openjdk/machine.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace jvmkit::openjdk {
namespace {

/// False if the file is absent, or says "max" where there is no limit.
bool read_limit(const char* path, const char* format, auto*... numbers) {
    std::FILE* const file = std::fopen(path, "re");
    if (file == nullptr)
        return false;
    const int matched = std::fscanf(file, format, numbers...);
    std::fclose(file);
    return matched == sizeof...(numbers);
}

} // namespace

std::size_t available_memory() {
    const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    std::size_t limit = 0;
    return read_limit("/sys/fs/cgroup/memory.max", "%zu", &limit) ? std::min(limit, physical) : physical;
}

int available_processors() {
    cpu_set_t allowed;
    const long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    static const long by_quota = [] {
        long quota = 0, period = 0;
        return read_limit("/sys/fs/cgroup/cpu.max", "%ld %ld", &quota, &period) ? (quota + period - 1) / period : 0;
    }();
    return static_cast<int>(by_quota > 0 ? std::min(count, by_quota) : count);
}

} // namespace jvmkit::openjdk
