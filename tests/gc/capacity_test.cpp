#include "test_heap.hpp"

#include <jvmkit/gc/spaces/large_object_space.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

TEST_CASE("a heap beyond the reach of references is refused with the reason", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    mock_host host;
    const auto made = policies.create({.maximum_size = GENERATE(narrow_reach - 4 * megabyte, 2 * narrow_reach)}, host);
    REQUIRE(!made);
    CHECK_THAT(made.error().message, Catch::StartsWith("cannot make the heap: "));
}

TEST_CASE("short-lived large arrays come zeroed, and do not pile up", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies, {.maximum_size = 128 * megabyte}};
    word peak = 0;
    for (std::uint32_t i = 0; i < 200; ++i) {
        const std::uint32_t length = 200'000 + i % 7 * 150'000;
        const std::span bytes{vm.objects.body(vm.new_array(vm.classes.bytes, length)) + layout::elements_offset,
                              length};
        REQUIRE((bytes.front() | bytes[length / 2] | bytes.back()) == std::byte{0});
        std::ranges::fill(bytes, std::byte{1});
        peak = std::max(peak, vm.objects.usage().used);
    }
    CHECK(peak < 10 * megabyte);
}

TEST_CASE("a large array stays where it is", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    const rooted array{vm.thread, vm.new_array(vm.classes.bytes, megabyte)};
    const address body = vm.objects.body(*array);
    vm.churn();
    vm.collect();
    CHECK(vm.objects.body(*array) == body);
}

TEST_CASE("a large array goes to the old space when the large space has no range for it", "[gc]") {
    const heap_options options{.maximum_size = 24'000 * megabyte, .verify = true};
    if (mock_host host; !direct_generational.create(options, host)) {
        WARN("skipped: the low addresses are taken, as they are under AddressSanitizer");
        return;
    }
    test_heap vm{direct_generational, options};
    const rooted filler{vm.thread, vm.new_array(vm.classes.bytes, large_object_space::range_size(options) - page_size)};
    vm.collect();
    const rooted young{vm.thread, vm.new_node(7)};
    const rooted array{vm.thread, vm.new_array(vm.classes.objects, 100'000)};
    REQUIRE(vm.objects.body(*array) < vm.objects.body(*young));

    vm.field<narrow_reference>(*array, vm.element(99'999)) = narrow(*young); // As `initialize` does.
    vm.churn();
    CHECK(vm.load(*array, vm.element(99'999)) == *young);
}

TEST_CASE("a dense prefix stays in place around its gaps, and follows what moves", "[gc]") {
    JVMKIT_FOR_GENERATIONAL_PAIRS(policies);
    test_heap vm{policies, {}};
    constexpr word count = 10'000;
    vm.host.roots.resize(count);
    for (word i = 0; i < count; ++i)
        vm.host.roots[i] = vm.new_node(i);
    vm.collect();
    const address place = vm.objects.body(vm.host.roots[101]);
    vm.store(vm.host.roots[101], mock_classes::node_left, vm.host.roots[count - 1]);
    std::fill(&vm.host.roots[60], &vm.host.roots[101], reference{});
    std::fill(&vm.host.roots[5'000], &vm.host.roots[9'000], reference{});

    vm.collect();
    CHECK(vm.objects.usage().used < 6'010 * mock_classes::node_size);
    const reference young = vm.new_node(count);
    vm.store(vm.host.roots[101], mock_classes::node_right, young); // Its card starts in the gap.
    vm.churn();

    CHECK(vm.objects.body(vm.host.roots[101]) == place);
    CHECK(vm.load(vm.host.roots[101], mock_classes::node_left) == vm.host.roots[count - 1]);
    CHECK(vm.number_of(vm.load(vm.host.roots[101], mock_classes::node_right)) == count);
    CHECK(vm.made.find_corruption() == std::nullopt);
}

} // namespace
} // namespace jvmkit::testing
