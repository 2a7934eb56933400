#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>
#include <openjdk/lock_graph.hpp>
#include <openjdk/thread_dump.hpp>
#include <openjdk/thread_fields.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

std::string describe_state(std::int32_t status) {
    const auto has = [&](std::int32_t bit) { return (status & bit) != 0; };
    if (!has(status_bit::waiting))
        return has(status_bit::blocked) ? "BLOCKED (on object monitor)" : "RUNNABLE";
    return fmt::format("{}WAITING ({})", has(status_bit::with_timeout) ? "TIMED_" : "",
                       has(status_bit::sleeping) ? "sleeping"
                       : has(status_bit::parked) ? "parking"
                                                 : "on object monitor");
}

class thread_dump {
public:
    explicit thread_dump(java_thread& current) : current_(current), locks_(current) {}

    void print() const {
        put("Full thread dump jvmkit 64-Bit VM:\n\n");
        for (java_thread* subject : locks_.threads())
            print_thread(*subject);
        const auto deadlocks = locks_.deadlocks(false);
        for (const std::vector<java_thread*>& cycle : deadlocks)
            print_deadlock(cycle);
        if (!deadlocks.empty())
            put(fmt::format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s"));
    }

private:
    /// A dump is written even if nobody reads it, so errors are ignored.
    static void put(std::string_view text) { std::fputs(modified_utf8::to_utf8(text).c_str(), stdout); }

    std::string name_of(const java_thread& subject) const {
        return '"' + string_text(current_, thread_name.get(current_, subject.object)) + '"';
    }

    std::string describe(reference lock) const {
        return fmt::format("<{:#018x}> (a {})", slot::of(lock).bits, external_name(class_of(current_, lock)));
    }

    void print_thread(java_thread& subject) const {
        const reference object = subject.object;
        put(fmt::format("{} #{}{} prio={}\n   java.lang.Thread.State: {}\n", name_of(subject),
                        thread_id.get(current_, object), thread_is_daemon.get(current_, object) ? " daemon" : "",
                        thread_priority.get(current_, object), describe_state(thread_status.get(current_, object))));
        std::size_t printed = 0;
        walk_stack(subject, [&](const stack_frame& frame) {
            if (frame.running->hidden)
                return true;
            print_frame(stdout, frame);
            if (printed == 0)
                print_awaited(locks_.awaited_by(subject));
            return ++printed != jdk().options.max_trace_depth;
        });
        for (const reference monitor : lock_graph::monitors_of(subject))
            put(fmt::format("\t- locked {}\n", describe(monitor)));
        put("\n");
    }

    void print_awaited(const awaited_lock& awaited) const {
        constexpr std::string_view by_kind[] = {"", "waiting to lock", "waiting on", "parking to wait for "};
        if (awaited.object)
            put(fmt::format("\t- {} {}\n", by_kind[static_cast<int>(awaited.kind)], describe(awaited.object)));
    }

    void print_deadlock(std::span<java_thread* const> cycle) const {
        put("Found one Java-level deadlock:\n=============================\n");
        for (java_thread* subject : cycle) {
            const awaited_lock awaited = locks_.awaited_by(*subject);
            const bool is_monitor = awaited.kind == awaited_lock::kinds::monitor;
            put(fmt::format("{}:\n  waiting {} {},\n  which is held by {}\n\n", name_of(*subject),
                            is_monitor ? "to lock monitor" : "for ownable synchronizer", describe(awaited.object),
                            name_of(*awaited.owner)));
        }
    }

    java_thread& current_;
    lock_graph locks_;
};

} // namespace

void print_thread_dump(java_thread& thread) {
    thread.vm->stop_the_world(thread, [&] { thread_dump{thread}.print(); });
    std::fflush(stdout);
}

} // namespace jvmkit::openjdk
