#include <jvmkit/testing/suites/heap_test.hpp>

namespace jvmkit::testing {
namespace {

/// Prepends arrays to a list until the heap is full, and gives their total size.
word fill(test_heap& vm, rooted& list, std::uint32_t length) {
    word total = 0;
    const word size = layout::array_size(length, vm.objects.reference_shift());
    for (; const reference cell = vm.new_array(vm.classes.objects, length); total += size) {
        vm.store(cell, vm.element(0), *list);
        list.set(cell);
    }
    return total;
}

JVMKIT_HEAP_TEST("a heap fills to its maximum, throws, and recovers") {
    const std::uint32_t length = GENERATE(4, 1020, 100'000);
    constexpr word maximum = 12 * megabyte;
    test_heap vm{policies, {.maximum_size = maximum}};
    rooted list{vm.thread};

    for (int round = 1; round <= 2; ++round) {
        const word total = fill(vm, list, length);
        CHECK(vm.host.out_of_memory_errors == round);
        CHECK(total > maximum / 100 * 95);
        CHECK(vm.objects.usage().used <= maximum);
        CHECK(vm.made.find_corruption() == std::nullopt);
        list.set({});
    }
}

JVMKIT_HEAP_TEST("a nearly full heap goes on collecting garbage") {
    test_heap vm{policies, {.maximum_size = 16 * megabyte}};
    const rooted ballast{vm.thread, vm.new_array(vm.classes.bytes, 16 * megabyte - megabyte / 4)};
    REQUIRE(ballast);
    for (int i = 0; i < 200'000; ++i)
        vm.new_node(i);
    CHECK(vm.host.out_of_memory_errors == 0);
}

JVMKIT_HEAP_TEST("an array larger than the heap is refused") {
    test_heap vm{policies};
    CHECK(!vm.new_array(vm.classes.objects, 0x7fffffff));
    CHECK(vm.host.out_of_memory_errors == 1);
    CHECK(vm.new_node(1));
}

JVMKIT_HEAP_TEST("stress collects at every Nth allocation") {
    test_heap vm{policies, {.stress_interval = 10}};
    for (int i = 0; i < 205; ++i)
        vm.new_node(i);
    CHECK(vm.objects.usage().collections == 20);
}

} // namespace
} // namespace jvmkit::testing
