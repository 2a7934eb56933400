// What each parameter changes. tests/policies runs the variants through the general suites.

#include "test_heap.hpp"

#include <jvmkit/testing.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

constexpr unsigned tenuring_age = 2;
const policy_pair fixed_and_swept{
    "direct, generational with a fixed nursery and a swept old space",
    create_heap<direct_pointers, basic_generational<fixed_nursery<megabyte, tenuring_age>, 128, mark_sweep_mature>>};
const policy_pair wide{"wide, generational", create_heap<wide_direct_pointers, generational>};

TEST_CASE("a fixed nursery collects each time that it has been filled", "[gc]") {
    const word asked = GENERATE(word{0}, megabyte / 2);
    test_heap vm{fixed_and_swept, {.nursery_size = asked}};
    for (word bytes = 0; bytes < 20 * megabyte + megabyte / 4; bytes += mock_classes::node_size)
        vm.new_node(0);
    CHECK(vm.objects.usage().collections == (asked == 0 ? 20 : 40));
}

TEST_CASE("an object moves until it is of age, and never in a swept old space", "[gc]") {
    test_heap vm{fixed_and_swept};
    rooted neighbour{vm.thread, vm.new_node(0)};
    const rooted node{vm.thread, vm.new_node(1)};
    for (unsigned age = 0; age <= tenuring_age; ++age) {
        const reference before = *node;
        vm.churn();
        CHECK(*node != before);
    }
    const reference tenured = *node;
    const reference freed = *neighbour;
    neighbour.set({});
    vm.churn();
    vm.collect();
    CHECK(*node == tenured);

    neighbour.set(vm.new_node(2));
    vm.collect();
    CHECK(*neighbour == freed);
}

TEMPLATE_TEST_CASE_SIG("a store dirties one card of the chosen size", "[gc]", ((word Size), Size), 64, 512, 4096) {
    address_space memory;
    const region covered = memory.reserve(megabyte);
    basic_card_table<Size> cards{memory, covered};
    cards.mark(covered.begin + 3 * Size + 8);
    std::vector<std::pair<word, word>> runs;
    cards.sweep(covered, [&](region run) { runs.emplace_back(run.begin - covered.begin, run.size()); });
    CHECK(runs == decltype(runs){{3 * Size, Size}});
}

TEST_CASE("wide references hold more than narrow ones reach", "[gc]") {
    constexpr word gigabyte = 1024 * megabyte;
    test_heap vm{wide, {.maximum_size = 40 * gigabyte}};
    constexpr word count = 18;
    const rooted table{vm.thread, vm.new_array(vm.classes.objects, count)};
    for (word i = 0; i < count; ++i) {
        const reference array = vm.new_array(vm.classes.bytes, 2 * gigabyte - 1); // Untouched, and so free.
        REQUIRE(array);
        vm.field<word>(array, layout::elements_offset) = i;
        vm.store(*table, vm.element(i), array);
    }
    vm.collect();
    CHECK(vm.objects.reference_shift() == 3);
    CHECK(vm.objects.usage().used > narrow_reach);
    for (word i = 0; i < count; ++i)
        CHECK(vm.field<word>(vm.load(*table, vm.element(i)), layout::elements_offset) == i);
}

TEST_CASE("under handles a move changes no reference", "[gc]") {
    test_heap vm{handles_generational};
    const rooted node{vm.thread, vm.new_node(1)};
    const reference before = *node;
    for (const bool full : {false, true}) {
        const address body = vm.objects.body(before);
        full ? vm.collect() : vm.churn();
        CHECK(vm.objects.body(before) != body);
        CHECK(*node == before);
    }
}

} // namespace
} // namespace jvmkit::testing
