#include <jvmkit/runtime/thread_registry.hpp>

#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <algorithm>

namespace jvmkit {

namespace {

/// A running thread polls within a microsecond or so; one that does not is probably waiting for this processor.
void await_safe(java_thread& thread) {
    constexpr int patience = 100;
    for (int i = 0; i < patience && thread.state.load() != thread_state::safe; ++i)
        relax_processor();
    constexpr std::chrono::milliseconds longest_wait{1}; // `leave_managed` may miss the request.
    while (thread.state.load() != thread_state::safe)
        futex_wait(&thread.state, static_cast<std::uint32_t>(thread_state::managed), deadline_after(longest_wait));
}

} // namespace

std::unique_lock<std::mutex> thread_registry::exclude_pauses(java_thread* caller) {
    if (caller == nullptr)
        return std::unique_lock(pause_);
    std::unique_lock lock(pause_, std::try_to_lock);
    if (!lock) {
        const safe_region blocked(*caller);
        lock.lock();
    }
    return lock;
}

void thread_registry::add(java_thread* caller, java_thread& thread) {
    const auto no_pause = exclude_pauses(caller);
    thread.vm->heap->attach(thread);

    const std::lock_guard lock(membership_);
    thread.context->hash_state = ++admitted_ << 40U;
    thread.context->registry_index = threads_.size();
    threads_.push_back(&thread);
    peak_ = std::max(peak(), threads_.size());
}

void thread_registry::remove(java_thread& caller, java_thread& thread) {
    const auto no_pause = exclude_pauses(&caller);
    thread.vm->heap->detach(thread);

    const std::lock_guard lock(membership_);
    const std::size_t index = thread.context->registry_index;
    threads_[index] = threads_.back();
    threads_[index]->context->registry_index = index;
    threads_.pop_back();
}

void thread_registry::stop_the_world(java_thread& caller, function_ref<void()> work) {
    if (stopper_.load(std::memory_order_relaxed) == &caller)
        return work();

    const auto pause = exclude_pauses(&caller);
    const auto for_others = [&](auto&& action) {
        for (java_thread* thread : threads_)
            if (thread != &caller)
                action(*thread);
    };
    for_others([](java_thread& thread) { thread.stack_guard.store(java_thread::poll_request); });
    for_others(await_safe);

    stopper_.store(&caller, std::memory_order_relaxed);
    work();
    stopper_.store(nullptr, std::memory_order_relaxed);

    for_others([](java_thread& thread) { thread.stack_guard.store(thread.native_stack_limit); });
    restarts_.fetch_add(1);
    futex_wake_all(&restarts_);
}

void thread_registry::await_restart(java_thread& thread) {
    for (;;) {
        const std::uint32_t seen = restarts_.load();
        if (thread.stack_guard.load() != java_thread::poll_request)
            return;
        futex_wait(&restarts_, seen);
    }
}

} // namespace jvmkit
