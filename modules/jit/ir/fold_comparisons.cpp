// The builder's reasoning about conditions.

#include <jit/ir/builder.hpp>

namespace jvmkit::jit {
namespace {

bool evaluate(condition test, std::int64_t left, std::int64_t right) {
    switch (test) {
    case condition::equal: return left == right;
    case condition::less: return left < right;
    case condition::greater: return left > right;
    case condition::below: return static_cast<word>(left) < static_cast<word>(right);
    case condition::above: return static_cast<word>(left) > static_cast<word>(right);
    default: return !evaluate(negated(test), left, right);
    }
}

/// Whether `known` implies `wanted` for the same integer operands.
bool implies(condition known, condition wanted) {
    using enum condition;
    switch (known) {
    case equal: return evaluate(wanted, 0, 0);
    case less: return wanted == less || wanted == less_equal || wanted == not_equal;
    case greater: return wanted == greater || wanted == greater_equal || wanted == not_equal;
    case below: return wanted == below || wanted == below_equal || wanted == not_equal;
    case above: return wanted == above || wanted == above_equal || wanted == not_equal;
    default: return wanted == known;
    }
}

bool is_equality(condition test) {
    return test == condition::equal || test == condition::not_equal;
}

bool is_never_negative(const node& value) {
    switch (value.op) {
    case op::array_length:
    case op::test: return true;
    case op::constant: return value.signed_value() >= 0;
    case op::bit_and: return value.inputs[1]->is(op::constant) && value.inputs[1]->signed_value() >= 0;
    case op::shift_right_unsigned: return value.inputs[1]->is(op::constant);
    case op::narrow_to:
    case op::heap_load: return value.stored == value_type::char_;
    default: return false;
    }
}

/// A signed test of a floating-point `compare` against zero, as a test of what it compares.
comparison floating_comparison(condition test, const node& compare) {
    node* left = compare.inputs[0];
    node* right = compare.inputs[1];
    if (compare.value > 0) {
        std::swap(left, right);
        test = mirrored(test);
    }
    constexpr auto to_unsigned = static_cast<unsigned>(condition::below) - static_cast<unsigned>(condition::less);
    return {is_equality(test) ? test : static_cast<condition>(static_cast<unsigned>(test) + to_unsigned), left, right};
}

} // namespace

comparison builder::simplify(comparison test) {
    if (is_floating(test.left->rep))
        return test;
    if (test.left->is_floating() && !test.left->is(op::stack_pointer) && !test.right->is(op::constant))
        test = {mirrored(test.condition), test.right, test.left};
    if (!test.right->is_constant(0) || test.condition >= condition::below)
        return test;

    const node& left = *test.left;
    if (left.is(op::compare))
        return is_floating(left.inputs[0]->rep) ? floating_comparison(test.condition, left)
                                                : simplify({test.condition, left.inputs[0], left.inputs[1]});
    if (left.is(op::test) && is_equality(test.condition)) {
        const comparison inner{left.condition, left.inputs[0], left.inputs[1]};
        return test.condition == condition::not_equal ? inner : !inner;
    }
    return test;
}

std::optional<bool> builder::decide(comparison test) const {
    const node& left = *test.left;
    const node& right = *test.right;
    if (is_floating(left.rep))
        return std::nullopt;
    if (&left == &right)
        return evaluate(test.condition, 0, 0);
    if (left.is(op::constant) && right.is(op::constant))
        return evaluate(test.condition, left.signed_value(), right.signed_value());

    // There is one node for each object and each piece of metadata, so different nodes are different values.
    const bool distinct = (left.op == right.op && (left.is(op::object) || left.is(op::metadata))) ||
                          (right.is_constant(0) && (left.known.not_null || left.is(op::metadata)));
    if (distinct && is_equality(test.condition))
        return test.condition == condition::not_equal;
    if (right.is_constant(0) && is_never_negative(left) &&
        (test.condition == condition::less || test.condition == condition::greater_equal))
        return test.condition == condition::greater_equal;

    std::optional<bool> outcome;
    const auto settles = [&](const fact& known) {
        if (known.kind != fact::kinds::comparison)
            return false;
        if (known.other != &right) {
            // What is below an array's length is not negative.
            outcome = test.condition == condition::greater_equal;
            return right.is_constant(0) && known.condition == condition::below && is_never_negative(*known.other) &&
                   (test.condition == condition::less || test.condition == condition::greater_equal);
        }
        outcome = implies(known.condition, test.condition);
        return *outcome || implies(known.condition, negated(test.condition));
    };
    return number_values_ && find_fact(&left, settles) != nullptr ? outcome : std::nullopt;
}

node* builder::materialize(comparison test) {
    test = simplify(test);
    if (const auto outcome = decide(test))
        return int32(*outcome ? 1 : 0);
    node* made = ir.new_node(op::test, rep::int32, std::array{test.left, test.right});
    made->condition = test.condition;
    return numbered(made);
}

} // namespace jvmkit::jit
