#include "test_heap.hpp"

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

using Catch::Contains;

std::string corruption_of(test_heap& vm) {
    return vm.made.find_corruption().value_or("none");
}

TEST_CASE("the verifier names a store that had no barrier", "[gc]") {
    JVMKIT_FOR_GENERATIONAL_PAIRS(policies);
    test_heap vm{policies};
    const rooted old{vm.thread, vm.new_node(1)};
    vm.collect();
    const reference young = vm.new_node(2);

    vm.field<narrow_reference>(*old, mock_classes::node_right) = narrow(young);
    CHECK_THAT(corruption_of(vm), Contains("offset 24 of the Node") && Contains("a write barrier is missing"));
    vm.store(*old, mock_classes::node_right, young);
    CHECK(corruption_of(vm) == "none");
}

TEST_CASE("the verifier names a reference that was kept unrooted across a collection", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    const rooted holder{vm.thread, vm.new_node(1)};
    const reference stale = vm.new_node(2);
    vm.collect();

    SECTION("in a field") {
        vm.store(*holder, mock_classes::node_left, stale);
        CHECK_THAT(corruption_of(vm), Contains("offset 16 of the Node"));
    }
    SECTION("in a root") {
        vm.host.roots = {stale};
        CHECK_THAT(corruption_of(vm), Contains("a root at"));
    }
}

TEST_CASE("the verifier survives a root that is no reference at all", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    const address interior = vm.objects.body(vm.new_node(0x1000)) + mock_classes::node_number;
    for (const word bits : {word{3}, word{64}, ~word{7}, reinterpret_cast<word>(interior)}) {
        vm.host.roots = {reference{bits}};
        CHECK_THAT(corruption_of(vm), Contains("a root at"));
    }
}

} // namespace
} // namespace jvmkit::testing
