#include <jit/frontend/parser.hpp>
#include <jvmkit/runtime/exceptions.hpp>

#include <cmath>

namespace jvmkit::jit {
namespace {

template <class Floating>
word remainder_of_bits(slot dividend, slot divisor) {
    return slot::of(std::fmod(dividend.as<Floating>(), divisor.as<Floating>())).bits;
}

} // namespace

void parser::divide(op kind, rep of) {
    node* dividend = use(scope_->at().b, of);
    node* divisor = use(scope_->at().c, of);
    check({condition::not_equal, divisor, constant(of, 0)}, [&] { call_thrower(entry_of(throw_division_by_zero)); });
    if (current != nullptr)
        define(binary(kind, dividend, divisor));
}

node* parser::floating_remainder(rep of) {
    const void* function = entry_of(of == rep::float32 ? remainder_of_bits<float> : remainder_of_bits<double>);
    node* dividend = to_slot_bits(use(scope_->at().b, of));
    node* divisor = to_slot_bits(use(scope_->at().c, of));
    return from_slot_bits(of, call_leaf(function, rep::int64, {dividend, divisor}));
}

void parser::parse_arithmetic(opcode code) {
    const instruction& at = scope_->at();
    const auto plain = [&](op kind, rep of) { define(binary(kind, use(at.b, of), use(at.c, of))); };
    const auto shift = [&](op kind, rep of) { define(binary(kind, use(at.b, of), use(at.c, rep::int32))); };
    const auto immediate = [&](op kind, rep of) { define(binary(kind, use(at.b, of), constant(of, at.immediate()))); };
    const auto negate = [&](rep of) { define(numbered(op::negate, of, {use(at.b, of)})); };
    const auto convert = [&](rep from, rep to) { define(conversion(op::convert, to, use(at.b, from))); };
    const auto compare = [&](rep of, std::int64_t unordered) {
        define(numbered(op::compare, rep::int32, {use(at.b, of), use(at.c, of)}, unordered));
    };

#define JVMKIT_BOTH_FORMS(name, type, how, kind, of)                                                                   \
    case opcode::name##_##type: return how(op::kind, of);                                                              \
    case opcode::name##_##type##_immediate: return immediate(op::kind, of);
#define JVMKIT_INTEGER_CASES(type, of)                                                                                 \
    JVMKIT_BOTH_FORMS(add, type, plain, add, of)                                                                       \
    JVMKIT_BOTH_FORMS(mul, type, plain, multiply, of)                                                                  \
    case opcode::and_##type: return plain(op::bit_and, of);                                                            \
    case opcode::or_##type: return plain(op::bit_or, of);                                                              \
    case opcode::xor_##type: return plain(op::bit_xor, of);                                                            \
    case opcode::and_##type##_immediate: return immediate(op::bit_and, of);                                            \
    case opcode::or_##type##_immediate: return immediate(op::bit_or, of);                                              \
    case opcode::xor_##type##_immediate:                                                                               \
        return immediate(op::bit_xor, of);                                                                             \
        JVMKIT_BOTH_FORMS(shl, type, shift, shift_left, of)                                                            \
        JVMKIT_BOTH_FORMS(shr, type, shift, shift_right, of)                                                           \
        JVMKIT_BOTH_FORMS(ushr, type, shift, shift_right_unsigned, of)                                                 \
    case opcode::sub_##type: return plain(op::subtract, of);                                                           \
    case opcode::div_##type: return divide(op::divide, of);                                                            \
    case opcode::rem_##type: return divide(op::remainder, of);                                                         \
    case opcode::neg_##type: return define(binary(op::subtract, constant(of, 0), use(at.b, of)));
#define JVMKIT_FLOATING_CASES(type, of)                                                                                \
    case opcode::add_##type: return plain(op::add, of);                                                                \
    case opcode::sub_##type: return plain(op::subtract, of);                                                           \
    case opcode::mul_##type: return plain(op::multiply, of);                                                           \
    case opcode::div_##type: return plain(op::divide, of);                                                             \
    case opcode::rem_##type: return define(floating_remainder(of));                                                    \
    case opcode::neg_##type: return negate(of);                                                                        \
    case opcode::compare_##type##_nan_less: return compare(of, -1);                                                    \
    case opcode::compare_##type##_nan_greater: return compare(of, 1);

    switch (code) {
        JVMKIT_INTEGER_CASES(int, rep::int32)
        JVMKIT_INTEGER_CASES(long, rep::int64)
        JVMKIT_FLOATING_CASES(float, rep::float32)
        JVMKIT_FLOATING_CASES(double, rep::float64)
    case opcode::compare_long: return compare(rep::int64, 0);
    case opcode::int_to_long: return convert(rep::int32, rep::int64);
    case opcode::int_to_float: return convert(rep::int32, rep::float32);
    case opcode::int_to_double: return convert(rep::int32, rep::float64);
    case opcode::long_to_int: return convert(rep::int64, rep::int32);
    case opcode::long_to_float: return convert(rep::int64, rep::float32);
    case opcode::long_to_double: return convert(rep::int64, rep::float64);
    case opcode::float_to_int: return convert(rep::float32, rep::int32);
    case opcode::float_to_long: return convert(rep::float32, rep::int64);
    case opcode::float_to_double: return convert(rep::float32, rep::float64);
    case opcode::double_to_int: return convert(rep::float64, rep::int32);
    case opcode::double_to_long: return convert(rep::float64, rep::int64);
    case opcode::double_to_float: return convert(rep::float64, rep::float32);
    case opcode::int_to_byte: return define(narrow_to(value_type::byte, use(at.b, rep::int32)));
    case opcode::int_to_char: return define(narrow_to(value_type::char_, use(at.b, rep::int32)));
    case opcode::int_to_short: return define(narrow_to(value_type::short_, use(at.b, rep::int32)));
    default: return trap();
    }
#undef JVMKIT_BOTH_FORMS
#undef JVMKIT_INTEGER_CASES
#undef JVMKIT_FLOATING_CASES
}

} // namespace jvmkit::jit
