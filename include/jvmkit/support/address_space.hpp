#pragma once

#include <jvmkit/support/virtual_memory.hpp>

#include <optional>
#include <vector>

namespace jvmkit {

/// A range of addresses, which it does not own.
struct region {
    std::byte* begin = nullptr;
    std::byte* end = nullptr;

    std::size_t size() const { return end - begin; }
    bool contains(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin) < size();
    }
    /// Splits off the first `bytes`.
    region take(std::size_t bytes) {
        begin += bytes;
        return {begin - bytes, begin};
    }
    /// What follows the first `bytes`; empty if nothing does.
    region after(std::size_t bytes) const { return {bytes < size() ? begin + bytes : end, end}; }
};

inline void release_pages(region range) {
    release_pages(range.begin, range.size());
}
inline void prefer_huge_pages(region range) {
    prefer_huge_pages(range.begin, range.size());
}

/// Owns all the reservations of something that is put together by constructors, which cannot report a failure.
/// They reserve without checking and touch nothing; whoever runs them looks at `error` afterwards.
class address_space {
public:
    region reserve(std::size_t size) { return keep(reservation::anywhere(size), size); }
    region reserve_below(std::uintptr_t limit, std::size_t size) { return keep(reservation::below(limit, size), size); }

    /// The first failure.
    const std::optional<failure>& error() const { return error_; }

private:
    region keep(result<reservation> outcome, std::size_t size);

    std::vector<reservation> reservations_;
    std::optional<failure> error_;
};

} // namespace jvmkit
