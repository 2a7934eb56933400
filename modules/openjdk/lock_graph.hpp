#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <span>
#include <vector>

namespace jvmkit::openjdk {

/// What keeps a thread from running.
struct awaited_lock {
    enum class kinds : std::uint8_t { nothing, monitor, notification, permit };

    kinds kind = kinds::nothing;
    reference object{};
    java_thread* owner = nullptr;
};

/// Which threads hold which locks, and wait for which. It is valid while the world stays stopped.
class lock_graph {
public:
    explicit lock_graph(java_thread& current);

    std::span<java_thread* const> threads() const { return threads_; }
    awaited_lock awaited_by(java_thread& subject) const;

    /// Newest first.
    static std::vector<reference> monitors_of(java_thread& subject);
    /// Only those that some thread is parked on: nothing leads to the others but a search of the heap.
    std::vector<reference> synchronizers_of(java_thread& subject) const;

    /// Cycles of threads, in which each waits for a lock of the next.
    std::vector<std::vector<java_thread*>> deadlocks(bool monitors_only) const;

private:
    java_thread* synchronizer_owner(reference blocker) const;

    java_thread& current_;
    std::vector<java_thread*> threads_;
    boost::unordered_flat_map<word, java_thread*> monitor_owners_;
    boost::unordered_flat_map<java_thread*, std::vector<reference>> synchronizers_;
};

} // namespace jvmkit::openjdk
