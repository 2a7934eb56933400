#include "test_heap.hpp"

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

constexpr weak_holder_layout fields = mock_classes::weak;

TEST_CASE("an old reference keeps a young referent until a full collection", "[gc]") {
    JVMKIT_FOR_GENERATIONAL_PAIRS(policies);
    test_heap vm{policies};
    const rooted weak{vm.thread, vm.new_instance(vm.classes.weak_reference)};
    vm.collect();
    const reference referent = vm.new_node(7);
    vm.store(*weak, fields.referent, referent);

    vm.churn();
    CHECK(vm.number_of(vm.referent_of(*weak)) == 7);
    vm.collect();
    CHECK(!vm.referent_of(*weak));
}

TEST_CASE("a long pending list stays whole while only part of it is tenured", "[gc]") {
    JVMKIT_FOR_GENERATIONAL_PAIRS(policies);
    test_heap vm{policies, {.nursery_size = megabyte, .verify = true}};
    constexpr std::uint32_t count = 15'000; // More than the survivor space takes.
    const rooted holders{vm.thread, vm.new_array(vm.classes.objects, count)};
    for (std::uint32_t i = 0; i < count; ++i) {
        const reference holder = vm.new_holder(vm.classes.weak_reference, rooted{vm.thread, vm.new_node(i)});
        vm.store(*holders, vm.element(i), holder);
    }
    vm.churn();
    vm.churn();
    CHECK(vm.take_pending().size() == count);
}

} // namespace
} // namespace jvmkit::testing
