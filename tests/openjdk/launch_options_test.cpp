#include <openjdk/launch_options.hpp>

#include <catch2/catch.hpp>

using namespace jvmkit::openjdk;

namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20, gigabyte = std::size_t{1} << 30;

launch_options parsed(const std::vector<std::string>& options, std::size_t memory = 4 * gigabyte) {
    auto outcome = parse_options(options, {memory});
    REQUIRE(outcome);
    return std::move(*outcome);
}

std::string complaint(const std::vector<std::string>& options) {
    const auto outcome = parse_options(options, {4 * gigabyte});
    REQUIRE_FALSE(outcome);
    return outcome.error().message;
}

} // namespace

TEST_CASE("the default heap is a quarter of memory, up to a cap") {
    CHECK(parsed({}).vm.heap.maximum_size == gigabyte);
    CHECK(parsed({}, 512 * gigabyte).vm.heap.maximum_size == 8 * gigabyte);
    CHECK(parsed({"-Xms2g"}).vm.heap.maximum_size == 2 * gigabyte);
}

TEST_CASE("the heap follows a container's memory, and the percentages") {
    const memory_sizes container{64 * gigabyte, 2 * gigabyte};
    const auto heap = [&](const std::vector<std::string>& options) {
        return parse_options(options, container)->vm.heap;
    };
    CHECK(heap({}).maximum_size == 512 * megabyte);
    CHECK(heap({"-XX:MaxRAMPercentage=75.0"}).maximum_size == 1536 * megabyte);
    CHECK(heap({"-XX:InitialRAMPercentage=12.5"}).initial_size == 256 * megabyte);
    CHECK(heap({"-XX:MaxRAM=200m"}).maximum_size == 100 * megabyte);
    CHECK(heap({"-XX:-UseContainerSupport", "-XX:MaxRAMPercentage=25"}).maximum_size == 16 * gigabyte);
}

TEST_CASE("HotSpot's tuning flags are accepted, and only as it spells them") {
    CHECK(parsed({"-XX:+UseG1GC", "-XX:G1HeapRegionSize=8m", "-XX:TieredStopAtLevel=1", "-Xlog:gc*:file=gc.log"})
              .arguments.size() == 4);
    CHECK(complaint({"-XX:G1HeapRegionSiz=8m"}) == "Unrecognized VM option 'G1HeapRegionSiz=8m'");
    CHECK(complaint({"-XX:+TieredCompiling"}) == "Unrecognized VM option 'TieredCompiling'");
    CHECK(complaint({"-XX:+"}) == "Unrecognized VM option ''");
    CHECK(complaint({"-XX:UseG1GC"}) == "Missing +/- setting for VM option 'UseG1GC'");
    CHECK(complaint({"-XX:+NewRatio"}) == "Unexpected +/- setting for VM option 'NewRatio'");
    CHECK(complaint({"-Xshare:of"}) == "Unrecognized option: -Xshare:of");
}

TEST_CASE("the last size wins, in any unit") {
    CHECK(parsed({"-Xmx1G", "-Xmx98304k"}).vm.heap.maximum_size == 96 * megabyte);
    CHECK(parsed({"-Xmx0x40m"}).vm.heap.maximum_size == 64 * megabyte);
    CHECK(parsed({"-Xss2M"}).vm.stack_size == 2 * megabyte);
}

TEST_CASE("a bad option is named") {
    const std::string size = GENERATE("-Xmx", "-Xmx12q", "-Xmx-1m", "-Xmx1mb", "-Xmx99999999999t");
    CHECK(complaint({size}) == "Invalid maximum heap size: " + size);
    CHECK(complaint({"-eax"}) == "Unrecognized option: -eax");
    CHECK(complaint({"-XX:+Nonsense"}) == "Unrecognized VM option 'Nonsense'");
    CHECK(complaint({"-XX:GCStress=often"}) == "Improperly specified VM option 'GCStress=often'");
    CHECK_THAT(complaint({"-Xms2g", "-Xmx1g"}), Catch::StartsWith("Initial heap size"));
}

TEST_CASE("repeated module options become numbered properties") {
    const std::vector<launch_options::pair> expected{
        {"jdk.module.addopens.0", "a/p=b"}, {"jdk.module.path", "mods"}, {"jdk.module.addopens.1", "a/q=b"}};
    CHECK(parsed({"--add-opens=a/p=b", "--module-path=mods", "--add-opens=a/q=b"}).properties == expected);
}

TEST_CASE("the most specific assertion rule wins") {
    const assertion_options assertions = parsed({"-ea:a.b.C", "-da:a.b...", "-ea:a...", "-ea:..."}).assertions;
    CHECK(assertions.enabled_in("a.b.C", false));
    CHECK_FALSE(assertions.enabled_in("a.b.c.D", false));
    CHECK(assertions.enabled_in("a.x.D", false));
    CHECK(assertions.enabled_in("Main", false));
    CHECK_FALSE(assertions.enabled_in("ab.D", false));
    CHECK_FALSE(parsed({"-ea"}).assertions.enabled_in("java.util.List", true));
}

TEST_CASE("options in a variable split at white space outside quotes") {
    const auto split = split_options(" -Da='x \"y'\t\"-Db=1 2\"\r\n-ea", "VARIABLE");
    REQUIRE(split);
    CHECK(*split == std::vector<std::string>{"-Da=x \"y", "-Db=1 2", "-ea"});
    CHECK(split_options("-Da='x", "VARIABLE").error().message == "Unmatched quote in VARIABLE");
}
