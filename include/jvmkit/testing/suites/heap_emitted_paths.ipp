#include <jvmkit/testing/emitting_heap.hpp>
#include <jvmkit/testing/suites/heap_test.hpp>

namespace jvmkit::testing {
namespace {

JVMKIT_HEAP_TEST("emitted fast paths build what the collector then keeps") {
    emitting_heap vm{policies, {.nursery_size = megabyte / 8, .verify = true}};
    auto& o = vm.o;
    constexpr std::uint32_t length = 100;
    const rooted table{vm.thread,
                       vm.value_of(vm.objects.new_array(o, o.constant(id_of(&vm.classes.objects)),
                                                        vm.at(layout::array_size(length, vm.objects.reference_shift())),
                                                        o.constant(length)))};
    vm.collect();

    constexpr word count = 20'000;
    for (word i = 0; i < count; ++i) {
        const emitted<reference> node = vm.emit_node();
        const emitted<reference> array = o.constant(*table);
        const emitted<word> offset = vm.at(vm.element(i % length));
        const emitted<reference> previous = vm.objects.load(o, array, offset);
        o.store<word>(vm.objects.body(o, node) + mock_classes::node_number, i);
        vm.objects.initialize(o, node, vm.at(mock_classes::node_left), previous);
        if (i % 3 == 0)
            vm.objects.store(o, array, offset, node);
        else if (i % 3 == 1)
            REQUIRE(vm.objects.exchange(o, array, offset, node).id == previous.id);
        else
            REQUIRE(vm.objects.compare_exchange(o, array, offset, previous, node).id == previous.id);
    }
    vm.churn();

    word found = 0;
    for (word list = 0; list < length; ++list) {
        word expected = count - length + list;
        for (reference node = vm.load(*table, vm.element(list)); node; node = vm.load(node, mock_classes::node_left))
            found += vm.number_of(node) == std::exchange(expected, expected - length);
    }
    CHECK(found == count);
    CHECK(vm.field<std::uint32_t>(*table, layout::length_offset) == length);
    CHECK(vm.out.bits_of(vm.objects.class_of(o, o.constant(*table)).id) == id_of(&vm.classes.objects));
}

JVMKIT_HEAP_TEST("stress counts emitted allocations too") {
    emitting_heap vm{policies, {.stress_interval = 5}};
    for (int i = 0; i < 50; ++i)
        vm.emit_node();
    CHECK(vm.objects.usage().collections == 10);
}

} // namespace
} // namespace jvmkit::testing
