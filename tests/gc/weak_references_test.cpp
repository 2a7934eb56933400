#include "test_heap.hpp"

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

constexpr weak_holder_layout fields = mock_classes::weak;

/// Empties the pending list, as the reference handler does.
std::vector<reference> take_pending(test_heap& vm) {
    std::vector<reference> pending;
    for (reference next = std::exchange(vm.host.pending_references, {}); next;) {
        pending.push_back(next);
        next = vm.objects.exchange(vm.thread, next, fields.discovered, {});
    }
    return pending;
}

TEST_CASE("a weak or phantom reference is cleared and queued once its referent is unreachable", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    const auto collect = GENERATE(&test_mutator::collect, &test_mutator::churn);
    test_heap vm{policies};
    java_class& type = GENERATE(true, false) ? vm.classes.weak_reference : vm.classes.phantom_reference;
    rooted referent{vm.thread, vm.new_node(7)};
    const rooted holder{vm.thread, vm.new_holder(type, referent)};

    SECTION("not before") {
        for (int round = 0; round < 3; ++round)
            (vm.*collect)();
        CHECK(vm.referent_of(*holder) == *referent);
        CHECK(take_pending(vm).empty());
    }
    SECTION("and only once") {
        referent.set({});
        (vm.*collect)();
        CHECK(!vm.referent_of(*holder));
        CHECK(take_pending(vm) == std::vector{*holder});
        (vm.*collect)();
        CHECK(take_pending(vm).empty());
    }
}

TEST_CASE("an unreachable reference is not queued", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    vm.new_holder(vm.classes.weak_reference, rooted{vm.thread, vm.new_node(7)});
    vm.collect();
    CHECK(take_pending(vm).empty());
}

TEST_CASE("a finalizable object comes back once, after weak references and before phantom ones", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    const auto collect = GENERATE(&test_mutator::collect, &test_mutator::churn);
    test_heap vm{policies};
    rooted child{vm.thread, vm.new_node(8)};
    rooted object{vm.thread, vm.new_node(7)};
    vm.store(*object, mock_classes::node_left, *child);
    const rooted weak{vm.thread, vm.new_holder(vm.classes.weak_reference, object)};
    const rooted finalizer{vm.thread, vm.new_holder(vm.classes.final_reference, object)};
    const rooted child_finalizer{vm.thread, vm.new_holder(vm.classes.final_reference, child)};
    const rooted phantom{vm.thread, vm.new_holder(vm.classes.phantom_reference, object)};
    vm.host.weak_roots = {*object};
    object.set({});
    child.set({});

    (vm.*collect)();
    CHECK_THAT(take_pending(vm), Catch::UnorderedEquals(std::vector{*weak, *finalizer, *child_finalizer}));
    CHECK(!vm.referent_of(*weak));
    CHECK(vm.load(*finalizer, fields.next) == *finalizer);

    (vm.*collect)();
    CHECK(take_pending(vm).empty());
    const reference revived = vm.referent_of(*finalizer);
    CHECK(vm.number_of(vm.load(revived, mock_classes::node_left)) == 8);
    CHECK(vm.referent_of(*phantom) == revived);
    CHECK(vm.host.weak_roots[0] == revived);

    vm.store(*finalizer, fields.referent, {});
    vm.collect();
    CHECK(take_pending(vm) == std::vector{*phantom});
    CHECK(!vm.host.weak_roots[0]);
}

TEST_CASE("a soft reference lasts until it has long been idle", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    const reference made = vm.new_holder(vm.classes.soft_reference, rooted{vm.thread, vm.new_node(7)});
    const rooted soft{vm.thread, made};

    vm.host.soft_clock = 10'000; // There are some 30 free megabytes.
    vm.collect();
    CHECK(vm.number_of(vm.referent_of(*soft)) == 7);
    vm.host.soft_clock = 40'000;
    vm.collect();
    CHECK(!vm.referent_of(*soft));
}

TEST_CASE("soft references give way before memory runs out", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    test_heap vm{policies};
    const reference made =
        vm.new_holder(vm.classes.soft_reference, rooted{vm.thread, vm.new_array(vm.classes.bytes, 20 * megabyte)});
    const rooted soft{vm.thread, made};

    CHECK(vm.new_array(vm.classes.bytes, 20 * megabyte));
    CHECK(!vm.referent_of(*soft));
}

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
    CHECK(take_pending(vm).size() == count);
}

} // namespace
} // namespace jvmkit::testing
