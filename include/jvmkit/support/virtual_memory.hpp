#pragma once

#include <jvmkit/support/result.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace jvmkit {

inline constexpr std::size_t page_size = 4096;
inline constexpr std::size_t huge_page_size = std::size_t{2} << 20;

/// `alignment` is a power of two, here and in the other overloads.
constexpr std::size_t align_down(std::size_t value, std::size_t alignment) {
    return value & ~(alignment - 1);
}
constexpr std::size_t align_up(std::size_t value, std::size_t alignment) {
    return align_down(value + alignment - 1, alignment);
}
inline std::byte* align_down(std::byte* address, std::size_t alignment) {
    return reinterpret_cast<std::byte*>(align_down(reinterpret_cast<std::uintptr_t>(address), alignment));
}
inline std::byte* align_up(std::byte* address, std::size_t alignment) {
    return reinterpret_cast<std::byte*>(align_up(reinterpret_cast<std::uintptr_t>(address), alignment));
}

/// Owns a range of readable, writable addresses. A page costs memory only once it is touched, and starts as zeros.
/// Sizes are rounded up to whole pages, and a range of a huge page or more starts on a huge page.
class reservation {
public:
    static result<reservation> anywhere(std::size_t size);

    /// The range ends at or under `limit`, about as high as it fits, which leaves the lowest addresses to those who
    /// need them.
    static result<reservation> below(std::uintptr_t limit, std::size_t size);

    reservation() = default;
    reservation(reservation&& other) noexcept
        : begin_(std::exchange(other.begin_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    reservation& operator=(reservation other) noexcept {
        std::swap(begin_, other.begin_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~reservation();

    std::byte* begin() const { return begin_; }
    std::byte* end() const { return begin_ + size_; }
    std::size_t size() const { return size_; }
    bool contains(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin_) < size_;
    }

private:
    reservation(std::byte* begin, std::size_t size) : begin_(begin), size_(size) {}

    std::byte* begin_ = nullptr;
    std::size_t size_ = 0;
};

/// Gives the pages that lie wholly inside the range back to the system. They stay usable, and read as zeros.
void release_pages(std::byte* begin, std::size_t size);

/// Asks that the range be backed by huge pages. The system may decline.
void prefer_huge_pages(std::byte* begin, std::size_t size);

enum class page_access : std::uint8_t { none, read, read_write, read_execute, read_write_execute };

/// Sets what may be done with every page that the range touches.
result<> protect_pages(std::byte* begin, std::size_t size, page_access access);

/// Lets the range be executed. It stays writable, since code is patched while other threads run it.
inline result<> make_executable(std::byte* begin, std::size_t size) {
    return protect_pages(begin, size, page_access::read_write_execute);
}

} // namespace jvmkit
