#pragma once

#include <jvmkit/support/virtual_memory.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace jvmkit {

/// A bump allocator of zeroed memory, all of which is freed with the arena. Not thread-safe.
/// An unused arena holds no memory, and a little-used one a kilobyte.
/// It is defined wholly here, so that the class-file library needs nothing linked.
class arena {
public:
    static constexpr std::size_t smallest_chunk = 1024;
    static constexpr std::size_t largest_chunk = 64 * 1024;

    arena() : arena(std::pmr::new_delete_resource()) {}
    /// `source` must outlive the arena.
    explicit arena(std::pmr::memory_resource* source) : source_(source) {}
    arena(arena&& other) noexcept
        : source_(other.source_),
          newest_(std::exchange(other.newest_, nullptr)),
          top_(std::exchange(other.top_, 0)),
          end_(std::exchange(other.end_, 0)),
          footprint_(std::exchange(other.footprint_, 0)) {}
    ~arena() {
        while (chunk* dead = newest_) {
            newest_ = dead->older;
            source_->deallocate(dead, dead->size);
        }
    }

    /// Never null. `alignment` is a power of two.
    void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
        return std::memset(take(size, alignment), 0, size);
    }

    template <class T, class... Arguments>
    T* make(Arguments&&... arguments) {
        static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
        return ::new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
    }

    /// The elements are value-initialized.
    template <class T>
    std::span<T> make_array(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
        T* first = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
        if constexpr (!std::is_trivially_default_constructible_v<T>)
            std::uninitialized_value_construct_n(first, count);
        return {first, count};
    }

    template <class T, std::size_t Extent>
    std::span<std::remove_const_t<T>> copy(std::span<T, Extent> elements) {
        static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
        auto* first = static_cast<std::remove_const_t<T>*>(take(elements.size_bytes(), alignof(T)));
        std::uninitialized_copy(elements.begin(), elements.end(), first);
        return {first, elements.size()};
    }

    /// A zero follows the copy, so its `data()` is also a C string.
    std::string_view copy(std::string_view text) {
        char* first = static_cast<char*>(take(text.size() + 1, 1));
        first[text.copy(first, text.size())] = '\0';
        return {first, text.size()};
    }

    /// The bytes taken from the source.
    std::size_t footprint() const { return footprint_; }

private:
    struct chunk {
        chunk* older;
        std::size_t size;
    };

    void* take(std::size_t size, std::size_t alignment) {
        const std::uintptr_t start = align_up(top_, alignment);
        if (start >= end_ || size > end_ - start) [[unlikely]]
            return take_from_new_chunk(size, alignment);
        top_ = start + size;
        return reinterpret_cast<void*>(start);
    }

    [[gnu::noinline]] void* take_from_new_chunk(std::size_t size, std::size_t alignment) {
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

    std::pmr::memory_resource* source_;
    chunk* newest_ = nullptr;
    std::uintptr_t top_ = 0;
    std::uintptr_t end_ = 0;
    std::size_t footprint_ = 0;
};

/// Serves and recycles arenas' chunks below 2 GB, so that what they hold has a 32-bit address. Thread-safe.
/// Like any memory resource it throws `std::bad_alloc` when it runs out, or is asked to align to over 64 bytes.
class low_memory : public std::pmr::memory_resource {
public:
    static constexpr std::uintptr_t limit = std::uintptr_t{1} << 31;

private:
    struct free_block;

    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
    std::byte* carve(std::size_t size);

    std::mutex mutex_;
    std::vector<reservation> regions_;
    std::span<std::byte> unused_;
    std::array<free_block*, 32> free_by_log_size_{};
};

} // namespace jvmkit
