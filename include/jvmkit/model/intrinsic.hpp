#pragma once

#include <cstdint>

namespace jvmkit {

/// What an engine may know about a library method beyond its bytecode. The class library assigns these.
enum class intrinsic : std::uint8_t {
    none,

    // Signature-polymorphic methods, whose bodies the translator supplies.
    invoke_basic,    ///< Calls the lambda form of the method handle that is its first argument.
    link_to_direct,  ///< Calls the method that its last argument, a member name, stands for.
    link_to_virtual, ///< The same, selected by the class of its first argument.

    object_constructor, ///< Where objects with finalizers are registered.

    // Arithmetic on the arguments, whose types are the descriptor's.
    bit_cast,
    square_root,
    absolute,
    minimum,
    maximum,
    round_down,
    round_up,
    round_to_even,
    multiply_add,
    multiply_high,
    leading_zeros,
    trailing_zeros,
    bit_count,
    reverse_bytes,

    // Objects and classes.
    get_class,
    identity_hash,
    current_thread,
    clone,
    copy_array,
    new_array,
    allocate_instance,
    is_instance,
    is_assignable_from,
    is_array,
    is_primitive,
    is_interface,
    get_referent,
    refers_to,
    keep_alive,
    is_compile_constant,
    get_utf16_char, ///< From a byte array, unchecked.
    put_utf16_char,

    // Memory, as the receiver's arguments name it: an object or null, and an offset.
    unsafe_get,
    unsafe_get_volatile,
    unsafe_put,
    unsafe_put_volatile,
    unsafe_compare_and_set,
    unsafe_compare_and_exchange,
    unsafe_get_and_add,
    unsafe_get_and_set,
    ordering_fence,
    full_fence,

    /// `method::native_data` is a C++ function that does the same. It takes each argument as a slot's bits, or for a
    /// primitive array as the address of its body, and reaches no safepoint.
    routine,
    /// The same, but it may give `routine_declined`, having changed nothing; then the bytecode must run.
    partial_routine,
};

inline constexpr std::uint64_t routine_declined = ~std::uint64_t{0};

} // namespace jvmkit
