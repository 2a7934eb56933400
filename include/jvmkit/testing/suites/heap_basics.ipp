// One kind of root or store at a time, so that a failure says which. These run first, before any test that a fault
// could crash.

#include <jvmkit/testing/emitting_heap.hpp>
#include <jvmkit/testing/suites/heap_test.hpp>

namespace jvmkit::testing {
namespace {

/// Gives `check` the heap after a minor collection, a full one, and a minor one again.
void collect_repeatedly(test_heap& vm, function_ref<void()> check) {
    for (const bool full : {false, true, false}) {
        INFO("the collection was " << (full ? "asked for" : "due to allocation"));
        full ? vm.collect() : vm.churn();
        check();
    }
}

JVMKIT_HEAP_TEST("each root keeps its object") {
    test_heap vm{policies};
    const std::size_t count = GENERATE(1, 100);
    INFO("the host gives a run of " << count << " roots, and nothing else refers to their objects");
    vm.host.roots.resize(count);
    for (std::size_t i = 0; i < count; ++i)
        vm.host.roots[i] = vm.new_node(i + 1);
    collect_repeatedly(vm, [&] {
        for (std::size_t root = 0; root < count; ++root) {
            CAPTURE(root);
            REQUIRE(vm.host.roots[root]);
            REQUIRE(vm.number_of(vm.host.roots[root]) == root + 1);
        }
    });
}

struct store_kind {
    const char* description;
    void (*run)(emitting_heap& vm, reference holder, word offset, const rooted& source);
};

reference first_of(test_heap& vm, const rooted& array) {
    return vm.load(*array, vm.element(0));
}

// Each stores the first element of `source`.
constexpr store_kind store_kinds[] = {
    {"a store (before_store, after_store)",
     [](emitting_heap& vm, reference holder, word offset, const rooted& source) {
         vm.store(holder, offset, first_of(vm, source));
     }},
    {"a compiled store (before_store, after_store)",
     [](emitting_heap& vm, reference holder, word offset, const rooted& source) {
         vm.objects.store(vm.o, vm.o.constant(holder), vm.at(offset), vm.o.constant(first_of(vm, source)));
     }},
    {"an exchange (before_exchange, after_exchange)",
     [](emitting_heap& vm, reference holder, word offset, const rooted& source) {
         vm.objects.exchange(vm.thread, holder, offset, first_of(vm, source));
     }},
    {"a compare-and-swap (before_exchange, after_exchange)",
     [](emitting_heap& vm, reference holder, word offset, const rooted& source) {
         vm.objects.compare_exchange(vm.thread, holder, offset, vm.load(holder, offset), first_of(vm, source));
     }},
    {"an array copy (before_copy, after_copy)",
     [](emitting_heap& vm, reference holder, word offset, const rooted& source) {
         vm.objects.copy(vm.thread, *source, vm.element(0), holder, offset, 1);
     }},
};

JVMKIT_HEAP_TEST("each kind of store lets an old object keep a new one") {
    const std::uint32_t length = GENERATE(4, 100'000);
    emitting_heap vm{policies};
    const rooted old{vm.thread, vm.new_array(vm.classes.objects, length)};
    const word offset = vm.element(length - 1);
    vm.collect();

    for (word number = 1; const store_kind& kind : store_kinds) {
        INFO("an old array of " << length << " got the only reference to a new object by " << kind.description);
        {
            const rooted source{vm.thread, vm.new_array(vm.classes.objects, 1)};
            const reference node = vm.new_node(++number);
            vm.store(*source, vm.element(0), node);
            kind.run(vm, *old, offset, source);
        }
        collect_repeatedly(vm, [&] { REQUIRE(vm.number_of(vm.load(*old, offset)) == number); });
    }
}

JVMKIT_HEAP_TEST("memory comes zeroed, even when it is used again") {
    test_heap vm{policies};
    const std::uint32_t length = GENERATE(8, 1000, 300'000);
    CAPTURE(length);
    for (int round = 0; round < 40; ++round) {
        const std::span bytes{vm.objects.body(vm.new_array(vm.classes.bytes, length)) + layout::elements_offset,
                              length};
        REQUIRE(std::ranges::count(bytes, std::byte{0}) == length);
        std::ranges::fill(bytes, std::byte{1});
        if (round % 10 == 0)
            vm.collect();
    }
}

} // namespace
} // namespace jvmkit::testing
