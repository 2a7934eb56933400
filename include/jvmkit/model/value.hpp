#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace jvmkit {

/// A raw machine word, which the collector ignores.
using word = std::uint64_t;

/// A pointer into an object's body or into the VM's own data. One into a body expires at the next safepoint.
using address = std::byte*;

/// A Java reference as frames and roots hold it: one word, which only the object model interprets. Zero is null.
/// A copy that is not in a root expires at the next safepoint.
struct reference {
    word bits = 0;

    explicit constexpr operator bool() const { return bits != 0; }
    friend constexpr bool operator==(reference, reference) = default;
};

/// A reference in 32 bits, as the heap stores it. It reaches 8-byte-aligned addresses below 32 GB.
enum class narrow_reference : std::uint32_t {};
inline constexpr unsigned narrow_shift = 3;
inline constexpr word narrow_reach = word{1} << (32 + narrow_shift);

/// Holds any one Java value: a local, an argument or a result. `long` and `double` take one slot too.
/// Subword integers are widened to `int`, and 32-bit values have a zero upper half; compiled code relies on both.
struct slot {
    word bits = 0;

    template <class Value>
    static constexpr slot of(Value value) {
        if constexpr (sizeof(Value) == 8)
            return {std::bit_cast<word>(value)};
        else if constexpr (sizeof(Value) == 4)
            return {std::bit_cast<std::uint32_t>(value)};
        else
            return of(static_cast<std::int32_t>(value));
    }

    template <class Value>
    constexpr Value as() const {
        if constexpr (sizeof(Value) == 8)
            return std::bit_cast<Value>(bits);
        else if constexpr (sizeof(Value) == 4)
            return std::bit_cast<Value>(static_cast<std::uint32_t>(bits));
        else
            return static_cast<Value>(static_cast<std::int32_t>(bits));
    }
};

/// The address of a class, member or root slot. All of these lie below 2 GB, so that headers, caches and
/// instructions name them in 32 bits.
using metadata_id = std::uint32_t;

inline metadata_id id_of(const void* metadata) {
    return static_cast<metadata_id>(reinterpret_cast<std::uintptr_t>(metadata));
}

template <class Metadata>
Metadata* from_id(metadata_id id) {
    return reinterpret_cast<Metadata*>(std::uintptr_t{id});
}

} // namespace jvmkit
