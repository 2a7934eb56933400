#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/threads.hpp>
#include <jvmkit/testing/suites/vm_test.hpp>

#include <thread>

namespace jvmkit::testing {
namespace {

// This is all that a JNI critical section does: its thread stays managed, and reaches no safepoint.
JVMKIT_VM_TEST("an array is pinned while its thread stays managed") {
    test_vm vm = subject.start({.heap = {.verify = true}, .compiler = {}});
    const rooted array(vm.thread(), new_array(vm.thread(), value_type::int_, GENERATE(4, 100'000)));
    heap& objects = *vm.vm().heap;
    const std::uint64_t before = objects.usage().collections;
    std::atomic<bool> pinned = false;
    bool stayed_put = false, collection_waited = false;

    vm.run_threads(2, [&](java_thread& thread, int number) {
        if (number == 0) {
            while (!pinned)
                poll(thread);
            return objects.collect(thread, "test");
        }
        const std::span<std::int32_t> contents = elements<std::int32_t>(thread, *array);
        pinned = true;
        while (!thread.poll_requested())
            std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        contents.back() = 42;
        stayed_put = elements<std::int32_t>(thread, *array).data() == contents.data();
        collection_waited = objects.usage().collections == before;
    });
    CHECK(stayed_put);
    CHECK(collection_waited);
    CHECK(objects.usage().collections == before + 1);
    CHECK(elements<std::int32_t>(vm.thread(), *array).back() == 42);
}

} // namespace
} // namespace jvmkit::testing
