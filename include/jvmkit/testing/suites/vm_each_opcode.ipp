// Each computing and comparing bytecode by itself, against C++, so that a failure names the instruction at fault.

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/testing/suites/calculator.hpp>

#include <fmt/format.h>

#include <cmath>

namespace jvmkit::testing {
namespace {

using enum bytecode;

template <class Value>
std::vector<Value> corners() {
    using limits = std::numeric_limits<Value>;
    if constexpr (std::is_integral_v<Value>)
        return {0, 1, -1, 7, 33, -98'765, limits::min(), limits::max()};
    else
        return {0, -Value{0}, 1, -2.5, 3e9, -1e20, limits::infinity(), limits::quiet_NaN()};
}

template <class Value>
bool same(Value left, Value right) {
    return slot::of(left).bits == slot::of(right).bits || (std::isnan(left) && std::isnan(right));
}

/// Reports the first wrong result of each bytecode, with the register code that gave it.
class opcode_checker : calculator {
public:
    using calculator::calculator;

    template <class Operand, class Result>
    void unary(bytecode op, Result (*expected)(Operand)) {
        java_class& type = define<Result, Operand>(op);
        for (const Operand operand : corners<Operand>())
            if (!agrees(op, type, expected(operand), fmt::to_string(operand), operand))
                return;
    }

    /// An integer on the right is tried as a constant too, for which there are other opcodes.
    template <class Left, class Right, class Result>
    void binary(bytecode op, Result (*expected)(Left, Right)) {
        const bool divides = op == idiv || op == bytecode::ldiv || op == irem || op == lrem;
        java_class& general = define<Result, Left, Right>(op);
        for (const Right right : corners<Right>()) {
            if (divides && right == 0)
                continue;
            java_class* special = nullptr;
            if constexpr (std::is_integral_v<Right>)
                special = &define<Result, Left>(op, [&](method_builder& code) {
                    sizeof right == 8 ? code.push_long(right) : code.push_int(right);
                });
            for (const Left left : corners<Left>()) {
                const std::string operands = fmt::format("{} and {}", left, right);
                if (!agrees(op, general, expected(left, right), operands, left, right) ||
                    (special != nullptr && !agrees(op, *special, expected(left, right), operands, left)))
                    return;
            }
        }
    }

private:
    template <class Result>
    bool agrees(bytecode op, java_class& type, Result expected, const std::string& operands, auto... arguments) {
        const auto found = vm.call<Result>(type, "f", arguments...);
        const std::string error = vm.take_error();
        if (error.empty() && same(found, expected))
            return true;
        const register_code* code = vm.method_of(type, "f").code;
        FAIL_CHECK(fmt::format("{} of {} gave {}, not {}. It ran as:\n{}", name_of(op), operands,
                               error.empty() ? fmt::to_string(found) : error, expected,
                               code != nullptr ? to_string(*code) : "nothing"));
        return false;
    }
};

/// The bytecodes of one family come in the order int, long, float, double.
template <class Value>
bytecode for_type(bytecode for_int) {
    return bytecode(int(for_int) + 2 * std::is_floating_point_v<Value> + (sizeof(Value) == 8));
}

template <class Integer>
void check_integers(opcode_checker& check) {
    using bits = std::make_unsigned_t<Integer>;
    constexpr int mask = sizeof(Integer) * 8 - 1;
    const auto op = for_type<Integer>;
    check.binary(op(iadd), +[](Integer a, Integer b) { return Integer(bits(a) + bits(b)); });
    check.binary(op(isub), +[](Integer a, Integer b) { return Integer(bits(a) - bits(b)); });
    check.binary(op(imul), +[](Integer a, Integer b) { return Integer(bits(a) * bits(b)); });
    check.binary(op(idiv), +[](Integer a, Integer b) { return b == -1 ? Integer(0 - bits(a)) : a / b; });
    check.binary(op(irem), +[](Integer a, Integer b) { return b == -1 ? 0 : a % b; });
    check.binary(op(iand), +[](Integer a, Integer b) { return a & b; });
    check.binary(op(ior), +[](Integer a, Integer b) { return a | b; });
    check.binary(op(ixor), +[](Integer a, Integer b) { return a ^ b; });
    check.binary(op(ishl), +[](Integer a, int b) { return a << (b & mask); });
    check.binary(op(ishr), +[](Integer a, int b) { return a >> (b & mask); });
    check.binary(op(iushr), +[](Integer a, int b) { return Integer(bits(a) >> (b & mask)); });
    check.unary(op(ineg), +[](Integer a) { return Integer(0 - bits(a)); });
}

template <class Value, int Unordered>
int compare(Value a, Value b) {
    return a < b ? -1 : a > b ? 1 : a == b ? 0 : Unordered;
}

template <class Floating>
void check_floating(opcode_checker& check, bytecode nan_is_less, bytecode nan_is_greater) {
    const auto op = for_type<Floating>;
    check.binary(op(iadd), +[](Floating a, Floating b) { return a + b; });
    check.binary(op(isub), +[](Floating a, Floating b) { return a - b; });
    check.binary(op(imul), +[](Floating a, Floating b) { return a * b; });
    check.binary(op(idiv), +[](Floating a, Floating b) { return a / b; });
    check.binary(op(irem), +[](Floating a, Floating b) { return std::fmod(a, b); });
    check.unary(op(ineg), +[](Floating a) { return -a; });
    check.binary(nan_is_less, &compare<Floating, -1>);
    check.binary(nan_is_greater, &compare<Floating, 1>);
}

template <class From, class To>
To convert(From value) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        using limits = std::numeric_limits<To>;
        if (std::isnan(value))
            return 0;
        if (std::abs(value) >= -From(limits::min()))
            return value < 0 ? limits::min() : limits::max();
    }
    return static_cast<To>(value);
}

template <class Comparison>
void check_branches(opcode_checker& check, bytecode on_one, bytecode on_two) {
    check.unary(on_one, +[](int a) -> int { return Comparison{}(a, 0); });
    check.binary(on_two, +[](int a, int b) -> int { return Comparison{}(a, b); });
}

JVMKIT_VM_TEST("each arithmetic opcode computes what Java says") {
    opcode_checker check{subject};
    check_integers<int>(check);
    check_integers<long>(check);
    check.binary(lcmp, &compare<long, 0>);
    check_floating<float>(check, fcmpl, fcmpg);
    check_floating<double>(check, dcmpl, dcmpg);
}

JVMKIT_VM_TEST("each conversion opcode computes what Java says") {
    opcode_checker check{subject};
    check.unary(i2l, &convert<int, long>);
    check.unary(i2f, &convert<int, float>);
    check.unary(i2d, &convert<int, double>);
    check.unary(l2i, &convert<long, int>);
    check.unary(l2f, &convert<long, float>);
    check.unary(l2d, &convert<long, double>);
    check.unary(f2i, &convert<float, int>);
    check.unary(f2l, &convert<float, long>);
    check.unary(f2d, &convert<float, double>);
    check.unary(d2i, &convert<double, int>);
    check.unary(d2l, &convert<double, long>);
    check.unary(d2f, &convert<double, float>);
    check.unary(i2b, +[](int a) -> int { return std::int8_t(a); });
    check.unary(i2c, +[](int a) -> int { return std::uint16_t(a); });
    check.unary(i2s, +[](int a) -> int { return std::int16_t(a); });
}

JVMKIT_VM_TEST("each branch opcode is taken when Java says") {
    opcode_checker check{subject};
    check_branches<std::equal_to<>>(check, ifeq, if_icmpeq);
    check_branches<std::not_equal_to<>>(check, ifne, if_icmpne);
    check_branches<std::less<>>(check, iflt, if_icmplt);
    check_branches<std::greater_equal<>>(check, ifge, if_icmpge);
    check_branches<std::greater<>>(check, ifgt, if_icmpgt);
    check_branches<std::less_equal<>>(check, ifle, if_icmple);
}

} // namespace
} // namespace jvmkit::testing
