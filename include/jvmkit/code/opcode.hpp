#pragma once

#include <cstdint>
#include <string_view>

// The instruction table of register code: X(name, a, b, c, flow).
//
// An operand is `out` (a slot that is written, last), `in` (a primitive that is read), `ref` (a reference that is
// read), `any` (read, with the type that the pool's field or the method's result has), `pool` (a constant-pool index)
// or `no`. Each `resolve_` opcode is quickened into one of those listed after it, once its class is initialized where
// that is required. Until then it finds its target in the pool on every execution.

#define JVMKIT_INTEGER_OPCODES(X, type)                                                                                \
    X(add_##type, out, in, in, next)                                                                                   \
    X(sub_##type, out, in, in, next)                                                                                   \
    X(mul_##type, out, in, in, next)                                                                                   \
    X(div_##type, out, in, in, may_throw)                                                                              \
    X(rem_##type, out, in, in, may_throw)                                                                              \
    X(and_##type, out, in, in, next)                                                                                   \
    X(or_##type, out, in, in, next)                                                                                    \
    X(xor_##type, out, in, in, next)                                                                                   \
    X(shl_##type, out, in, in, next)                                                                                   \
    X(shr_##type, out, in, in, next)                                                                                   \
    X(ushr_##type, out, in, in, next)                                                                                  \
    X(neg_##type, out, in, no, next)                                                                                   \
    /* a = b op immediate(), which is sign-extended for long */                                                        \
    X(add_##type##_immediate, out, in, no, next)                                                                       \
    X(mul_##type##_immediate, out, in, no, next)                                                                       \
    X(and_##type##_immediate, out, in, no, next)                                                                       \
    X(or_##type##_immediate, out, in, no, next)                                                                        \
    X(xor_##type##_immediate, out, in, no, next)                                                                       \
    X(shl_##type##_immediate, out, in, no, next)                                                                       \
    X(shr_##type##_immediate, out, in, no, next)                                                                       \
    X(ushr_##type##_immediate, out, in, no, next)

#define JVMKIT_FLOATING_OPCODES(X, type)                                                                               \
    X(add_##type, out, in, in, next)                                                                                   \
    X(sub_##type, out, in, in, next)                                                                                   \
    X(mul_##type, out, in, in, next)                                                                                   \
    X(div_##type, out, in, in, next)                                                                                   \
    X(rem_##type, out, in, in, next)                                                                                   \
    X(neg_##type, out, in, no, next)                                                                                   \
    X(compare_##type##_nan_less, out, in, in, next)                                                                    \
    X(compare_##type##_nan_greater, out, in, in, next)

#define JVMKIT_BRANCH_OPCODES(X, suffix, second)                                                                       \
    X(if_eq##suffix, in, second, no, branch)                                                                           \
    X(if_ne##suffix, in, second, no, branch)                                                                           \
    X(if_lt##suffix, in, second, no, branch)                                                                           \
    X(if_ge##suffix, in, second, no, branch)                                                                           \
    X(if_gt##suffix, in, second, no, branch)                                                                           \
    X(if_le##suffix, in, second, no, branch)

// `_32` and `_64` serve integers and floating point alike.
#define JVMKIT_LOAD_OPCODES(X, prefix, b, c, flow)                                                                     \
    X(prefix##_byte, out, b, c, flow)                                                                                  \
    X(prefix##_char, out, b, c, flow)                                                                                  \
    X(prefix##_short, out, b, c, flow)                                                                                 \
    X(prefix##_32, out, b, c, flow)                                                                                    \
    X(prefix##_64, out, b, c, flow)                                                                                    \
    X(prefix##_reference, out, b, c, flow)                                                                             \
    X(prefix##_volatile, out, b, c, flow)

#define JVMKIT_STORE_OPCODES(X, prefix, b, c, flow)                                                                    \
    X(prefix##_boolean, in, b, c, flow)                                                                                \
    X(prefix##_8, in, b, c, flow)                                                                                      \
    X(prefix##_16, in, b, c, flow)                                                                                     \
    X(prefix##_32, in, b, c, flow)                                                                                     \
    X(prefix##_64, in, b, c, flow)                                                                                     \
    X(prefix##_reference, ref, b, c, flow)                                                                             \
    X(prefix##_volatile, any, b, c, flow)

#define JVMKIT_ELEMENT_OPCODES(X, type, value)                                                                         \
    X(load_##type##_element, out, ref, in, may_throw)                                                                  \
    X(store_##type##_element, value, ref, in, may_throw)

#define JVMKIT_OPCODES(X)                                                                                              \
    X(move, out, in, no, next)                                                                                         \
    X(move_reference, out, ref, no, next)                                                                              \
    /* a = constant, which is a slot's bits */                                                                         \
    X(constant_int, out, no, no, next)                                                                                 \
    X(constant_long, out, no, no, next)                                                                                \
    X(constant_float, out, no, no, next)                                                                               \
    X(constant_double, out, no, no, next)                                                                              \
    X(constant_null, out, no, no, next)                                                                                \
    /* a = *root; a dynamic constant of primitive type becomes one of the above */                                     \
    X(resolve_constant, out, no, pool, may_throw)                                                                      \
    X(constant_object, out, no, pool, may_throw)                                                                       \
                                                                                                                       \
    JVMKIT_INTEGER_OPCODES(X, int)                                                                                     \
    JVMKIT_INTEGER_OPCODES(X, long)                                                                                    \
    JVMKIT_FLOATING_OPCODES(X, float)                                                                                  \
    JVMKIT_FLOATING_OPCODES(X, double)                                                                                 \
    X(compare_long, out, in, in, next)                                                                                 \
    X(int_to_long, out, in, no, next)                                                                                  \
    X(int_to_float, out, in, no, next)                                                                                 \
    X(int_to_double, out, in, no, next)                                                                                \
    X(long_to_int, out, in, no, next)                                                                                  \
    X(long_to_float, out, in, no, next)                                                                                \
    X(long_to_double, out, in, no, next)                                                                               \
    X(float_to_int, out, in, no, next)                                                                                 \
    X(float_to_long, out, in, no, next)                                                                                \
    X(float_to_double, out, in, no, next)                                                                              \
    X(double_to_int, out, in, no, next)                                                                                \
    X(double_to_long, out, in, no, next)                                                                               \
    X(double_to_float, out, in, no, next)                                                                              \
    X(int_to_byte, out, in, no, next)                                                                                  \
    X(int_to_char, out, in, no, next)                                                                                  \
    X(int_to_short, out, in, no, next)                                                                                 \
                                                                                                                       \
    /* A backward jump or branch polls, and counts for the compiler, once it has arrived at its target. */             \
    X(jump, no, no, no, jump)                                                                                          \
    JVMKIT_BRANCH_OPCODES(X, , in)                                                                                     \
    JVMKIT_BRANCH_OPCODES(X, _immediate, no)                                                                           \
    X(if_same, ref, ref, no, branch)                                                                                   \
    X(if_different, ref, ref, no, branch)                                                                              \
    X(if_null, ref, no, no, branch)                                                                                    \
    X(if_not_null, ref, no, no, branch)                                                                                \
    X(table_switch, in, no, no, multiway)                                                                              \
    X(lookup_switch, in, no, no, multiway)                                                                             \
    X(return_void, no, no, no, leave)                                                                                  \
    X(return_value, any, no, no, leave)                                                                                \
    X(throw_exception, ref, no, no, raise)                                                                             \
                                                                                                                       \
    /* a is the value, b the object */                                                                                 \
    X(resolve_get_field, out, ref, pool, may_throw)                                                                    \
    JVMKIT_LOAD_OPCODES(X, get_field, ref, pool, may_throw)                                                            \
    X(resolve_put_field, any, ref, pool, may_throw)                                                                    \
    JVMKIT_STORE_OPCODES(X, put_field, ref, pool, may_throw)                                                           \
    X(resolve_get_static, out, no, pool, may_throw)                                                                    \
    JVMKIT_LOAD_OPCODES(X, get_static, no, pool, may_throw)                                                            \
    X(resolve_put_static, any, no, pool, may_throw)                                                                    \
    JVMKIT_STORE_OPCODES(X, put_static, no, pool, may_throw)                                                           \
                                                                                                                       \
    /* a is the value, b the array, c the index; `byte` serves boolean arrays too */                                   \
    JVMKIT_ELEMENT_OPCODES(X, byte, in)                                                                                \
    JVMKIT_ELEMENT_OPCODES(X, char, in)                                                                                \
    JVMKIT_ELEMENT_OPCODES(X, short, in)                                                                               \
    JVMKIT_ELEMENT_OPCODES(X, int, in)                                                                                 \
    JVMKIT_ELEMENT_OPCODES(X, long, in)                                                                                \
    JVMKIT_ELEMENT_OPCODES(X, float, in)                                                                               \
    JVMKIT_ELEMENT_OPCODES(X, double, in)                                                                              \
    JVMKIT_ELEMENT_OPCODES(X, reference, ref)                                                                          \
    X(array_length, out, ref, no, may_throw)                                                                           \
                                                                                                                       \
    /* `type` is the class to make or test for; for a primitive array c is the element's `value_type` */               \
    X(resolve_new_instance, out, no, pool, may_throw)                                                                  \
    X(new_instance, out, no, pool, may_throw)                                                                          \
    X(resolve_new_primitive_array, out, in, no, may_throw)                                                             \
    X(resolve_new_reference_array, out, in, pool, may_throw)                                                           \
    X(new_array, out, in, no, may_throw)                                                                               \
    X(resolve_check_cast, ref, no, pool, may_throw)                                                                    \
    X(check_cast, ref, no, pool, may_throw)                                                                            \
    X(resolve_instance_of, out, ref, pool, may_throw)                                                                  \
    X(instance_of, out, ref, pool, may_throw)                                                                          \
    X(monitor_enter, ref, no, no, may_throw)                                                                           \
    X(monitor_exit, ref, no, no, may_throw)                                                                            \
    /* Ends the constructor of `java.lang.Object`. */                                                                  \
    X(register_finalizer, ref, no, no, may_throw)                                                                      \
                                                                                                                       \
    /* These read the arguments of their `site`, and write a unless its result is void. */                             \
    X(new_multi_array, out, no, pool, call)                                                                            \
    X(resolve_call_static, out, no, pool, call)                                                                        \
    X(resolve_call_special, out, no, pool, call)                                                                       \
    X(resolve_call_virtual, out, no, pool, call)                                                                       \
    X(resolve_call_interface, out, no, pool, call)                                                                     \
    X(resolve_call_dynamic, out, no, pool, call)                                                                       \
    X(call_static, out, no, pool, call)                                                                                \
    X(call_direct, out, no, pool, call)                                                                                \
    X(call_virtual, out, no, pool, call)                                                                               \
    X(call_interface, out, no, pool, call)                                                                             \
    X(call_with_appendix, out, no, pool, call)                                                                         \
    /* The bodies of `intrinsic::invoke_basic`, `link_to_direct` and `link_to_virtual`. */                             \
    X(call_handle, out, no, no, call)                                                                                  \
    X(call_member_direct, out, no, no, call)                                                                           \
    X(call_member_virtual, out, no, no, call)

namespace jvmkit {

enum class opcode : std::uint16_t {
#define JVMKIT_ENUMERATE(name, a, b, c, flow) name,
    JVMKIT_OPCODES(JVMKIT_ENUMERATE)
#undef JVMKIT_ENUMERATE
};

enum class operand_role : std::uint8_t { no, out, in, ref, any, pool };

/// Where control may go from an instruction. Quickening never adds to it.
enum class control_flow : std::uint8_t { next, may_throw, call, branch, jump, multiway, leave, raise };

struct opcode_traits {
    std::string_view name;
    operand_role a, b, c;
    control_flow flow;

    constexpr bool falls_through() const { return flow <= control_flow::branch; }
    constexpr bool can_throw() const {
        return flow == control_flow::may_throw || flow == control_flow::call || flow == control_flow::raise;
    }
};

inline constexpr opcode_traits opcode_table[] = {
#define JVMKIT_DESCRIBE(name, a, b, c, flow)                                                                           \
    {#name, operand_role::a, operand_role::b, operand_role::c, control_flow::flow},
    JVMKIT_OPCODES(JVMKIT_DESCRIBE)
#undef JVMKIT_DESCRIBE
};

constexpr const opcode_traits& traits_of(opcode op) {
    return opcode_table[static_cast<std::size_t>(op)];
}

} // namespace jvmkit
