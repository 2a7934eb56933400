#pragma once

#include <jvmkit/concepts/collector.hpp>

namespace jvmkit {

/// Keeps a heap's record of its collections, and prints it under `-verbose:gc`.
class collection_log {
public:
    explicit collection_log(const heap_options& options) : maximum_(options.maximum_size), verbose_(options.verbose) {}

    void begin(word used);
    void end(collection_effort made, std::string_view cause, word used, word committed);

    std::uint64_t count() const { return count_.load(std::memory_order_relaxed); }
    std::chrono::nanoseconds paused() const { return paused_.load(std::memory_order_relaxed); }

    /// As in java, an unused soft reference lasts a second for each megabyte that the last collection left free.
    std::int64_t soft_lifetime(collection_effort effort) const;

private:
    using clock = std::chrono::steady_clock;

    word maximum_;
    bool verbose_;
    clock::time_point created_ = clock::now();
    clock::time_point began_;
    word used_before_ = 0;
    word used_after_ = 0;
    std::atomic<std::uint64_t> count_ = 0;
    std::atomic<std::chrono::nanoseconds> paused_{};
};

} // namespace jvmkit
