#pragma once

// Runs of instructions that an interpreter does with one dispatch. Each part is a form that no longer changes, and
// follows the part before it; what follows a `jump` is its target. Only the first instruction's form is changed, so the
// others can still be jumped to. docs/interpreter.md gives the profile that chose them.

// Each takes parts with a `part_link` between them, and gives X(name, first, link, second, link, third, link, fourth).
#define JVMKIT_TWO(X, a, ab, b) X(a##_##ab##_##b, a, ab, b, then, none, then, none)
#define JVMKIT_THREE(X, a, ab, b, bc, c) X(a##_##ab##_##b##_##bc##_##c, a, ab, b, bc, c, then, none)
#define JVMKIT_FOUR(X, a, ab, b, bc, c, cd, d) X(a##_##ab##_##b##_##bc##_##c##_##cd##_##d, a, ab, b, bc, c, cd, d)

#define JVMKIT_SUPERINSTRUCTIONS(X)                                                                                    \
    JVMKIT_TWO(X, add_int_immediate, into_c, and_int)                                                                  \
    JVMKIT_TWO(X, add_int_immediate, into_c, load_int_element)                                                         \
    JVMKIT_TWO(X, add_int_immediate, then, jump)                                                                       \
    JVMKIT_FOUR(X, add_int_immediate, then, jump, then, array_length, into_b, if_ge)                                   \
    JVMKIT_THREE(X, add_int_immediate, then, jump, then, if_ge)                                                        \
    JVMKIT_TWO(X, and_int_immediate, into_a, if_eq_immediate)                                                          \
    JVMKIT_TWO(X, and_int_immediate, into_a, return_value)                                                             \
    JVMKIT_TWO(X, array_length, into_b, if_ge)                                                                         \
    JVMKIT_TWO(X, check_cast, then, move_reference)                                                                    \
    JVMKIT_TWO(X, check_cast, then, return_value)                                                                      \
    JVMKIT_TWO(X, compare_double_nan_less, into_a, if_eq_immediate)                                                    \
    JVMKIT_TWO(X, compare_float_nan_greater, into_a, if_ge_immediate)                                                  \
    JVMKIT_TWO(X, compare_float_nan_greater, into_a, if_gt_immediate)                                                  \
    JVMKIT_TWO(X, compare_float_nan_less, into_a, if_le_immediate)                                                     \
    JVMKIT_TWO(X, constant_double, into_b, mul_double)                                                                 \
    JVMKIT_TWO(X, constant_double, into_c, compare_double_nan_greater)                                                 \
    JVMKIT_TWO(X, constant_double, into_c, compare_double_nan_less)                                                    \
    JVMKIT_THREE(X, constant_double, into_c, compare_double_nan_less, into_a, if_ne_immediate)                         \
    JVMKIT_TWO(X, constant_float, into_b, div_float)                                                                   \
    JVMKIT_TWO(X, constant_float, into_b, sub_float)                                                                   \
    JVMKIT_TWO(X, constant_int, into_a, if_ge)                                                                         \
    JVMKIT_TWO(X, constant_int, into_a, put_field_32)                                                                  \
    JVMKIT_TWO(X, constant_int, into_a, put_field_boolean)                                                             \
    JVMKIT_TWO(X, constant_int, into_a, return_value)                                                                  \
    JVMKIT_TWO(X, constant_int, into_b, move)                                                                          \
    JVMKIT_TWO(X, constant_int, then, call_virtual)                                                                    \
    JVMKIT_TWO(X, constant_int, then, constant_int)                                                                    \
    JVMKIT_TWO(X, constant_int, then, enter_direct)                                                                    \
    JVMKIT_TWO(X, constant_int, then, jump)                                                                            \
    JVMKIT_TWO(X, constant_long, into_c, and_long)                                                                     \
    JVMKIT_TWO(X, constant_long, into_c, compare_long)                                                                 \
    JVMKIT_THREE(X, constant_long, into_c, compare_long, into_a, if_eq_immediate)                                      \
    JVMKIT_THREE(X, constant_long, into_c, compare_long, into_a, if_ne_immediate)                                      \
    JVMKIT_TWO(X, constant_null, into_a, put_field_reference)                                                          \
    JVMKIT_TWO(X, constant_null, into_a, return_value)                                                                 \
    JVMKIT_THREE(X, fold_bit_cast, into_b, sub_float, into_b, mul_float)                                               \
    JVMKIT_TWO(X, fold_empty_constructor, then, put_field_reference)                                                   \
    JVMKIT_THREE(X, fold_empty_static, then, int_to_byte, into_a, return_value)                                        \
    JVMKIT_TWO(X, get_field_32, into_a, if_ne_immediate)                                                               \
    JVMKIT_TWO(X, get_field_32, into_a, put_field_32)                                                                  \
    JVMKIT_TWO(X, get_field_32, into_a, return_value)                                                                  \
    JVMKIT_THREE(X, get_field_32, into_b, add_int_immediate, into_a, put_field_32)                                     \
    JVMKIT_TWO(X, get_field_32, into_b, if_ge)                                                                         \
    JVMKIT_TWO(X, get_field_32, into_b, mul_float)                                                                     \
    JVMKIT_THREE(X, get_field_32, into_b, mul_float, into_c, add_float)                                                \
    JVMKIT_TWO(X, get_field_32, into_c, add_float)                                                                     \
    JVMKIT_TWO(X, get_field_32, into_c, mul_float)                                                                     \
    JVMKIT_TWO(X, get_field_32, then, add_int)                                                                         \
    JVMKIT_TWO(X, get_field_32, then, enter_direct)                                                                    \
    JVMKIT_TWO(X, get_field_32, then, get_field_32)                                                                    \
    JVMKIT_THREE(X, get_field_32, then, get_field_32, into_c, mul_float)                                               \
    JVMKIT_FOUR(X, get_field_32, then, get_field_32, into_c, mul_float, into_c, add_float)                             \
    JVMKIT_TWO(X, get_field_32, then, if_ne)                                                                           \
    JVMKIT_TWO(X, get_field_64, into_a, return_value)                                                                  \
    JVMKIT_THREE(X, get_field_64, into_b, add_long_immediate, into_a, put_field_64)                                    \
    JVMKIT_TWO(X, get_field_64, into_c, mul_double)                                                                    \
    JVMKIT_THREE(X, get_field_64, into_c, mul_double, into_c, add_double)                                              \
    JVMKIT_FOUR(X, get_field_64, then, get_field_64, into_c, mul_double, then, get_field_64)                           \
    JVMKIT_TWO(X, get_field_byte, into_a, if_eq_immediate)                                                             \
    JVMKIT_TWO(X, get_field_byte, into_a, if_ne_immediate)                                                             \
    JVMKIT_TWO(X, get_field_reference, into_a, if_not_null)                                                            \
    JVMKIT_TWO(X, get_field_reference, into_a, if_null)                                                                \
    JVMKIT_TWO(X, get_field_reference, into_a, put_field_reference)                                                    \
    JVMKIT_TWO(X, get_field_reference, into_a, return_value)                                                           \
    JVMKIT_TWO(X, get_field_reference, into_b, array_length)                                                           \
    JVMKIT_THREE(X, get_field_reference, into_b, array_length, into_b, if_ge)                                          \
    JVMKIT_THREE(X, get_field_reference, into_b, array_length, into_call, enter_direct)                                \
    JVMKIT_TWO(X, get_field_reference, into_b, get_field_32)                                                           \
    JVMKIT_TWO(X, get_field_reference, into_b, load_int_element)                                                       \
    JVMKIT_TWO(X, get_field_reference, into_b, load_reference_element)                                                 \
    JVMKIT_TWO(X, get_field_reference, into_call, enter_direct)                                                        \
    JVMKIT_TWO(X, get_field_reference, into_call, fold_getter_reference)                                               \
    JVMKIT_TWO(X, get_field_reference, then, call_interface)                                                           \
    JVMKIT_TWO(X, get_field_reference, then, call_virtual)                                                             \
    JVMKIT_TWO(X, get_field_reference, then, constant_int)                                                             \
    JVMKIT_TWO(X, get_field_reference, then, enter_direct)                                                             \
    JVMKIT_TWO(X, get_field_volatile, into_a, return_value)                                                            \
    JVMKIT_THREE(X, get_static_byte, into_a, if_eq_immediate, then, get_field_byte)                                    \
    JVMKIT_FOUR(X, get_static_byte, into_a, if_eq_immediate, then, get_field_byte, into_a, return_value)               \
    JVMKIT_TWO(X, get_static_byte, into_a, if_ne_immediate)                                                            \
    JVMKIT_TWO(X, get_static_reference, into_a, return_value)                                                          \
    JVMKIT_TWO(X, get_static_reference, into_b, if_different)                                                          \
    JVMKIT_TWO(X, get_static_reference, into_b, if_same)                                                               \
    JVMKIT_TWO(X, if_eq_immediate, then, get_field_reference)                                                          \
    JVMKIT_THREE(X, if_eq_immediate, then, get_field_reference, then, enter_static)                                    \
    JVMKIT_TWO(X, if_eq_immediate, then, return_value)                                                                 \
    JVMKIT_THREE(X, if_lt_immediate, then, array_length, into_b, if_lt)                                                \
    JVMKIT_THREE(X, if_ne_immediate, then, constant_int, into_a, return_value)                                         \
    JVMKIT_TWO(X, instance_of, into_a, if_eq_immediate)                                                                \
    JVMKIT_TWO(X, int_to_byte, into_a, store_byte_element)                                                             \
    JVMKIT_TWO(X, int_to_long, into_b, shl_long_immediate)                                                             \
    JVMKIT_TWO(X, load_byte_element, into_b, and_int_immediate)                                                        \
    JVMKIT_FOUR(X, load_byte_element, into_b, and_int_immediate, into_b, int_to_char, into_a, return_value)            \
    JVMKIT_TWO(X, load_byte_element, then, add_int)                                                                    \
    JVMKIT_TWO(X, load_byte_element, then, int_to_byte)                                                                \
    JVMKIT_THREE(X, load_double_element, into_c, mul_double, into_c, add_double)                                       \
    JVMKIT_FOUR(X, load_double_element, into_c, mul_double, into_c, add_double, into_a, store_double_element)          \
    JVMKIT_THREE(X, load_double_element, into_c, mul_double, into_c, sub_double)                                       \
    JVMKIT_TWO(X, load_double_element, then, add_int)                                                                  \
    JVMKIT_TWO(X, load_double_element, then, load_double_element)                                                      \
    JVMKIT_TWO(X, load_reference_element, into_a, if_null)                                                             \
    JVMKIT_TWO(X, load_reference_element, into_a, return_value)                                                        \
    JVMKIT_TWO(X, load_reference_element, into_b, load_double_element)                                                 \
    JVMKIT_TWO(X, long_to_int, into_a, return_value)                                                                   \
    JVMKIT_TWO(X, move, then, add_int_immediate)                                                                       \
    JVMKIT_FOUR(X, move, then, add_int_immediate, then, jump, then, if_ge)                                             \
    JVMKIT_TWO(X, mul_double, into_c, add_double)                                                                      \
    JVMKIT_THREE(X, mul_double, into_c, add_double, into_a, store_double_element)                                      \
    JVMKIT_TWO(X, mul_double, into_c, sub_double)                                                                      \
    JVMKIT_THREE(X, mul_double, into_c, sub_double, into_a, store_double_element)                                      \
    JVMKIT_THREE(X, mul_double, into_c, sub_double, into_c, sub_double)                                                \
    JVMKIT_TWO(X, mul_float, into_c, add_float)                                                                        \
    JVMKIT_TWO(X, new_instance, then, enter_direct)                                                                    \
    JVMKIT_TWO(X, put_field_32, then, put_field_32)                                                                    \
    JVMKIT_TWO(X, put_field_32, then, return_value)                                                                    \
    JVMKIT_TWO(X, put_field_64, then, return_void)                                                                     \
    JVMKIT_TWO(X, put_field_reference, then, return_void)                                                              \
    JVMKIT_TWO(X, shr_int, into_a, return_value)                                                                       \
    JVMKIT_TWO(X, sub_float, into_b, mul_float)                                                                        \
    JVMKIT_TWO(X, sub_int, into_a, if_le_immediate)                                                                    \
    JVMKIT_TWO(X, ushr_long_immediate, into_b, long_to_int)
