#pragma once

#include <jvmkit/dispatch/machine.hpp>

#include <cmath>
#include <limits>

// Moves, constants, arithmetic and conversions.

namespace jvmkit::interpreter::instructions {

JVMKIT_STEP void move(registers& m) {
    m.yield(b<word>(m));
}
JVMKIT_STEP void move_reference(registers& m) {
    move(m);
}
JVMKIT_STEP void constant_int(registers& m) {
    m.yield(m.pc->constant);
}
JVMKIT_STEP void constant_long(registers& m) {
    constant_int(m);
}
JVMKIT_STEP void constant_float(registers& m) {
    constant_int(m);
}
JVMKIT_STEP void constant_double(registers& m) {
    constant_int(m);
}
JVMKIT_STEP void constant_null(registers& m) {
    m.yield(reference{});
}
JVMKIT_STEP void constant_object(registers& m) {
    m.yield(*m.pc->root);
}

/// The smallest value divided by -1 overflows, which traps in the processor and wraps in Java.
template <class Signed, bool Remainder>
JVMKIT_STEP void divide(registers& m) {
    const Signed dividend = b<Signed>(m), divisor = c<Signed>(m);
    if (divisor == 0) [[unlikely]]
        m.divert(raise_division_by_zero);
    else if (divisor == -1) [[unlikely]]
        m.yield(Remainder ? 0 : 0 - static_cast<std::make_unsigned_t<Signed>>(dividend));
    else
        m.yield(Remainder ? dividend % divisor : dividend / divisor);
}

template <class Value>
JVMKIT_STEP void compare(registers& m, std::int32_t if_unordered) {
    const Value left = b<Value>(m), right = c<Value>(m);
    // Written so that it needs no branch, which the branch that follows would only repeat.
    m.yield(if_unordered < 0 ? (left > right) - !(left >= right) : !(left <= right) - (left < right));
}

/// Floating point becomes an integer by saturating, and NaN becomes zero.
template <class From, class To>
JVMKIT_STEP void convert(registers& m) {
    const From value = b<From>(m);
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        using limits = std::numeric_limits<To>;
        if (!(std::abs(value) < -static_cast<From>(limits::min()))) [[unlikely]]
            return m.yield(value > 0 ? limits::max() : value < 0 ? limits::min() : To{0});
    }
    m.yield(static_cast<To>(value));
}

#define JVMKIT_OPERATOR(name, Value, symbol)                                                                           \
    JVMKIT_STEP void name(registers& m) {                                                                              \
        m.yield(b<Value>(m) symbol c<Value>(m));                                                                       \
    }
#define JVMKIT_INTEGER_OPERATOR(name, Value, symbol)                                                                   \
    JVMKIT_OPERATOR(name, Value, symbol)                                                                               \
    JVMKIT_STEP void name##_immediate(registers& m) {                                                                  \
        m.yield(b<Value>(m) symbol static_cast<Value>(m.pc->immediate()));                                             \
    }
#define JVMKIT_SHIFT(name, Value, symbol)                                                                              \
    JVMKIT_STEP void name(registers& m) {                                                                              \
        m.yield(b<Value>(m) symbol(c<std::int32_t>(m) & (8 * sizeof(Value) - 1)));                                     \
    }                                                                                                                  \
    JVMKIT_STEP void name##_immediate(registers& m) {                                                                  \
        m.yield(b<Value>(m) symbol(m.pc->immediate() & (8 * sizeof(Value) - 1)));                                      \
    }

// Unsigned arithmetic wraps as Java's does.
#define JVMKIT_INTEGER_ARITHMETIC(type, Signed, Unsigned)                                                              \
    JVMKIT_INTEGER_OPERATOR(add_##type, Unsigned, +)                                                                   \
    JVMKIT_OPERATOR(sub_##type, Unsigned, -)                                                                           \
    JVMKIT_INTEGER_OPERATOR(mul_##type, Unsigned, *)                                                                   \
    JVMKIT_INTEGER_OPERATOR(and_##type, Unsigned, &)                                                                   \
    JVMKIT_INTEGER_OPERATOR(or_##type, Unsigned, |)                                                                    \
    JVMKIT_INTEGER_OPERATOR(xor_##type, Unsigned, ^)                                                                   \
    JVMKIT_SHIFT(shl_##type, Unsigned, <<)                                                                             \
    JVMKIT_SHIFT(shr_##type, Signed, >>)                                                                               \
    JVMKIT_SHIFT(ushr_##type, Unsigned, >>)                                                                            \
    JVMKIT_STEP void div_##type(registers& m) {                                                                        \
        divide<Signed, false>(m);                                                                                      \
    }                                                                                                                  \
    JVMKIT_STEP void rem_##type(registers& m) {                                                                        \
        divide<Signed, true>(m);                                                                                       \
    }                                                                                                                  \
    JVMKIT_STEP void neg_##type(registers& m) {                                                                        \
        m.yield(0 - b<Unsigned>(m));                                                                                   \
    }

#define JVMKIT_FLOATING_ARITHMETIC(type)                                                                               \
    JVMKIT_OPERATOR(add_##type, type, +)                                                                               \
    JVMKIT_OPERATOR(sub_##type, type, -)                                                                               \
    JVMKIT_OPERATOR(mul_##type, type, *)                                                                               \
    JVMKIT_OPERATOR(div_##type, type, /)                                                                               \
    JVMKIT_STEP void rem_##type(registers& m) {                                                                        \
        m.yield(std::fmod(b<type>(m), c<type>(m)));                                                                    \
    }                                                                                                                  \
    JVMKIT_STEP void neg_##type(registers& m) {                                                                        \
        m.yield(-b<type>(m));                                                                                          \
    }                                                                                                                  \
    JVMKIT_STEP void compare_##type##_nan_less(registers& m) {                                                         \
        compare<type>(m, -1);                                                                                          \
    }                                                                                                                  \
    JVMKIT_STEP void compare_##type##_nan_greater(registers& m) {                                                      \
        compare<type>(m, 1);                                                                                           \
    }

JVMKIT_INTEGER_ARITHMETIC(int, std::int32_t, std::uint32_t)
JVMKIT_INTEGER_ARITHMETIC(long, std::int64_t, std::uint64_t)
JVMKIT_FLOATING_ARITHMETIC(float)
JVMKIT_FLOATING_ARITHMETIC(double)

#undef JVMKIT_FLOATING_ARITHMETIC
#undef JVMKIT_INTEGER_ARITHMETIC
#undef JVMKIT_SHIFT
#undef JVMKIT_INTEGER_OPERATOR
#undef JVMKIT_OPERATOR

JVMKIT_STEP void compare_long(registers& m) {
    compare<std::int64_t>(m, 0);
}

// clang-format off
JVMKIT_STEP void int_to_long(registers& m) { convert<std::int32_t, std::int64_t>(m); }
JVMKIT_STEP void int_to_float(registers& m) { convert<std::int32_t, float>(m); }
JVMKIT_STEP void int_to_double(registers& m) { convert<std::int32_t, double>(m); }
JVMKIT_STEP void long_to_int(registers& m) { convert<std::int64_t, std::int32_t>(m); }
JVMKIT_STEP void long_to_float(registers& m) { convert<std::int64_t, float>(m); }
JVMKIT_STEP void long_to_double(registers& m) { convert<std::int64_t, double>(m); }
JVMKIT_STEP void float_to_int(registers& m) { convert<float, std::int32_t>(m); }
JVMKIT_STEP void float_to_long(registers& m) { convert<float, std::int64_t>(m); }
JVMKIT_STEP void float_to_double(registers& m) { convert<float, double>(m); }
JVMKIT_STEP void double_to_int(registers& m) { convert<double, std::int32_t>(m); }
JVMKIT_STEP void double_to_long(registers& m) { convert<double, std::int64_t>(m); }
JVMKIT_STEP void double_to_float(registers& m) { convert<double, float>(m); }
JVMKIT_STEP void int_to_byte(registers& m) { convert<std::int32_t, std::int8_t>(m); }
JVMKIT_STEP void int_to_char(registers& m) { convert<std::int32_t, std::uint16_t>(m); }
JVMKIT_STEP void int_to_short(registers& m) { convert<std::int32_t, std::int16_t>(m); }
// clang-format on

} // namespace jvmkit::interpreter::instructions
