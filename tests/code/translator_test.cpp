#include "lone_method.hpp"

#include <random>

namespace jvmkit::testing {
namespace {

using enum bytecode;
using classfile::label;

TEST_CASE("arguments take one slot each, and loading them emits nothing", "[translator]") {
    lone_method f("(JDJ)J");
    f.body.lload(0).lload(4).op(ladd, lreturn);
    CHECK(f.listing() == R"(
0: add_long s3, s0, s2
1: return_value s3
)");
}

TEST_CASE("a loop computes straight into its variables", "[translator]") {
    lone_method f("(II)I");
    const label top = f.body.here(), done = f.body.new_label();
    f.body.iload(0).branch(ifle, done).iload(1).iload(0).op(imul).istore(1).iinc(0, -1).branch(goto_, top);
    f.body.bind(done).iload(1).op(ireturn);
    CHECK(f.listing() == R"(
0: if_le_immediate s0, 0, @4
1: mul_int s1, s1, s0
2: add_int_immediate s0, s0, -1
3: jump @0
4: return_value s1
)");
}

TEST_CASE("constants become immediates where they fit", "[translator]") {
    lone_method f("(J)J");
    f.body.push_long(3).lload(0).op(lmul).push_long(7).op(lsub).push_long(INT32_MIN).op(lsub, lreturn);
    CHECK(f.listing() == R"(
0: mul_long_immediate s1, s0, 3
1: add_long_immediate s1, s1, -7
2: constant_long s2, -2147483648
3: sub_long s1, s1, s2
4: return_value s1
)");
}

TEST_CASE("a value on the stack outlives the variable that it came from", "[translator]") {
    lone_method f("(I)I");
    f.body.iload(0).iinc(0, 1).iload(0).op(swap, isub, ireturn);
    CHECK(f.listing() == R"(
0: move s1, s0
1: add_int_immediate s0, s0, 1
2: sub_int s1, s0, s1
3: return_value s1
)");
}

TEST_CASE("unreachable code and its handlers are dropped", "[translator]") {
    lone_method f("()V");
    f.body.op(return_);
    const label start = f.body.here();
    f.body.op(aconst_null, athrow).handler(start, f.body.here(), start);
    CHECK(f.listing() == "\n0: return_void\n");
}

TEST_CASE("a result is narrowed only if it might not fit", "[translator]") {
    lone_method f("(I)Z");
    const label other = f.body.new_label(), leave = f.body.new_label();
    f.body.iload(0).branch(ifeq, other).push_int(1).branch(goto_, leave).bind(other).iload(0).bind(leave).op(ireturn);
    CHECK(f.listing() == R"(
0: if_eq_immediate s0, 0, @3
1: constant_int s1, 1
2: return_value s1
3: and_int_immediate s1, s0, 1
4: return_value s1
)");
}

TEST_CASE("a synchronized method unlocks on both ways out, outside its handler", "[translator]") {
    lone_method f("([I)I", access_flags::synchronized_);
    f.body.aload(1).op(arraylength, ireturn);
    CHECK(f.listing() == R"(
0: move_reference s2, s0
1: monitor_enter s2
2: array_length s3, s1
3: jump @4
4: monitor_exit s2
5: return_value s3
6: monitor_exit s2
7: throw_exception s3
catch #0 in [2, 4): s3, @6
)");
}

TEST_CASE("each call of a subroutine gets a copy of it", "[translator]") {
    lone_method f("(I)I");
    const label subroutine = f.body.new_label();
    f.body.branch(jsr, subroutine).branch(jsr, subroutine).iload(0).op(ireturn);
    f.body.bind(subroutine).astore(1).iinc(0, 5).local(ret, 1);
    CHECK(f.listing() == R"(
0: constant_null s1
1: jump @5
2: constant_null s1
3: jump @8
4: return_value s0
5: move_reference s2, s1
6: add_int_immediate s0, s0, 5
7: jump @2
8: move_reference s2, s1
9: add_int_immediate s0, s0, 5
10: jump @4
)");
}

TEST_CASE("subroutines that are left without ret do not multiply the code", "[translator]") {
    constexpr unsigned subroutines = 30;
    lone_method f("(I)V");
    const label top = f.body.here();
    for (unsigned i = 0; i < subroutines; ++i) {
        const label subroutine = f.body.new_label(), next = f.body.new_label();
        f.body.branch(jsr, subroutine).branch(goto_, next);
        f.body.bind(subroutine).astore(1).iload(0).branch(ifeq, top).local(ret, 1).bind(next);
    }
    f.body.op(return_);
    CHECK(f.code().instructions.size() <= 6 * subroutines);
}

TEST_CASE("a method-handle intrinsic passes on all of its arguments", "[translator]") {
    lone_method f("(JLjava/lang/Object;)I", access_flags::static_ | access_flags::native);
    f.make_intrinsic(intrinsic::link_to_direct);
    CHECK(f.listing() == "\n0: call_member_direct s0, s0, s1\n1: return_value s0\n");
}

TEST_CASE("malformed code is refused with a reason", "[translator]") {
    const auto fault = [](auto write) {
        lone_method f("(I)V");
        write(f.body);
        return f.fault();
    };
    CHECK(fault([](auto& m) { m.op(iadd, return_); }) == "Operand stack underflow");
    CHECK(fault([](auto& m) { m.op(dup2_x2, return_); }) == "Operand stack underflow");
    CHECK(fault([](auto& m) { m.max_stack(1).op(lconst_0, return_); }) == "Operand stack overflow");
    CHECK(fault([](auto& m) { m.op(iconst_0, athrow); }) == "Bad type on operand stack");
    CHECK(fault([](auto& m) { m.op(lconst_0, pop, return_); }) == "Bad type on operand stack");
    CHECK(fault([](auto& m) { m.op(iload_3, return_); }) == "Illegal local variable number");
    CHECK(fault([](auto& m) { m.op(nop); }) == "Falling off the end of the code");
    CHECK(fault([](auto& m) { m.op(goto_).u2(1).op(return_); }) == "Illegal target of jump or branch");
    CHECK(fault([](auto& m) { m.op(goto_).u2(-9); }) == "Illegal target of jump or branch");
    CHECK(fault([](auto& m) { m.u1(0xEE); }) == "Bad instruction");
    CHECK(fault([](auto& m) { m.op(getstatic).u2(1).op(return_); }) == "Illegal type at constant pool entry");
    CHECK(fault([](auto& m) { m.op(iconst_0, ireturn); }) == "Wrong return type in function");
    CHECK(fault([](auto& m) { m.local(ret, 0); }) == "Illegal return from subroutine");
    CHECK(fault([](auto& m) { m.op(iconst_0, goto_).u2(-1); }) == "Inconsistent operand stacks");
}

TEST_CASE("refusing a method again takes no more memory", "[translator]") {
    lone_method f("()V");
    f.body.invoke(invokestatic, "A", "g", "()V").op(iadd, return_);
    REQUIRE(f.fault() == "Operand stack underflow");
    const std::size_t size = f.metadata_size();
    for (int attempt = 0; attempt < 200; ++attempt)
        REQUIRE(f.fault() == "Operand stack underflow");
    CHECK(f.metadata_size() == size);
}

TEST_CASE("random bytes are translated or refused, and never crash", "[translator]") {
    std::mt19937 random(7);
    unsigned accepted = 0;
    for (int round = 0; round < 5000; ++round) {
        lone_method f("(IJ[I)V");
        f.body.max_stack(2 + random() % 8).op(iconst_1, iconst_2);
        for (unsigned left = random() % 6; left != 0; --left)
            f.body.u1(random() % 3 == 0 ? random() % 4 : random() % classfile::opcode_count);
        f.body.op(return_);
        if (const auto code = f.try_translate()) {
            ++accepted;
            REQUIRE_FALSE(traits_of((*code)->instructions.back().load_opcode()).falls_through());
        }
    }
    CHECK(accepted > 500);
}

} // namespace
} // namespace jvmkit::testing
