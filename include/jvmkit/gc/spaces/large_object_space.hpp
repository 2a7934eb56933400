#pragma once

#include <jvmkit/concepts/collector.hpp>
#include <jvmkit/gc/spaces/free_ranges.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace jvmkit {

/// Gives each object pages of its own, and never moves it. Freed pages stay resident until the next collection, since
/// a program that drops a large array often wants another, and clearing pages is cheaper than faulting them in.
class large_object_space {
public:
    /// The collector's notes on an object, which precede its body.
    struct header {
        word footprint;
        bool marked = false;
        bool young = true; ///< For a generational collector to use, as is the age.
        std::uint8_t age = 0;
    };

    /// How many addresses to give the space. They outnumber its bytes, as room for fragmentation.
    static word range_size(const heap_options& options, word reach = narrow_reach);
    /// The same for a collector that has nowhere else to put a large object: never fewer than the heap has bytes.
    static word sole_range_size(const heap_options& options, word reach) {
        return std::max(range_size(options, reach), align_up(options.maximum_size, huge_page_size));
    }
    /// The memory that an object of `size` bytes takes.
    static word footprint(word size) { return align_up(body_offset + size, page_size); }

    large_object_space(region range, const heap_options& options);

    /// Zeroed memory, or null if no free range is large enough. Thread-safe.
    address allocate(word size);

    static header& header_of(address body) { return *reinterpret_cast<header*>(body - body_offset); }
    static region pages_of(address body) {
        return {body - body_offset, body - body_offset + header_of(body).footprint};
    }
    /// Marks an object, and tells whether it was unmarked.
    static bool try_mark(address body) { return !std::exchange(header_of(body).marked, true); }
    static bool is_marked(address body) { return header_of(body).marked; }

    /// Frees the objects that are not marked, and unmarks the others.
    void sweep();
    /// Gives the pages of all freed objects back.
    void release_free_pages();

    const std::set<address>& bodies() const { return bodies_; }
    bool holds(address body) const { return bodies_.contains(body); }
    region range() const { return range_; }
    word used() const { return used_.load(std::memory_order_relaxed); }

private:
    /// Puts an array's elements on a cache line.
    static constexpr word body_offset = 64 - layout::elements_offset;

    region take_cold(word bytes);
    void cool(word bytes);

    region range_;
    bool poisons_;
    std::mutex mutex_;
    std::set<address> bodies_;
    free_ranges warm_; ///< Resident, with old contents.
    free_ranges cold_; ///< Not resident, and so zero.
    std::atomic<word> used_ = 0;
};

} // namespace jvmkit
