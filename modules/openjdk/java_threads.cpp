#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/futex.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/threads.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/library.hpp>
#include <openjdk/thread_fields.hpp>

#include <fmt/core.h>

#include <pthread.h>

#include <cstdio>

namespace jvmkit::openjdk {
namespace {

/// Not null exactly while the thread is alive.
const known_field<java_thread*> thread_pointer{"java/lang/Thread", "eetop"};
const known_field<std::int64_t> thread_stack_size{"java/lang/Thread", "stackSize"};
const known_field<bool> thread_interrupted{"java/lang/Thread", "interrupted"};
const known_method named_thread{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
const known_method unnamed_thread{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
const known_method thread_run{"java/lang/Thread", "run", "()V"};
const known_method thread_exit{"java/lang/Thread", "exit", "()V"};
const known_method dispatch_uncaught{"java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};
const known_method root_group{"java/lang/ThreadGroup", "<init>", "()V"};
const known_method child_group{"java/lang/ThreadGroup", "<init>",
                               "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
const known_method group_add{"java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V"};

constexpr std::int32_t normal_priority = 5;

constexpr std::int32_t status_of(thread_activity activity) {
    using namespace status_bit;
    switch (activity) {
    case thread_activity::running: break;
    case thread_activity::blocked: return alive | blocked;
    case thread_activity::waiting: return alive | waiting | in_object_wait | indefinitely;
    case thread_activity::waiting_timed: return alive | waiting | in_object_wait | with_timeout;
    case thread_activity::parked: return alive | waiting | parked | indefinitely;
    case thread_activity::parked_timed: return alive | waiting | parked | with_timeout;
    case thread_activity::sleeping: return alive | waiting | sleeping | with_timeout;
    }
    return alive | runnable;
}

reference* system_group = nullptr;
reference* main_group = nullptr;

/// The live threads that are not daemons; a futex.
std::atomic<std::uint32_t> user_thread_count = 0;

/// Marks `subject` as alive; `thread` is the current one.
void bring_to_life(java_thread& thread, java_thread& subject) {
    if (!thread_is_daemon.get(thread, subject.object))
        ++user_thread_count;
    thread_status.atomic(thread, subject.object) = status_of(thread_activity::running);
    thread_pointer.atomic(thread, subject.object) = &subject;
}

void mark_terminated(java_thread& thread, reference object) {
    thread_status.atomic(thread, object) = status_bit::terminated;
    thread_pointer.atomic(thread, object) = nullptr;
    if (!thread_is_daemon.get(thread, object)) {
        --user_thread_count;
        futex_wake_all(&user_thread_count);
    }
}

/// A `Thread` takes its settings from the current one, which here is itself.
bool construct_own_object(java_thread& thread, std::string_view name, const rooted& group, bool daemon) {
    thread.object = thread_class.allocate(thread);
    if (!thread.object)
        return false;
    thread_priority.set(thread, thread.object, normal_priority);
    const reference name_string = name.empty() ? reference{} : new_string(thread, name);
    (name.empty() ? unnamed_thread : named_thread).call(thread, thread.object, group, name_string);
    if (thread.failed())
        return false;
    thread_is_daemon.set(thread, thread.object, daemon);
    bring_to_life(thread, thread);
    return true;
}

void launch(java_thread& parent, const rooted& object, void (*body)(java_thread&)) {
    const std::int64_t stack_size = thread_stack_size.get(parent, *object);
    const auto prepare = [&](java_thread& child) { bring_to_life(parent, child); };
    const auto run = [body](java_thread& thread) {
        jni::env_of(thread);
        reserve_crash_stack();
        publish_thread_name(thread, thread_name.get(thread, thread.object));
        body(thread);
        retire_thread(thread);
    };
    if (start_thread(parent, *object, static_cast<std::size_t>(std::max<std::int64_t>(stack_size, 0)), prepare, run))
        return;
    if (thread_of(parent, *object) != nullptr)
        mark_terminated(parent, *object);
    throw_new(parent, "java/lang/OutOfMemoryError",
              "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void report_uncaught_exception(java_thread& thread) {
    const reference exception = take_exception(thread);
    dispatch_uncaught.call(thread, thread.object, exception);
    if (const reference second = take_exception(thread)) {
        const std::string message = fmt::format(
            "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
            external_name(class_of(thread, second)), string_text(thread, thread_name.get(thread, thread.object)));
        std::fputs(modified_utf8::to_utf8(message).c_str(), stderr);
    }
}

} // namespace

bool adopt_main_thread(java_thread& thread) {
    system_group = thread.vm->global_roots.acquire(root_group.construct(thread));
    const reference name = thread.failed() ? reference{} : new_string(thread, "main");
    const rooted group{thread, child_group.construct(thread, reference{}, *system_group, name)};
    main_group = thread.vm->global_roots.acquire(*group);
    // System.initPhase1 adds this thread to its group.
    return group && construct_own_object(thread, "main", group, false);
}

bool adopt_thread(java_thread& thread, std::string_view name, reference group, bool daemon) {
    reserve_crash_stack();
    const rooted chosen{thread, group ? group : *main_group};
    if (!construct_own_object(thread, name, chosen, daemon))
        return false;
    group_add.call(thread, chosen, thread.object);
    if (thread.failed())
        mark_terminated(thread, thread.object);
    return !thread.failed();
}

void start_java_thread(java_thread& parent, reference thread_object) {
    launch(parent, rooted{parent, thread_object}, [](java_thread& thread) { thread_run.call(thread, thread.object); });
}

bool start_service_thread(java_thread& parent, std::string_view name, void (*body)(java_thread&)) {
    const reference name_string = new_string(parent, name);
    const rooted object{parent, named_thread.construct(parent, *system_group, name_string)};
    if (object)
        thread_is_daemon.set(parent, *object, true);
    group_add.call(parent, *system_group, object);
    if (!parent.failed())
        launch(parent, object, body);
    return !parent.failed();
}

void retire_thread(java_thread& thread) {
    if (thread.failed())
        report_uncaught_exception(thread);
    thread_exit.call(thread, thread.object);
    take_exception(thread); // There is no one left to tell.

    const synchronized lock{thread, thread.object};
    mark_terminated(thread, thread.object);
    notify_monitor(thread, thread.object, true);
}

void await_other_threads(java_thread& thread) {
    const std::uint32_t own = thread_is_daemon.get(thread, thread.object) ? 0 : 1;
    const safe_region blocking{thread};
    for (std::uint32_t count = user_thread_count; count > own; count = user_thread_count)
        futex_wait(&user_thread_count, count);
}

java_thread* thread_of(java_thread& thread, reference thread_object) {
    return thread_pointer.atomic(thread, thread_object);
}

std::vector<java_thread*> live_threads(java_thread& thread) {
    std::vector<java_thread*> live;
    thread.vm->for_each_thread([&](java_thread& other) {
        if (other.object && thread_of(thread, other.object) != nullptr)
            live.push_back(&other);
    });
    return live;
}

void publish_thread_name(java_thread& thread, reference name) {
    constexpr std::size_t longest = 15; // Linux's limit.
    pthread_setname_np(pthread_self(), modified_utf8::to_utf8(string_text(thread, name)).substr(0, longest).c_str());
}

bool library::is_interrupted(java_thread& thread, bool clear) {
    if (!thread.object)
        return false;
    const std::atomic_ref flag = thread_interrupted.atomic(thread, thread.object);
    return flag && (!clear || flag.exchange(false));
}

void library::set_activity(java_thread& thread, thread_activity activity) {
    if (activity != thread_activity::running) {
        thread_context& counts = *thread.context;
        (activity == thread_activity::blocked ? counts.times_blocked : counts.times_waited)
            .fetch_add(1, std::memory_order_relaxed);
    }
    // A thread may still block after its end, on its way out.
    if (thread.object && thread_of(thread, thread.object) != nullptr)
        thread_status.atomic(thread, thread.object).store(status_of(activity), std::memory_order_release);
}

} // namespace jvmkit::openjdk
