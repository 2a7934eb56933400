#pragma once

#include <jvmkit/model/value.hpp>

/// What every object's body looks like, whatever the policies.
///
///      0  identity   the object model's own: a class, or a way back to a handle
///      4  status     see below
///      8  fields     an array's length; a mirror's size
///     16  elements
namespace jvmkit::layout {

inline constexpr std::uint32_t alignment = 8;
inline constexpr std::uint32_t identity_offset = 0;
inline constexpr std::uint32_t status_offset = 4;
inline constexpr std::uint32_t header_size = 8;
inline constexpr std::uint32_t length_offset = 8;
inline constexpr std::uint32_t elements_offset = 16;

/// A mirror is a `java.lang.Class` followed by its class's static fields, references first. These three words come
/// before the fields of `java.lang.Class`.
inline constexpr std::uint32_t mirror_size_offset = length_offset; ///< Bytes, statics included.
inline constexpr std::uint32_t mirror_reference_count_offset = 12; ///< How many statics are references.
inline constexpr std::uint32_t mirror_class_offset = 16;           ///< The `java_class*` that it reflects.
inline constexpr std::uint32_t mirror_header_size = 24;

/// `length` may be executed or emitted.
constexpr auto array_size(auto length, unsigned element_shift) {
    return (((length + word{0}) << element_shift) + (word{elements_offset} + alignment - 1)) & ~word{alignment - 1};
}

/// The status word. A lock's owner and waiters are kept by threads, so that no use displaces another.
namespace status {
inline constexpr std::uint32_t locked = 1U << 0;
inline constexpr std::uint32_t contended = 1U << 1; ///< Unlocking must wake a parked thread.
inline constexpr std::uint32_t forwarded = 1U << 2; ///< During a collection only.
inline constexpr unsigned age_shift = 3;
inline constexpr std::uint32_t age_mask = 7U << age_shift;
inline constexpr unsigned hash_shift = 6; ///< 26 bits; zero until first asked for.
} // namespace status

} // namespace jvmkit::layout
