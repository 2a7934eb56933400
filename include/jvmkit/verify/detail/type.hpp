#pragma once

#include <jvmkit/classfile/value_type.hpp>

#include <bit>
#include <vector>

namespace jvmkit::verification {

/// What one local variable or operand-stack position holds (JVMS 4.10.1.2).
struct alignas(std::uint64_t) type {
    enum class kinds : std::uint16_t {
        top, ///< Nothing usable. As a result type, `void`.
        int_,
        float_,
        long_,
        double_,
        second_half,    ///< Follows a long or a double.
        return_address, ///< `detail` is where its subroutine starts.
        uninitialized_this,
        uninitialized, ///< `detail` is the offset of its `new`.
        null,
        object,          ///< An instance, or an array of instances. `detail` is the class's number in a `type_system`.
        primitive_array, ///< `detail` is the `value_type` of the last dimension's elements.
    };
    using enum kinds;

    constexpr type(kinds of = top, std::uint32_t which = 0, unsigned depth = 0)
        : kind(of), dimensions(static_cast<std::uint16_t>(depth)), detail(which) {}

    /// For a primitive type or `void`.
    static constexpr type of(value_type primitive) {
        constexpr kinds by_value_type[] = {top, int_, int_, int_, int_, int_, long_, float_, double_};
        return by_value_type[static_cast<int>(primitive)];
    }
    static constexpr type array_of(value_type primitive, unsigned depth = 1) {
        return {primitive_array, static_cast<std::uint32_t>(primitive), depth};
    }

    constexpr bool operator==(const type& other) const {
        return std::bit_cast<std::uint64_t>(*this) == std::bit_cast<std::uint64_t>(other);
    }

    constexpr bool is_wide() const { return kind == long_ || kind == double_; }
    constexpr bool is_reference() const { return kind >= uninitialized_this; }
    constexpr bool is_initialized() const { return kind >= null; }
    constexpr bool is_uninitialized() const { return is_reference() && !is_initialized(); }
    constexpr bool is_array() const { return dimensions != 0; }
    constexpr bool is_reference_array() const { return dimensions > (kind == primitive_array ? 1 : 0); }
    constexpr type with_dimensions(unsigned depth) const { return {kind, detail, depth}; }

    kinds kind;
    std::uint16_t dimensions;
    std::uint32_t detail;
};

/// The types before an instruction. A store may leave half of a long or a double behind: a load checks both halves.
struct type_frame {
    std::vector<type> locals;
    std::vector<type> stack;
    bool before_super = false; ///< In a constructor that may not yet have called another.
};

} // namespace jvmkit::verification
