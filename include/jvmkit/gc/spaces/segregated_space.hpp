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
        const auto place = place_for(o, size);
        const auto current = o.mutator() + (place & run_offset_mask);
        const auto top = o.template load<word>(current);
        const auto next = top + (place >> cell_size_shift);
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

    /// Calls `visit(body)` for each marked cell that overlaps `part` of the touched blocks.
    void for_each_marked(region part, auto&& visit) const {
        address body = marks_.first_marked({cell_at(part.begin), part.end});
        for (; body != part.end; body = marks_.first_marked({body + layout::alignment, part.end}))
            visit(body);
    }

    region range() const { return range_; }
    /// The blocks that have ever been used.
    region touched() const { return {range_.begin, top_}; }
    bool holds(address body) const;
    /// The bytes of the cells, and of the blocks, that are not free.
    word used() const { return used_.load(std::memory_order_relaxed); }
    word footprint() const { return footprint_.load(std::memory_order_relaxed); }

private:
    struct block_info {
        std::uint8_t size_class; ///< Zero in a free block.
        bool resident;
    };

    // A size's place is that of its cells, above the offset of its run in `thread_runs`.
    static constexpr unsigned cell_size_shift = 16;
    static constexpr word run_offset_mask = (word{1} << cell_size_shift) - 1;
    /// By the number of words.
    static const std::array<std::uint32_t, largest_object / layout::alignment + 1> places;

    /// Computes the place of an exact size, so that a compiler can fold it. What is too large gets the empty run.
    JVMKIT_INLINE static auto place_for(auto& o, auto size) {
        const auto exact = [&]() JVMKIT_INLINE_LAMBDA {
            return size << cell_size_shift | size * (sizeof(run) / layout::alignment);
        };
        const auto listed = [&]() JVMKIT_INLINE_LAMBDA {
            const auto entry = o.vm_address(&places) + (size >> 1);
            return o.to_word(o.template load_constant<std::uint32_t>(entry));
        };
        const auto none = [&]() JVMKIT_INLINE_LAMBDA { return o.constant(largest_object << cell_size_shift); };
        return o.if_else(size <= largest_exact_size, exact,
                         [&]() JVMKIT_INLINE_LAMBDA { return o.if_unlikely(size > largest_object, none, listed); });
    }

    address cell_at(address at) const;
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
