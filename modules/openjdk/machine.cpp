#include <openjdk/machine.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace jvmkit::openjdk {
namespace {

/// Leaves the numbers as they are if the file is absent, or says "max" where there is no limit.
void read_numbers(const std::string& path, long& first, long* second = nullptr) {
    if (std::FILE* const file = std::fopen(path.c_str(), "re")) {
        if (std::fscanf(file, "%ld", &first) == 1 && second != nullptr && std::fscanf(file, "%ld", second) != 1)
            first = 0;
        std::fclose(file);
    }
}

template <class Number>
void tighten(Number& limit, long found) {
    if (found > 0 && (limit == 0 || static_cast<Number>(found) < limit))
        limit = static_cast<Number>(found);
}

/// Version 2 has one hierarchy, which lists no controllers.
void read_group(container_limits& limits, const std::string& folder, const std::string& controllers) {
    long memory = 0, quota = 0, period = 0;
    if (controllers.empty()) {
        read_numbers(folder + "/memory.max", memory);
        read_numbers(folder + "/cpu.max", quota, &period);
    } else if (controllers == "memory") {
        read_numbers(folder + "/memory.limit_in_bytes", memory);
    } else if (controllers == "cpu" || controllers == "cpu,cpuacct") {
        read_numbers(folder + "/cpu.cfs_quota_us", quota);
        if (quota > 0)
            read_numbers(folder + "/cpu.cfs_period_us", period);
    }
    tighten(limits.memory, memory);
    if (period > 0)
        tighten(limits.processors, (quota + period - 1) / period);
}

const container_limits& own_limits() {
    static const container_limits limits = read_container_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    return limits;
}

} // namespace

container_limits read_container_limits(const std::string& membership, const std::string& mount) {
    container_limits limits;
    std::FILE* const file = std::fopen(membership.c_str(), "re");
    if (file == nullptr)
        return limits;
    for (char text[4096]; std::fscanf(file, "%*d:%4095[^\n]", text) == 1;) {
        const std::string_view line = text;
        const std::string controllers{line.substr(0, line.find(':'))};
        // A container may see only its own group, mounted as the root, which is where this ends.
        for (std::string_view group = line.substr(line.find(':') + 1); group.starts_with('/');) {
            group.remove_suffix(group.size() > 1 && group.ends_with('/') ? 1 : 0);
            read_group(limits, (mount + '/').append(controllers).append(group), controllers);
            group = group.size() > 1 ? group.substr(0, group.rfind('/') + 1) : "";
        }
    }
    std::fclose(file);
    return limits;
}

memory_sizes available_memory() {
    memory_sizes sizes{static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
    tighten(sizes.permitted, static_cast<long>(own_limits().memory));
    return sizes;
}

int available_processors(bool obey_container) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
    tighten(count, obey_container ? own_limits().processors : 0);
    return count;
}

} // namespace jvmkit::openjdk
