#pragma once

#include <cstdint>
#include <string_view>

// The IR's operations: X(name, effect). Comments give the inputs, and what `node::value` holds.
#define JVMKIT_IR_OPS(X)                                                                                               \
    /* Values that belong to no block, and are made again wherever they are needed. */                                 \
    X(constant, floating)   /* value: the bits */                                                                      \
    X(metadata, floating)   /* value: the id of a class, method or root slot */                                        \
    X(vm_address, floating) /* value: the address of the VM's own data */                                              \
    X(object, floating)     /* value: the id of the root slot that holds it */                                         \
    X(thread, floating)                                                                                                \
    X(stack_pointer, floating)                                                                                         \
                                                                                                                       \
    X(parameter, reads) /* value: which one */                                                                         \
    X(phi, reads)       /* one input for each predecessor */                                                           \
                                                                                                                       \
    /* Arithmetic as Java defines it, on the node's representation. */                                                 \
    X(add, pure)                                                                                                       \
    X(subtract, pure)                                                                                                  \
    X(multiply, pure)                                                                                                  \
    X(multiply_high, pure)                                                                                             \
    X(divide, checked) /* an integer divisor is not zero */                                                            \
    X(remainder, checked)                                                                                              \
    X(bit_and, pure)                                                                                                   \
    X(bit_or, pure)                                                                                                    \
    X(bit_xor, pure)                                                                                                   \
    X(shift_left, pure)                                                                                                \
    X(shift_right, pure)                                                                                               \
    X(shift_right_unsigned, pure)                                                                                      \
    X(minimum, pure) /* of integers */                                                                                 \
    X(maximum, pure)                                                                                                   \
    X(negate, pure)                                                                                                    \
    X(absolute, pure)                                                                                                  \
    X(square_root, pure)                                                                                               \
    X(round, pure) /* value: a `rounding` */                                                                           \
    X(multiply_add, pure)                                                                                              \
    X(leading_zeros, pure)                                                                                             \
    X(trailing_zeros, pure)                                                                                            \
    X(bit_count, pure)                                                                                                 \
    X(reverse_bytes, pure)                                                                                             \
    X(compare, pure) /* gives -1, 0 or 1; value: what NaN gives */                                                     \
    X(test, pure)    /* 1 if the inputs meet the condition, else 0 */                                                  \
                                                                                                                       \
    X(convert, pure)        /* as Java's casts between int, long, float and double */                                  \
    X(widen_unsigned, pure) /* int32 to int64 */                                                                       \
    X(narrow_to, pure)      /* wraps an int32 around into the range of `stored` */                                     \
    X(bit_cast, pure)       /* between int64 and anything else, or int32 and float32 */                                \
                                                                                                                       \
    /* Java's semantics, which lowering replaces with the policies' fast paths. */                                     \
    X(class_of, checked)             /* object */                                                                      \
    X(array_length, checked)         /* array */                                                                       \
    X(body, reads)                   /* object */                                                                      \
    X(heap_load, reads)              /* holder, offset */                                                              \
    X(heap_load_weak, writes)        /* holder, offset */                                                              \
    X(heap_store, writes)            /* holder, offset, content */                                                     \
    X(heap_compare_exchange, writes) /* holder, offset, expected, desired */                                           \
    X(heap_exchange, writes)         /* holder, offset, desired */                                                     \
    X(heap_fetch_add, writes)        /* holder, offset, addend */                                                      \
    X(select_method, reads)          /* receiver's class; value: the resolved method */                                \
    X(identity_hash, writes)         /* object */                                                                      \
    X(new_instance, safepoint)       /* value: the class */                                                            \
    X(new_array, safepoint)          /* length, which is not negative; value: the class */                             \
    X(monitor_enter, safepoint)      /* object */                                                                      \
    X(monitor_exit, safepoint)       /* object */                                                                      \
    X(ensure_initialized, safepoint) /* value: the class */                                                            \
    X(poll, safepoint)               /* value: non-zero on entry, where the stack may overflow */                      \
    X(branch_subtype, terminator)    /* class, superclass */                                                           \
                                                                                                                       \
    /* The machine's level. An address is the last inputs: base + (index << scale) + value, the index optional. */     \
    X(decode, pure) /* a narrow reference to a full one */                                                             \
    X(encode, pure)                                                                                                    \
    X(load, reads)              /* address */                                                                          \
    X(store, writes)            /* content, address */                                                                 \
    X(compare_exchange, writes) /* expected, desired, address */                                                       \
    X(exchange, writes)         /* desired, address */                                                                 \
    X(fetch_add, writes)        /* addend, address */                                                                  \
    X(fence, writes)            /* orders stores before loads; value: non-zero if it binds only the compiler */        \
    X(keep_alive, writes)       /* object */                                                                           \
    X(guard, writes)            /* deoptimizes unless the inputs meet the condition */                                 \
    X(call, safepoint)          /* method, register arguments; a primitive result is a slot's bits */                  \
    X(call_runtime, safepoint)  /* arguments; value: the function */                                                   \
    X(call_leaf, writes)        /* arguments; value: the function */                                                   \
                                                                                                                       \
    X(jump, terminator)                                                                                                \
    X(branch, terminator)     /* to the first successor if the inputs meet the condition */                            \
    X(jump_table, terminator) /* index, within the block's table */                                                    \
    X(after_call, terminator) /* to the second successor if the call just before it threw */                           \
    X(return_, terminator)    /* result, if any */                                                                     \
    X(unwind, terminator)     /* leaves the method with an exception pending */                                        \
    X(trap, terminator)       /* deoptimizes; value: non-zero if a speculation failed, not just a path was new */      \
    X(unreachable, terminator)

namespace jvmkit::jit {

enum class op : std::uint8_t {
#define JVMKIT_ENUMERATE(name, effect) name,
    JVMKIT_IR_OPS(JVMKIT_ENUMERATE)
#undef JVMKIT_ENUMERATE
};

/// What may be done with a node. Each kind allows less than the one before.
enum class effect : std::uint8_t {
    floating,
    pure,      ///< May be computed anywhere.
    checked,   ///< May be reused, but relies on the checks before it.
    reads,     ///< May be removed if it is unused.
    writes,    ///< Stays where it is.
    safepoint, ///< May also move objects, throw and deoptimize, and so has a frame state.
    terminator,
};

struct op_traits {
    std::string_view name;
    jit::effect effect;
};

inline constexpr op_traits op_table[] = {
#define JVMKIT_DESCRIBE(name, kind) {#name, effect::kind},
    JVMKIT_IR_OPS(JVMKIT_DESCRIBE)
#undef JVMKIT_DESCRIBE
};

/// How a value is held. The upper half of an `int32`'s register or stack slot is zero.
enum class rep : std::uint8_t {
    none,
    int32,
    int64,
    float32,
    float64,
    reference,
    address, ///< Possibly into an object, so never live across a safepoint.
    unknown, ///< A primitive taken over from an interpreter frame, until a use shows its type.
};

constexpr bool is_floating(rep of) {
    return of == rep::float32 || of == rep::float64;
}

constexpr bool is_32_bit(rep of) {
    return of == rep::int32 || of == rep::float32;
}

/// Floating-point numbers use `equal`, `not_equal` and the unsigned four, for which NaN is below everything.
enum class condition : std::uint8_t {
    equal,
    not_equal,
    less,
    greater_equal,
    greater,
    less_equal,
    below,
    above_equal,
    above,
    below_equal,
};

constexpr condition negated(condition test) {
    return static_cast<condition>(static_cast<unsigned>(test) ^ 1U);
}

/// The condition that holds with two integer operands exchanged.
constexpr condition mirrored(condition test) {
    using enum condition;
    constexpr condition mirror[] = {equal,         not_equal, greater,     less_equal, less,
                                    greater_equal, above,     below_equal, below,      above_equal};
    return mirror[static_cast<unsigned>(test)];
}

enum class rounding : std::uint8_t { nearest_even, down, up };

} // namespace jvmkit::jit
