#include <jvmkit/gc/spaces/free_ranges.hpp>

#include <catch2/catch.hpp>

#include <array>

namespace jvmkit {
namespace {

TEST_CASE("free ranges give the best fit, and coalesce", "[gc]") {
    std::array<std::byte, 100> memory{};
    const auto at = [&](word offset) { return memory.data() + offset; };
    free_ranges ranges;
    ranges.add({at(0), at(30)});
    ranges.add({at(40), at(50)});
    ranges.add({at(60), at(80)});

    CHECK(ranges.take(31).size() == 0);
    const region best = ranges.take(20);
    CHECK(best.begin == at(60));
    ranges.add(best);
    ranges.add({at(30), at(40)});
    ranges.add({at(50), at(60)});
    CHECK(ranges.take(80).begin == at(0));
}

} // namespace
} // namespace jvmkit
