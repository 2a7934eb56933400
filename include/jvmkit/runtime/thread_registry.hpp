#pragma once

#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/support/function_ref.hpp>

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace jvmkit {

/// A VM's threads, and the means to stop them.
class thread_registry {
public:
    /// Takes in a safe thread, and sets up its mutator. `caller` is null if the calling thread is not in the VM yet.
    void add(java_thread* caller, java_thread& thread);
    /// The reverse. `caller`, which may be `thread` itself, is managed.
    void remove(java_thread& caller, java_thread& thread);

    /// Keeps threads from coming and going. Its holder must not reach a safepoint.
    [[nodiscard]] std::shared_lock<std::shared_mutex> pin() { return std::shared_lock(membership_); }
    /// Needs the threads pinned or the world stopped.
    const std::vector<java_thread*>& all() const { return threads_; }

    // These need the threads pinned too.
    /// How many threads there have ever been.
    std::uint64_t admitted() const { return admitted_; }
    /// The most that there have been at once.
    std::size_t peak() const { return peak_; }
    void reset_peak() { peak_ = threads_.size(); }

    void stop_the_world(java_thread& caller, function_ref<void()> work);
    /// The thread that has stopped the world.
    java_thread& stopper() const { return *stopper_.load(std::memory_order_relaxed); }
    /// Blocks a safe thread for as long as it is asked to stop.
    void await_restart(java_thread& thread);

private:
    std::unique_lock<std::mutex> exclude_pauses(java_thread* caller);

    std::mutex pause_;             ///< Held for a whole pause, and to change `threads_`.
    std::shared_mutex membership_; ///< Also held to change `threads_`.
    std::vector<java_thread*> threads_;
    std::uint64_t admitted_ = 0;
    std::atomic<std::size_t> peak_ = 0;
    std::atomic<java_thread*> stopper_ = nullptr;
    std::atomic<std::uint32_t> restarts_ = 0; ///< What stopped threads block on.
};

} // namespace jvmkit
