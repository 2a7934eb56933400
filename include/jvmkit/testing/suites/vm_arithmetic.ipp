#include <jvmkit/testing/suites/calculator.hpp>

#include <cmath>
#include <random>

namespace jvmkit::testing {
namespace {

using enum bytecode;

JVMKIT_VM_TEST("integer arithmetic wraps, and shifts mask their distance") {
    calculator java{subject};
    CHECK(java.run<int>(idiv, INT32_MIN, -1) == INT32_MIN);
    CHECK(java.run<int>(irem, INT32_MIN, -1) == 0);
    CHECK(java.run<long>(bytecode::ldiv, INT64_MIN, -1L) == INT64_MIN);
    CHECK(java.run<long>(lrem, -7L, 2L) == -1);
    CHECK(java.run<int>(ineg, INT32_MIN) == INT32_MIN);
    CHECK(java.run<int>(ishl, 1, 33) == 2);
    CHECK(java.run<long>(lshr, -8L, 65) == -4);
    CHECK(java.run<long>(lushr, -1L, -1) == 1);
    CHECK(java.run<int>(lcmp, INT64_MIN, 1L) == -1);
    java.run<long>(lrem, 1L, 0L);
    CHECK(java.vm.take_error() == "java.lang.ArithmeticException: / by zero");
}

JVMKIT_VM_TEST("conversions saturate, and NaN is unordered") {
    calculator java{subject};
    CHECK(java.run<int>(f2i, NAN) == 0);
    CHECK(java.run<int>(f2i, 2147483648.0F) == INT32_MAX);
    CHECK(java.run<int>(d2i, -2147483648.9) == INT32_MIN);
    CHECK(java.run<int>(d2i, -1.9) == -1);
    CHECK(java.run<long>(d2l, 1e300) == INT64_MAX);
    CHECK(java.run<long>(i2l, -1) == -1);
    CHECK(java.run<int>(i2b, 0x180) == -128);
    CHECK(java.run<int>(i2c, -1) == 0xFFFF);
    CHECK(java.run<int>(fcmpl, NAN, 0.0F) == -1);
    CHECK(java.run<int>(dcmpg, 0.0, double{NAN}) == 1);
    CHECK(java.run<int>(dcmpl, -0.0, 0.0) == 0);
    CHECK(java.run<double>(bytecode::drem, -5.5, 2.0) == -1.5);
    CHECK(std::signbit(java.run<float>(fneg, 0.0F)));
}

/// Writes a random method, and runs it on a plain stack machine as it goes.
class random_program {
public:
    static constexpr std::array<std::int32_t, 3> arguments{7, -123456789, INT32_MIN};

    random_program(method_builder& code, std::mt19937& random) : code_(code.max_stack(64)), random_(random) {
        for (int step = 0; step < 60; ++step)
            stack_.size() < 4 ? push() : any_step();
        for (unsigned local = 0; local < locals_.size(); ++local)
            load(local);
        while (stack_.size() > 1) {
            constant(31);
            compute(imul);
            compute(iadd);
        }
        code_.op(ireturn);
    }

    std::int32_t result() const { return stack_.back(); }

private:
    unsigned below(std::size_t limit) { return random_() % limit; }
    std::int32_t take() {
        const std::int32_t value = stack_.back();
        stack_.pop_back();
        return value;
    }

    void load(unsigned local) {
        code_.iload(local);
        stack_.push_back(locals_[local]);
    }
    void constant(std::int32_t value) {
        code_.push_int(value);
        stack_.push_back(value);
    }
    void push() {
        constexpr std::int32_t corners[] = {0, 1, -1, 33, 70000, INT32_MIN, INT32_MAX};
        below(2) == 0 ? load(below(locals_.size())) : constant(corners[below(std::size(corners))]);
    }

    void any_step() {
        constexpr bytecode operators[] = {iadd, isub, imul, iand, ior, ixor, ishl, ishr, iushr};
        const unsigned local = below(locals_.size());
        switch (stack_.size() > 12 ? 0 : below(7)) {
        case 0: return compute(operators[below(std::size(operators))]);
        case 1: return push();
        case 2:
            code_.istore(local);
            locals_[local] = take();
            return;
        case 3:
            code_.iinc(local, -3);
            locals_[local] = apply(iadd, locals_[local], -3);
            return;
        case 4: code_.op(swap); return std::swap(stack_.end()[-1], stack_.end()[-2]);
        case 5: return duplicate(1 + below(2), below(3));
        default: return branch_over_negation(below(6));
        }
    }

    static std::int32_t apply(bytecode op, std::uint32_t left, std::uint32_t right) {
        switch (op) {
        case iadd: return left + right;
        case isub: return left - right;
        case imul: return left * right;
        case iand: return left & right;
        case ior: return left | right;
        case ixor: return left ^ right;
        case ishl: return left << right % 32;
        case ishr: return static_cast<std::int32_t>(left) >> right % 32;
        default: return left >> right % 32;
        }
    }
    void compute(bytecode op) {
        code_.op(op);
        const std::int32_t right = take();
        stack_.back() = apply(op, stack_.back(), right);
    }

    void duplicate(unsigned count, unsigned skipped) {
        code_.op(bytecode(int(count == 1 ? bytecode::dup : bytecode::dup2) + skipped));
        const std::vector<std::int32_t> copied(stack_.end() - count, stack_.end());
        stack_.insert(stack_.end() - count - skipped, copied.begin(), copied.end());
    }

    void branch_over_negation(unsigned condition) {
        const label over = code_.new_label();
        code_.branch(bytecode(int(if_icmpeq) + condition), over).op(ineg).bind(over);
        const std::int32_t right = take(), left = take();
        const bool outcomes[] = {left == right, left != right, (left < right),
                                 left >= right, left > right,  left <= right};
        if (!outcomes[condition])
            stack_.back() = apply(isub, 0, stack_.back());
    }

    method_builder& code_;
    std::mt19937& random_;
    std::array<std::int32_t, 3> locals_ = arguments;
    std::vector<std::int32_t> stack_;
};

JVMKIT_VM_TEST("random integer programs agree with a stack machine") {
    test_vm vm = subject.start();
    std::mt19937 random(2027);
    for (int round = 0; round < 1000; ++round) {
        class_builder source("Random" + std::to_string(round));
        const random_program program(source.static_method("f", "(III)I"), random);
        const auto [x, y, z] = random_program::arguments;
        CAPTURE(round);
        REQUIRE(vm.call<int>(vm.define(source), "f", x, y, z) == program.result());
    }
}

} // namespace
} // namespace jvmkit::testing
