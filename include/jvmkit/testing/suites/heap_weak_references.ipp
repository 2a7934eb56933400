#include <jvmkit/testing/suites/heap_test.hpp>

namespace jvmkit::testing {
namespace {

constexpr weak_holder_layout fields = mock_classes::weak;

JVMKIT_HEAP_TEST("a weak or phantom reference is cleared and queued once its referent is unreachable") {
    const auto collect = GENERATE(&test_mutator::collect, &test_mutator::churn);
    test_heap vm{policies};
    java_class& type = GENERATE(true, false) ? vm.classes.weak_reference : vm.classes.phantom_reference;
    rooted referent{vm.thread, vm.new_node(7)};
    const rooted holder{vm.thread, vm.new_holder(type, referent)};

    SECTION("not before") {
        for (int round = 0; round < 3; ++round)
            (vm.*collect)();
        CHECK(vm.referent_of(*holder) == *referent);
        CHECK(vm.take_pending().empty());
    }
    SECTION("and only once") {
        referent.set({});
        (vm.*collect)();
        CHECK(!vm.referent_of(*holder));
        CHECK(vm.take_pending() == std::vector{*holder});
        (vm.*collect)();
        CHECK(vm.take_pending().empty());
    }
}

JVMKIT_HEAP_TEST("an unreachable reference is not queued") {
    test_heap vm{policies};
    vm.new_holder(vm.classes.weak_reference, rooted{vm.thread, vm.new_node(7)});
    vm.collect();
    CHECK(vm.take_pending().empty());
}

JVMKIT_HEAP_TEST("a finalizable object comes back once, after weak references and before phantom ones") {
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
    CHECK_THAT(vm.take_pending(), Catch::UnorderedEquals(std::vector{*weak, *finalizer, *child_finalizer}));
    CHECK(!vm.referent_of(*weak));
    CHECK(vm.load(*finalizer, fields.next) == *finalizer);

    (vm.*collect)();
    CHECK(vm.take_pending().empty());
    const reference revived = vm.referent_of(*finalizer);
    CHECK(vm.number_of(vm.load(revived, mock_classes::node_left)) == 8);
    CHECK(vm.referent_of(*phantom) == revived);
    CHECK(vm.host.weak_roots[0] == revived);

    vm.store(*finalizer, fields.referent, {});
    vm.collect();
    CHECK(vm.take_pending() == std::vector{*phantom});
    CHECK(!vm.host.weak_roots[0]);
}

JVMKIT_HEAP_TEST("a soft reference lasts until it has long been idle") {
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

JVMKIT_HEAP_TEST("soft references give way before memory runs out") {
    test_heap vm{policies};
    const reference made =
        vm.new_holder(vm.classes.soft_reference, rooted{vm.thread, vm.new_array(vm.classes.bytes, 20 * megabyte)});
    const rooted soft{vm.thread, made};

    CHECK(vm.new_array(vm.classes.bytes, 20 * megabyte));
    CHECK(!vm.referent_of(*soft));
}

} // namespace
} // namespace jvmkit::testing
