#pragma once

#include <jvmkit/concepts/collector.hpp>

namespace jvmkit {

/// A thread's zeroed piece of a `bump_space`.
struct allocation_buffer {
    word top = 0;
    word end = 0;
    word last_refill = 0;
};

/// Hands out memory in address order, and frees it all at once.
class bump_space {
public:
    /// Starts with no capacity.
    bump_space(region range, const heap_options& options);

    /// The allocation fast path, for a collector whose `mutator` is, or starts with, an `allocation_buffer`.
    JVMKIT_INLINE static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        const auto top = o.get(&allocation_buffer::top);
        const auto next = top + size;
        return o.if_unlikely(next > o.get(&allocation_buffer::end), fail, [&]() JVMKIT_INLINE_LAMBDA {
            o.set(&allocation_buffer::top, next);
            return finish(o.to_address(top));
        });
    }
    /// Zeroed memory for what did not fit in the buffer, which it may refill; null if the space is full. Thread-safe.
    address allocate_slow(allocation_buffer& buffer, word size);

    /// Memory for a collector to copy into, while the world is stopped; null if the space is full.
    address claim(word size) {
        const address start = top();
        if (size > static_cast<word>(limit_ - start))
            return nullptr;
        top_.store(start + size, std::memory_order_relaxed);
        return start;
    }

    /// Frees everything. No buffer may remain in use.
    void clear();
    /// Lets an empty space hold `bytes`, or as many as its range has.
    void set_capacity(word bytes);
    /// Gives back the pages of the range after its first `bytes`, except those in use.
    void release_after(word bytes);

    region range() const { return range_; }
    region occupied() const { return {begin_, top()}; }
    word used() const { return occupied().size(); }
    word capacity() const { return limit_ - begin_; }

private:
    address top() const { return top_.load(std::memory_order_relaxed); }
    /// Takes and zeroes `most` bytes, or what is left if that is at least `least`.
    region take(word least, word most);

    region range_;
    address begin_;
    std::atomic<address> top_;
    address limit_;
    address touched_; ///< No page after this costs memory.
    bool poisons_;
};

} // namespace jvmkit
