// The builder's constant folding and strength reduction. Floating-point arithmetic is left as it is.

#include <jit/ir/builder.hpp>

#include <bit>
#include <limits>

namespace jvmkit::jit {
namespace {

bool is_commutative(op kind) {
    return kind == op::add || kind == op::multiply || kind == op::bit_and || kind == op::bit_or ||
           kind == op::bit_xor || kind == op::minimum || kind == op::maximum;
}

bool is_shift(op kind) {
    return kind == op::shift_left || kind == op::shift_right || kind == op::shift_right_unsigned;
}

int width_of(const node& value) {
    return value.rep == rep::int32 ? 32 : 64;
}

/// The result is right modulo the operands' width.
std::optional<word> evaluate(op kind, const node& left, const node& right) {
    const auto a = static_cast<word>(left.value);
    const auto b = static_cast<word>(right.value);
    const word distance = b & static_cast<word>(width_of(left) - 1);
    switch (kind) {
    case op::add: return a + b;
    case op::subtract: return a - b;
    case op::multiply: return a * b;
    case op::bit_and: return a & b;
    case op::bit_or: return a | b;
    case op::bit_xor: return a ^ b;
    case op::shift_left: return a << distance;
    case op::shift_right: return left.signed_value() >> distance;
    case op::shift_right_unsigned: return a >> distance;
    case op::minimum: return std::min(left.signed_value(), right.signed_value());
    case op::maximum: return std::max(left.signed_value(), right.signed_value());
    default: return std::nullopt;
    }
}

/// Whether wrapping `value` into the range of `subword` would change nothing.
bool fits(const node& value, value_type subword) {
    if (value.is(op::test))
        return true;
    const bool ranged = value.is(op::narrow_to) || value.is(op::heap_load) || value.is(op::load);
    return ranged && (value.stored == subword || (value.stored == value_type::byte && subword == value_type::short_));
}

} // namespace

node* builder::binary(op kind, node* left, node* right) {
    if (is_commutative(kind) && left->is(op::constant) && !right->is(op::constant))
        std::swap(left, right);
    if (!is_floating(left->rep))
        if (node* folded = fold_binary(kind, left, right))
            return folded;
    return numbered(kind, left->rep == rep::reference ? rep::address : left->rep, {left, right});
}

node* builder::fold_binary(op kind, node* left, node* right) {
    if (!right->is(op::constant))
        return left == right && (kind == op::subtract || kind == op::bit_xor) ? constant(left->rep, 0) : nullptr;
    if (left->is(op::constant))
        if (const auto value = evaluate(kind, *left, *right))
            return constant(left->rep == rep::reference ? rep::int64 : left->rep, static_cast<std::int64_t>(*value));

    const std::int64_t operand = right->signed_value();
    if (is_shift(kind)) {
        const std::int64_t distance = operand & (width_of(*left) - 1);
        if (distance == 0)
            return left;
        return distance == operand ? nullptr : binary(kind, left, int32(static_cast<std::int32_t>(distance)));
    }
    const auto bits = static_cast<word>(right->value);
    switch (kind) {
    case op::subtract: return binary(op::add, left, constant(right->rep, static_cast<std::int64_t>(0 - bits)));
    case op::add:
        if (left->is(op::add) && left->inputs[1]->is(op::constant) && left->rep != rep::int32)
            return binary(op::add, left->inputs[0], binary(op::add, left->inputs[1], right));
        return operand == 0 ? left : nullptr;
    case op::bit_or:
    case op::bit_xor: return operand == 0 ? left : nullptr;
    case op::bit_and:
        if (operand == -1 || (operand == 1 && left->is(op::test)))
            return left;
        return operand == 0 ? right : nullptr;
    case op::multiply:
        if (std::has_single_bit(bits))
            return binary(op::shift_left, left, int32(std::countr_zero(bits)));
        return operand == 0 ? right : nullptr;
    case op::divide: return divide_by_constant(left, operand);
    case op::remainder:
        if (node* quotient = divide_by_constant(left, operand))
            return binary(op::subtract, left, binary(op::multiply, quotient, right));
        return nullptr;
    default: return nullptr;
    }
}

// Granlund and Montgomery, "Division by invariant integers using multiplication" (1994), figures 5.1 and 5.2.
node* builder::divide_by_constant(node* dividend, std::int64_t divisor) {
    const int width = width_of(*dividend);
    if (divisor == 0 || divisor == std::numeric_limits<std::int64_t>::min() >> (64 - width))
        return nullptr;
    if (divisor < 0)
        return binary(op::subtract, constant(dividend->rep, 0), divide_by_constant(dividend, -divisor));
    if (divisor == 1)
        return dividend;

    const auto magnitude = static_cast<word>(divisor);
    const int log = 64 - std::countl_zero(magnitude - 1);
    node* sign = binary(op::shift_right, dividend, int32(width - 1));
    if (std::has_single_bit(magnitude)) {
        node* bias = binary(op::shift_right_unsigned, sign, int32(width - log));
        return binary(op::shift_right, binary(op::add, dividend, bias), int32(log));
    }

    const auto multiplier =
        static_cast<std::int64_t>((static_cast<__uint128_t>(1) << (width + log - 1)) / magnitude + 1);
    node* floor = nullptr;
    if (width == 32) {
        node* product = binary(op::multiply, conversion(op::convert, rep::int64, dividend), int64(multiplier));
        floor = conversion(op::convert, rep::int32, binary(op::shift_right, product, int32(width + log - 1)));
    } else {
        node* high = binary(op::add, binary(op::multiply_high, dividend, int64(multiplier)), dividend);
        floor = binary(op::shift_right, high, int32(log - 1));
    }
    return binary(op::subtract, floor, sign);
}

node* builder::conversion(op kind, rep to, node* from) {
    if (from->rep == to)
        return from;
    const bool between_integers = !is_floating(to) && !is_floating(from->rep);
    if (from->is(op::constant) && (between_integers || kind == op::bit_cast))
        return constant(to, kind == op::convert ? from->signed_value() : from->value);

    const bool undoes_widening =
        between_integers && to == rep::int32 && (from->is(op::convert) || from->is(op::widen_unsigned));
    const bool undoes_cast = kind == op::bit_cast && from->is(op::bit_cast) && to != rep::reference;
    if ((undoes_widening || undoes_cast) && from->inputs[0]->rep == to)
        return from->inputs[0];
    return numbered(kind, to, {from});
}

node* builder::narrow_to(value_type subword, node* from) {
    if (from->is(op::constant)) {
        switch (subword) {
        case value_type::boolean: return int32(static_cast<std::uint8_t>(from->value));
        case value_type::byte: return int32(static_cast<std::int8_t>(from->value));
        case value_type::char_: return int32(static_cast<std::uint16_t>(from->value));
        default: return int32(static_cast<std::int16_t>(from->value));
        }
    }
    if (fits(*from, subword))
        return from;
    node* made = ir.new_node(op::narrow_to, rep::int32, std::span(&from, 1));
    made->stored = subword;
    return numbered(made);
}

} // namespace jvmkit::jit
