#include <jvmkit/support/arena.hpp>

#include <algorithm>
#include <bit>
#include <new>

namespace jvmkit {
namespace {

constexpr std::size_t smallest_chunk = 1024;
constexpr std::size_t largest_chunk = 64 * 1024;
constexpr std::size_t region_size = std::size_t{32} << 20;
constexpr std::size_t block_alignment = 64;

/// Blocks come in powers of two. The pages of a large block's excess are never touched, and so cost nothing.
std::size_t block_size(std::size_t size) {
    return std::bit_ceil(std::max(size, block_alignment));
}

} // namespace

struct arena::chunk {
    chunk* older;
    std::size_t size;
};

arena::~arena() {
    while (chunk* dead = newest_) {
        newest_ = dead->older;
        source_->deallocate(dead, dead->size);
    }
}

void* arena::take_from_new_chunk(std::size_t size, std::size_t alignment) {
    const std::size_t usual_size = std::clamp(std::bit_floor(footprint_), smallest_chunk, largest_chunk);
    const std::size_t needed = sizeof(chunk) + alignment + size;
    // A large request gets a chunk of its own, so that the rest of the current chunk is not wasted.
    const bool dedicated = needed > std::min(usual_size, largest_chunk / 4);
    const std::size_t chunk_size = dedicated ? needed : usual_size;
    newest_ = ::new (source_->allocate(chunk_size)) chunk{newest_, chunk_size};
    footprint_ += chunk_size;

    const auto base = reinterpret_cast<std::uintptr_t>(newest_);
    const std::uintptr_t start = align_up(base + sizeof(chunk), alignment);
    if (!dedicated) {
        top_ = start + size;
        end_ = base + chunk_size;
    }
    return reinterpret_cast<void*>(start);
}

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
    if (size >= largest_chunk)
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
