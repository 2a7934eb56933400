#pragma once

#include <jvmkit/model/roots.hpp>

#include <boost/intrusive/list.hpp>

#include <array>
#include <atomic>
#include <mutex>

namespace jvmkit {

/// A thread's place in the `monitor_table`. It lives on that thread's stack, and its bucket's mutex guards it.
struct monitor_waiter : boost::intrusive::list_base_hook<> {
    enum class states : std::uint8_t {
        waiting,  ///< For a notification.
        entering, ///< For the lock.
        free,     ///< In no queue.
    };

    monitor_waiter(java_thread& owner, reference monitor) : thread(owner), object(owner, monitor) {}

    java_thread& thread;
    rooted object;
    states state = states::free;
    /// Others were queued behind it when it was woken, so it must mark the lock as contended again.
    bool has_followers = false;
};

/// The threads that are blocked on monitors, hashed by the object's identity.
class monitor_table {
public:
    using queue = boost::intrusive::list<monitor_waiter, boost::intrusive::constant_time_size<false>>;

    struct bucket {
        /// Taken in the managed state only, and never held across a safepoint.
        std::mutex mutex;
        queue entering;
        queue waiting;
        /// The length of `waiting`. A monitor's owner may read it without the mutex, since only owners start to wait.
        std::atomic<std::uint32_t> waiting_count = 0;
    };

    bucket& bucket_for(std::uint32_t identity_hash) { return buckets_[identity_hash % buckets_.size()]; }

private:
    std::array<bucket, 256> buckets_;
};

} // namespace jvmkit
