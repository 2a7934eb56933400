#pragma once

#include <cstddef>
#include <string>

// What the process may use: the machine, or less in a container.

namespace jvmkit::openjdk {

/// The tightest limits of a process's control groups, of either version, and of their ancestors. Zero is no limit.
struct container_limits {
    std::size_t memory = 0;
    int processors = 0;
};

/// `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
container_limits read_container_limits(const std::string& membership, const std::string& mount);

struct memory_sizes {
    std::size_t physical;
    std::size_t permitted = physical;
};

memory_sizes available_memory();
int available_processors(bool obey_container);

} // namespace jvmkit::openjdk
