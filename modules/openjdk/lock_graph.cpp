#include <jvmkit/runtime/thread_context.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/lock_graph.hpp>
#include <openjdk/thread_fields.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

using kinds = awaited_lock::kinds;

constexpr std::string_view synchronizer_name = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
const known_class synchronizer_class{synchronizer_name};
const known_field<reference> exclusive_owner{synchronizer_name, "exclusiveOwnerThread"};
const known_field<reference> park_blocker{"java/lang/Thread", "parkBlocker"};

word key_of(reference object) {
    return slot::of(object).bits;
}

} // namespace

lock_graph::lock_graph(java_thread& current) : current_(current), threads_(live_threads(current)) {
    for (java_thread* subject : threads_) {
        for (const reference monitor : monitors_of(*subject))
            monitor_owners_.emplace(key_of(monitor), subject);
        const awaited_lock awaited = awaited_by(*subject);
        if (awaited.kind != kinds::permit || awaited.owner == nullptr)
            continue;
        if (std::vector<reference>& held = synchronizers_[awaited.owner]; std::ranges::count(held, awaited.object) == 0)
            held.push_back(awaited.object);
    }
}

awaited_lock lock_graph::awaited_by(java_thread& subject) const {
    const std::int32_t status = thread_status.get(current_, subject.object);
    if (const rooted* monitor = subject.context->awaited_monitor) {
        const auto owner = monitor_owners_.find(key_of(**monitor));
        return {(status & status_bit::in_object_wait) != 0 ? kinds::notification : kinds::monitor, **monitor,
                owner != monitor_owners_.end() ? owner->second : nullptr};
    }
    const reference blocker = park_blocker.get(current_, subject.object);
    if (!blocker || (status & status_bit::parked) == 0)
        return {};
    return {kinds::permit, blocker, synchronizer_owner(blocker)};
}

java_thread* lock_graph::synchronizer_owner(reference blocker) const {
    const bool is_ownable = synchronizer_class.is_instance(current_, blocker);
    const reference owner = is_ownable ? exclusive_owner.get(current_, blocker) : reference{};
    return owner ? thread_of(current_, owner) : nullptr;
}

std::vector<reference> lock_graph::monitors_of(java_thread& subject) {
    const rooted* const released = subject.context->awaited_monitor;
    std::vector<reference> held;
    for (const lock_record* record = subject.locks_top; record-- != subject.locks_begin;) {
        if (record->reentered == 0 && (released == nullptr || record->object != **released))
            held.push_back(record->object);
    }
    return held;
}

std::vector<reference> lock_graph::synchronizers_of(java_thread& subject) const {
    const auto found = synchronizers_.find(&subject);
    return found != synchronizers_.end() ? found->second : std::vector<reference>{};
}

std::vector<std::vector<java_thread*>> lock_graph::deadlocks(bool monitors_only) const {
    const auto blocker_of = [&](java_thread* subject) {
        const awaited_lock awaited = awaited_by(*subject);
        const bool counts = awaited.kind == kinds::monitor || (awaited.kind == kinds::permit && !monitors_only);
        return counts ? awaited.owner : nullptr;
    };

    // A thread waits for one other at most, so a walk ends nowhere, on an earlier walk, or on itself.
    std::vector<std::vector<java_thread*>> cycles;
    boost::unordered_flat_map<java_thread*, java_thread*> reached_from;
    for (java_thread* start : threads_) {
        std::vector<java_thread*> path;
        java_thread* next = start;
        for (; next != nullptr && reached_from.emplace(next, start).second; next = blocker_of(next))
            path.push_back(next);
        if (next != nullptr && reached_from[next] == start)
            cycles.emplace_back(std::ranges::find(path, next), path.end());
    }
    return cycles;
}

} // namespace jvmkit::openjdk
