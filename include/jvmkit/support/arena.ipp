#include <jvmkit/support/arena.hpp>

#include <algorithm>
#include <bit>
#include <new>

namespace jvmkit {
namespace {

constexpr std::size_t region_size = std::size_t{32} << 20;
constexpr std::size_t block_alignment = 64;

/// Blocks come in powers of two. The pages of a large block's excess are never touched, and so cost nothing.
std::size_t block_size(std::size_t size) {
    return std::bit_ceil(std::max(size, block_alignment));
}

} // namespace

struct low_memory::free_block {
    free_block* next;
};

void* low_memory::do_allocate(std::size_t size, std::size_t alignment) {
    if (size > limit || alignment > block_alignment)
        throw std::bad_alloc();
    size = block_size(size);
    const std::lock_guard lock(mutex_);
    free_block*& recycled = free_by_log_size_[std::countr_zero(size)];
    if (recycled)
        return std::exchange(recycled, recycled->next);
    return carve(size);
}

void low_memory::do_deallocate(void* block, std::size_t size, std::size_t) {
    size = block_size(size);
    if (size >= arena::largest_chunk)
        release_pages(static_cast<std::byte*>(block), size);
    const std::lock_guard lock(mutex_);
    free_block*& recycled = free_by_log_size_[std::countr_zero(size)];
    recycled = ::new (block) free_block{recycled};
}

std::byte* low_memory::carve(std::size_t size) {
    if (size > unused_.size()) {
        auto region = reservation::below(limit, std::max(size, region_size));
        if (!region)
            throw std::bad_alloc();
        const reservation& added = regions_.emplace_back(std::move(*region));
        unused_ = {added.begin(), added.size()};
    }
    return std::exchange(unused_, unused_.subspan(size)).data();
}

} // namespace jvmkit
