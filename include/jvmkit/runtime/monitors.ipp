// While threads are queued to enter a monitor, either its `contended` bit is set, or one that was woken with
// `has_followers` is on its way to set it again. Unlocking clears the bit, so an owner that keeps retaking a lock wakes
// one thread, not one for each turn.

#include <jvmkit/runtime/monitors.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitor_table.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <algorithm>

namespace jvmkit {

namespace {

using layout::status::contended;
using layout::status::locked;
using bucket = monitor_table::bucket;
using states = monitor_waiter::states;
using status_word = std::atomic_ref<std::uint32_t>;

/// A waiter that shows in thread dumps.
struct announced_waiter : monitor_waiter {
    announced_waiter(java_thread& owner, reference monitor) : monitor_waiter(owner, monitor) {
        thread.context->awaited_monitor = &object;
    }
    ~announced_waiter() { thread.context->awaited_monitor = nullptr; }
};

bucket& bucket_of(java_thread& thread, reference object) {
    return thread.vm->monitors->bucket_for(static_cast<std::uint32_t>(identity_hash(thread, object)));
}

auto find_waiter(monitor_table::queue& queue, const monitor_table::queue::iterator& from, reference object) {
    return std::find_if(from, queue.end(), [&](const monitor_waiter& waiter) { return *waiter.object == object; });
}

/// The newest record of the object, or null.
lock_record* find_record(java_thread& thread, reference object) {
    for (lock_record* record = thread.locks_top; record != thread.locks_begin;)
        if ((--record)->object == object)
            return record;
    return nullptr;
}

void push_record(java_thread& thread, reference object, bool reentered) {
    if (thread.locks_top == thread.locks_end)
        grow_lock_records(thread);
    *thread.locks_top++ = {object, reentered};
}

bool check_owner(java_thread& thread, reference object) {
    if (holds_monitor(thread, object))
        return true;
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return false;
}

/// Most locks are held for less time than it takes to block and be woken. Looking seldom leaves the owner its cache
/// line, and lets it get through several turns.
bool lock_soon(status_word status, std::uint32_t bits) {
    constexpr int longest_delay = 64;
    for (int delay = 1; delay <= longest_delay; delay *= 2) {
        std::uint32_t seen = status.load(std::memory_order_relaxed);
        if ((seen & locked) == 0 && status.compare_exchange_strong(seen, seen | bits))
            return true;
        for (int i = 0; i < delay; ++i)
            relax_processor();
    }
    return false;
}

void queue_to_enter(bucket& home, monitor_waiter& waiter) {
    waiter.state = states::entering;
    home.entering.push_back(waiter);
}

/// Takes the lock if it is free, and else queues for it.
bool lock_or_queue(bucket& home, monitor_waiter& waiter) {
    const std::lock_guard lock(home.mutex);
    const status_word status = status_of(waiter.thread, *waiter.object);
    if ((status.fetch_or(locked | contended) & locked) == 0)
        return true;
    queue_to_enter(home, waiter);
    return false;
}

/// Blocks until an unlocking thread has taken the waiter off the queue.
void await_turn(bucket& home, monitor_waiter& waiter) {
    for (std::unique_lock lock(home.mutex); waiter.state != states::free; lock.lock()) {
        lock.unlock();
        const safe_region blocked(waiter.thread);
        waiter.thread.context->wakeup.wait();
    }
}

/// Sets the `locked` bit, however long that takes.
void lock_object(monitor_waiter& waiter) {
    java_thread& thread = waiter.thread;
    while (!lock_soon(status_of(thread, *waiter.object), waiter.has_followers ? locked | contended : locked)) {
        bucket& home = bucket_of(thread, *waiter.object);
        if (lock_or_queue(home, waiter))
            return;
        const activity_scope blocked(thread, thread_activity::blocked);
        await_turn(home, waiter);
    }
}

void unlock_and_wake(java_thread& thread, reference object) {
    bucket& home = bucket_of(thread, object);
    std::unique_lock lock(home.mutex);
    status_of(thread, object).fetch_and(~(locked | contended));
    const auto first = find_waiter(home.entering, home.entering.begin(), object);
    if (first == home.entering.end())
        return;

    monitor_waiter& next = *first;
    next.has_followers = find_waiter(home.entering, home.entering.erase(first), object) != home.entering.end();
    next.state = states::free;
    const void* sleeper = next.thread.context->wakeup.raise_quietly();
    lock.unlock();
    if (sleeper != nullptr)
        futex_wake_all(sleeper);
}

void unlock_object(java_thread& thread, reference object) {
    const status_word status = status_of(thread, object);
    std::uint32_t seen = status.load(std::memory_order_relaxed);
    while ((seen & contended) == 0)
        if (status.compare_exchange_weak(seen, seen & ~locked))
            return;
    unlock_and_wake(thread, object);
}

/// Removes a record that no newer one of the same object depends on.
void pop_record(java_thread& thread, lock_record* record) {
    if (record->reentered == 0)
        unlock_object(thread, record->object);
    thread.locks_top = std::copy(record + 1, thread.locks_top, record);
}

void start_waiting(bucket& home, monitor_waiter& waiter) {
    const std::lock_guard lock(home.mutex);
    waiter.state = states::waiting;
    home.waiting.push_back(waiter);
    home.waiting_count.fetch_add(1, std::memory_order_relaxed);
}

void stop_waiting(bucket& home, monitor_waiter& waiter) {
    waiter.state = states::free;
    home.waiting.erase(home.waiting.iterator_to(waiter));
    home.waiting_count.fetch_sub(1, std::memory_order_relaxed);
}

/// False if an interrupt or the deadline came first.
bool await_notification(bucket& home, monitor_waiter& waiter, deadline until) {
    java_thread& thread = waiter.thread;
    for (;;) {
        {
            const safe_region blocked(thread);
            thread.context->wakeup.wait(until);
        }
        const std::lock_guard lock(home.mutex);
        if (waiter.state != states::waiting)
            return true;
        if (thread.vm->library.is_interrupted(thread, false) || has_passed(until)) {
            stop_waiting(home, waiter);
            return false;
        }
    }
}

/// Gives up the lock until the wait is over. The lock records stay as they are, and with them the depth of recursion.
bool wait_unlocked(java_thread& thread, reference object, deadline until) {
    const activity_scope waiting(thread, until ? thread_activity::waiting_timed : thread_activity::waiting);
    bucket& home = bucket_of(thread, object);
    announced_waiter waiter(thread, object);
    start_waiting(home, waiter);
    unlock_object(thread, object);

    const bool notified = await_notification(home, waiter, until);
    await_turn(home, waiter);
    lock_object(waiter);
    return notified;
}

deadline deadline_of_wait(std::chrono::milliseconds timeout) {
    constexpr auto longest = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::nanoseconds::max());
    return timeout.count() == 0 ? std::nullopt : deadline_after(std::min(timeout, longest));
}

} // namespace

void grow_lock_records(java_thread& thread) {
    std::vector<lock_record>& storage = thread.context->lock_storage;
    const std::ptrdiff_t used = thread.locks_top - thread.locks_begin;
    storage.resize(std::max<std::size_t>(16, 2 * storage.size()));
    thread.locks_begin = storage.data() + 1;
    thread.locks_top = thread.locks_begin + used;
    thread.locks_end = storage.data() + storage.size();
}

void enter_monitor(java_thread& thread, reference object) {
    if (holds_monitor(thread, object))
        return push_record(thread, object, true);
    announced_waiter waiter(thread, object);
    lock_object(waiter);
    push_record(thread, *waiter.object, false);
}

void exit_monitor(java_thread& thread, reference object) {
    if (check_owner(thread, object))
        pop_record(thread, find_record(thread, object));
}

void exit_all_monitors(java_thread& thread) {
    while (thread.locks_top != thread.locks_begin)
        pop_record(thread, thread.locks_top - 1);
}

bool holds_monitor(java_thread& thread, reference object) {
    // The bit spares a thread that holds many locks a search through them for each new one.
    return thread.locks_top[-1].object == object ||
           ((status_of(thread, object).load(std::memory_order_relaxed) & locked) != 0 &&
            find_record(thread, object) != nullptr);
}

void wait_on_monitor(java_thread& thread, reference object, std::chrono::milliseconds timeout) {
    if (timeout.count() < 0)
        return throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    if (!check_owner(thread, object))
        return;

    // A thread that was notified returns normally even if it was also interrupted, or the notification would be lost.
    class_library& library = thread.vm->library;
    const bool notified =
        !library.is_interrupted(thread, false) && wait_unlocked(thread, object, deadline_of_wait(timeout));
    if (!notified && library.is_interrupted(thread, true))
        throw_new(thread, "java/lang/InterruptedException");
}

void notify_monitor(java_thread& thread, reference object, bool all) {
    if (!check_owner(thread, object))
        return;
    const status_word status = status_of(thread, object);
    const std::uint32_t hash = status.load(std::memory_order_relaxed) >> layout::status::hash_shift;
    bucket& home = thread.vm->monitors->bucket_for(hash);
    if (hash == 0 || home.waiting_count.load(std::memory_order_relaxed) == 0)
        return;

    // A notified thread could only block on the lock, so it changes queues in its sleep.
    const std::lock_guard lock(home.mutex);
    for (auto next = home.waiting.begin(); (next = find_waiter(home.waiting, next, object)) != home.waiting.end();) {
        monitor_waiter& waiter = *next++;
        stop_waiting(home, waiter);
        queue_to_enter(home, waiter);
        status.fetch_or(contended);
        thread.vm->library.set_activity(waiter.thread, thread_activity::blocked);
        if (!all)
            break;
    }
}

} // namespace jvmkit
