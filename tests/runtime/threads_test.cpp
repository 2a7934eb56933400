#include <fixtures/test_vm.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/thread_registry.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <catch2/catch.hpp>

#include <thread>

using namespace jvmkit;
using namespace jvmkit::testing;
using namespace std::chrono_literals;

namespace {

void pause_until(java_thread& thread, auto condition) {
    while (!condition()) {
        const safe_region blocked(thread);
        std::this_thread::sleep_for(100us);
    }
}

/// A plain `int` in the heap, and the monitor that guards it.
class shared_counter {
public:
    explicit shared_counter(test_vm& vm) : array_(vm.thread(), new_array(vm.thread(), value_type::int_, 1)) {}

    reference operator*() const { return *array_; }
    std::int32_t& value(java_thread& thread) const { return elements<std::int32_t>(thread, *array_)[0]; }

private:
    rooted array_;
};

} // namespace

TEST_CASE("a contended lock excludes other threads while its object moves", "[monitors]") {
    test_vm vm(GENERATE(from_range(configurations())));
    const shared_counter counter(vm);
    constexpr int threads = 6, turns = 5000;

    vm.run_threads(threads, [&](java_thread& thread, int number) {
        executing_ops o(thread);
        for (int turn = 0; turn < turns; ++turn) {
            enter_monitor(o, *counter, thread.vm->heap->body(*counter));
            const std::int32_t before = counter.value(thread);
            if (turn % 1000 == number)
                thread.vm->heap->collect(thread, "test");
            if (turn % 64 == 0)
                std::this_thread::yield();
            counter.value(thread) = before + 1;
            exit_monitor(o, *counter, thread.vm->heap->body(*counter));
            poll(thread);
        }
    });

    CHECK(counter.value(vm.thread()) == threads * turns);
    CHECK((status_of(vm.thread(), *counter) & layout::status::locked) == 0);
}

TEST_CASE("locks nest deeply, and may be released out of order", "[monitors]") {
    test_vm vm;
    java_thread& thread = vm.thread();
    const shared_counter first(vm), second(vm);
    constexpr int depth = 100;
    for (int i = 0; i < depth; ++i) {
        enter_monitor(thread, *first);
        enter_monitor(thread, *second);
    }
    vm.collect();

    for (const shared_counter* lock : {&first, &second}) {
        for (int i = 0; i < depth; ++i) {
            REQUIRE(holds_monitor(thread, **lock));
            exit_monitor(thread, **lock);
        }
        CHECK((status_of(thread, **lock) & layout::status::locked) == 0);
    }
    exit_monitor(thread, *first);
    CHECK(vm.take_error() == "java.lang.IllegalMonitorStateException: current thread is not owner");
}

TEST_CASE("a thread that detaches gives up its locks", "[monitors]") {
    test_vm vm;
    const shared_counter counter(vm);
    vm.run_threads(3, [&](java_thread& thread, int) {
        enter_monitor(thread, *counter);
        enter_monitor(thread, *counter);
        ++counter.value(thread);
    });
    CHECK(counter.value(vm.thread()) == 3);
}

TEST_CASE("waiting releases every level of a lock, and no notification is lost", "[monitors]") {
    test_vm vm(GENERATE(from_range(configurations())));
    const shared_counter counter(vm);
    // With two threads a single notification always reaches the right one.
    const int threads = GENERATE(2, 5);
    constexpr int rounds = 200;
    std::atomic<int> failures = 0;

    vm.run_threads(threads, [&](java_thread& thread, int number) {
        for (int round = 0; round < rounds; ++round) {
            const synchronized outer(thread, *counter), inner(thread, *counter);
            while (counter.value(thread) % threads != number)
                wait_on_monitor(thread, *counter, 0ms);
            if (++counter.value(thread) % 100 == 0)
                thread.vm->heap->collect(thread, "test");
            notify_monitor(thread, *counter, threads > 2);
        }
        failures += thread.failed();
    });

    CHECK(failures == 0);
    CHECK(counter.value(vm.thread()) == threads * rounds);
}

TEST_CASE("a timed wait lasts its time, and ends with the lock held", "[monitors]") {
    test_vm vm;
    const shared_counter counter(vm);
    const synchronized lock(vm.thread(), *counter);
    const deadline earliest = deadline_after(10ms);
    wait_on_monitor(vm.thread(), *counter, 10ms);

    CHECK(has_passed(earliest));
    CHECK(vm.take_error() == "");
    CHECK((status_of(vm.thread(), *counter) & layout::status::locked) != 0);
}

TEST_CASE("an interrupt ends a wait, a sleep and a park", "[threads]") {
    test_vm vm;
    const shared_counter counter(vm);
    enum blocking { waits, sleeps, parks };
    const blocking kind = GENERATE(waits, sleeps, parks);
    std::atomic<java_thread*> target = nullptr;
    std::atomic<bool> delivered = false;
    bool threw = false, flag_kept = false;

    vm.run_threads(2, [&](java_thread& thread, int number) {
        if (number == 0) {
            pause_until(thread, [&] { return target != nullptr; });
            sleep(thread, 2ms);
            vm.library().interrupt(*target);
            delivered = true;
            return;
        }
        const synchronized lock(thread, *counter);
        target = &thread;
        if (kind == waits)
            wait_on_monitor(thread, *counter, std::chrono::milliseconds::max());
        else if (kind == sleeps)
            sleep(thread, std::chrono::nanoseconds::max());
        else
            park(thread, {});
        pause_until(thread, [&] { return delivered.load(); });
        threw = is_pending(thread, "java/lang/InterruptedException");
        flag_kept = vm.library().is_interrupted(thread, true);
    });

    CHECK(threw == (kind != parks));
    CHECK(flag_kept == (kind == parks));
}

TEST_CASE("permits do not add up", "[threads]") {
    test_vm vm;
    unpark(vm.thread());
    unpark(vm.thread());
    park(vm.thread(), {});

    const deadline until = deadline_after(5ms);
    park(vm.thread(), until);
    CHECK(has_passed(until));
}

TEST_CASE("no thread runs while the world is stopped", "[safepoints]") {
    test_vm vm;
    constexpr int threads = 5, steps = 20000, pause_interval = 200;
    std::atomic<int> mid_step = 0, overlaps = 0;
    int pauses = 0;

    vm.run_threads(threads, [&](java_thread& thread, int number) {
        for (int step = 0; step < steps; ++step) {
            ++mid_step;
            relax_processor();
            --mid_step;
            if (step % pause_interval == number) {
                thread.vm->stop_the_world(thread, [&] {
                    std::this_thread::yield();
                    overlaps += mid_step;
                    ++pauses;
                });
            } else if (step % 2 == 0) {
                poll(thread);
            } else {
                const safe_region in_native(thread);
            }
        }
    });

    CHECK(overlaps == 0);
    CHECK(pauses == threads * steps / pause_interval);
}

TEST_CASE("a started thread is prepared first, keeps its object, and leaves", "[threads]") {
    test_vm vm(GENERATE(from_range(configurations())));
    const shared_counter counter(vm);
    const auto prepare = [&](java_thread&) {
        vm.collect();
        counter.value(vm.thread()) = 20;
    };
    REQUIRE(start_thread(vm.thread(), *counter, 0, prepare,
                         [](java_thread& child) { elements<std::int32_t>(child, child.object)[0] += 1; }));

    pause_until(vm.thread(), [&] {
        const auto pinned = vm.vm().threads->pin();
        return vm.vm().threads->all().size() == 1;
    });
    CHECK(counter.value(vm.thread()) == 21);
}

TEST_CASE("a stack too large for the system starts no thread", "[threads]") {
    test_vm vm;
    bool prepared = false;
    CHECK_FALSE(start_thread(vm.thread(), {}, SIZE_MAX, [&](java_thread&) { prepared = true; }, [](java_thread&) {}));
    CHECK_FALSE(prepared);
    CHECK(vm.vm().threads->all().size() == 1);
}
