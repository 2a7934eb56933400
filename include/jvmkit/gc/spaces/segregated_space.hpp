#pragma once

#include <jvmkit/concepts/collector.hpp>
#include <jvmkit/gc/allocation_budget.hpp>
#include <jvmkit/gc/mark_bitmap.hpp>

#include <mutex>
#include <vector>

namespace jvmkit {

/// Holds small objects, which never move, in blocks that each have cells of one size. A thread bumps through a run of
/// free cells for each size. Sweeping is lazy: the next run is read off the last collection's marks when it is needed.
class segregated_space {
public:
    static constexpr word largest_object = 8192;
    static constexpr unsigned block_shift = 15;
    static constexpr word block_size = word{1} << block_shift;

    /// Up to here each size has its own class. Above, there are four classes for each doubling.
    static constexpr word largest_exact_size = 256;
    static constexpr unsigned class_count = largest_exact_size / layout::alignment + 4 * 5 + 1;

    struct run {
        word top = 0;
        word end = 0;
    };
    /// A thread's zeroed runs, by size class. That of class zero is always empty.
    struct thread_runs {
        std::array<run, class_count> runs{};
    };

    segregated_space(address_space& memory, region range, const heap_options& options);

    /// The allocation fast path, for a collector whose `mutator` is, or starts with, `thread_runs`.
    JVMKIT_INLINE static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        const auto exact_size = o.if_unlikely(
            size > largest_exact_size, [&]() JVMKIT_INLINE_LAMBDA { return o.constant(word{0}); },
            [&]() JVMKIT_INLINE_LAMBDA { return size; });
        const auto current = o.mutator() + exact_size * (sizeof(run) / layout::alignment);
        const auto top = o.template load<word>(current);
        const auto next = top + size;
        const auto end = o.template load<word>(current + offsetof(run, end));
        return o.if_unlikely(next > end, fail, [&]() JVMKIT_INLINE_LAMBDA {
            o.template store<word>(current, next);
            return finish(o.to_address(top));
        });
    }
    /// A zeroed cell, or null if that takes another block and the budget has none. Thread-safe.
    address allocate_slow(thread_runs& local, word size, allocation_budget& budget);

    /// Starts a collection. No run may remain in use.
    void clear_marks() { marks_.clear(touched()); }
    bool try_mark(address body) { return marks_.try_mark(body); }
    bool is_marked(address body) const { return marks_.is_marked(body); }
    /// Ends a collection: frees the blocks with nothing marked, and lists those with free cells.
    void sort_blocks();
    /// Gives back the pages of the free blocks, except for `spare` bytes of them.
    void release_after(word spare);

    region range() const { return range_; }
    bool holds(address body) const;
    /// The bytes of the cells, and of the blocks, that are not free.
    word used() const { return used_.load(std::memory_order_relaxed); }
    word footprint() const { return footprint_.load(std::memory_order_relaxed); }

private:
    struct block_info {
        std::uint8_t size_class; ///< Zero in a free block.
        bool resident;
    };

    region touched() const { return {range_.begin, top_}; }
    region cells_of(address block) const;
    region next_run(address block, address from) const;
    address take_block(unsigned size_class, allocation_budget& budget);
    word count_marked(address block) const;
    void poison_free_cells(address block) const;

    region range_;
    address top_;
    bool poisons_;
    mark_bitmap marks_;
    side_table<block_info, block_shift> blocks_;
    std::mutex mutex_;
    // The lowest block comes last, and is taken first.
    std::vector<address> free_;
    std::array<std::vector<address>, class_count> partly_free_;
    std::atomic<word> used_ = 0;
    std::atomic<word> footprint_ = 0;
};

} // namespace jvmkit
