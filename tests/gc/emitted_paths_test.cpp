#include "test_heap.hpp"

#include <jvmkit/testing/emitting_heap.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

TEST_CASE("the default policies emit no more than they must", "[gc]") {
    emitting_heap vm{direct_generational};
    const emitted<word> offset = vm.at(mock_classes::node_left);
    vm.emit_node();
    CHECK(vm.out.take_record() == "load8 load8 branch slow ");
    const emitted<reference> node = vm.emit_node();
    CHECK(vm.out.take_record() == "load8 load8 branch store8 store8 ");
    vm.objects.initialize(vm.o, node, offset, node);
    CHECK(vm.out.take_record() == "store4 ");
    vm.objects.store(vm.o, node, offset, node);
    CHECK(vm.out.take_record() == "store4 store1 ");
    vm.objects.load_weak(vm.o, node, offset);
    CHECK(vm.out.take_record() == "load4 ");
    vm.objects.class_of(vm.o, node);
    CHECK(vm.out.take_record() == "constant4 ");
}

TEST_CASE("mark-sweep allocates arrays of every small size without a call", "[gc]") {
    JVMKIT_FOR_PAIRS(policies, &direct_mark_sweep, &handles_mark_sweep);
    emitting_heap vm{policies};
    const std::uint32_t length = GENERATE(0, 240, 241, 1000, 8176);
    const word size = layout::array_size(length, 0);
    const auto emit_array = [&] {
        const auto type = vm.o.constant(id_of(&vm.classes.bytes));
        return vm.objects.body(vm.value_of(vm.objects.new_array(vm.o, type, vm.at(size), vm.o.constant(length))));
    };
    const address first = emit_array();
    vm.out.take_record();
    const word cell_size = emit_array() - first;
    CHECK_THAT(vm.out.take_record(), !Catch::Contains("slow") && !Catch::Contains("leaf"));
    CHECK((cell_size >= size && cell_size <= size + size / 4));
}

} // namespace
} // namespace jvmkit::testing
