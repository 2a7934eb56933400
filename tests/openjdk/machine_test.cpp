#include <openjdk/machine.hpp>

#include <catch2/catch.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>

using namespace jvmkit::openjdk;

namespace {

namespace fs = std::filesystem;

/// The limits that a tree of these files gives, where `self` lists the process's groups.
container_limits limits_of(std::initializer_list<std::pair<const char*, const char*>> files) {
    const fs::path root = fs::temp_directory_path() / ("jvmkit-groups-" + std::to_string(getpid()));
    for (const auto& [name, text] : files) {
        fs::create_directories((root / name).parent_path());
        std::ofstream{root / name} << text;
    }
    const container_limits limits = read_container_limits(root / "self", root);
    fs::remove_all(root);
    return limits;
}

} // namespace

TEST_CASE("the tightest limit among a control group's ancestors applies") {
    const container_limits limits = limits_of({{"self", "0::/outer/inner\n"},
                                               {"outer/memory.max", "1000\n"},
                                               {"outer/inner/memory.max", "2000\n"},
                                               {"outer/cpu.max", "max 100000\n"},
                                               {"outer/inner/cpu.max", "150000 100000\n"}});
    CHECK(limits.memory == 1000);
    CHECK(limits.processors == 2);
}

TEST_CASE("a container of version 1 finds its group at the root of each hierarchy") {
    const container_limits limits = limits_of({{"self", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n0::/\n"},
                                               {"memory/memory.limit_in_bytes", "4096\n"},
                                               {"cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                                               {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
    CHECK(limits.memory == 4096);
    CHECK(limits.processors == 3);
}

TEST_CASE("a control group without limits sets none") {
    const container_limits limits = limits_of({{"self", "0::/\n"}, {"memory.max", "max\n"}});
    CHECK(limits.memory == 0);
    CHECK(limits.processors == 0);
}
