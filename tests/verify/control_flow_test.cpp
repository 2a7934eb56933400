// Where paths meet: stack maps, inference and subroutines.

#include "verifying.hpp"

namespace jvmkit::testing {
namespace {

constexpr unsigned int_tag = 1, float_tag = 2;

/// Stores an int, then jumps to offset 6 and returns.
auto jump_with_maps(const byte_writer& maps) {
    return [maps](method_builder& m) {
        const label end = m.new_label();
        m.push_int(0).istore(0).branch(op::goto_, end).bind(end).op(op::return_).code_attribute("StackMapTable", maps);
    };
}

byte_writer one_local_at(unsigned offset, unsigned tag) {
    return byte_writer().u2(1).u1(252).u2(offset).u1(tag);
}

} // namespace

TEST_CASE_METHOD(verifying, "a jump must agree with the stack map at its target", "[verify]") {
    CHECK(link(61, "()V", jump_with_maps(one_local_at(6, int_tag))) == "");
    CHECK_THAT(link(61, "()V", jump_with_maps(one_local_at(6, float_tag))),
               Contains("expects float in local variable 0, found int"));
    CHECK_THAT(link(61, "()V", jump_with_maps(byte_writer().u2(0))), Contains("Expecting a stack map at offset 6"));
    CHECK_THAT(link(61, "()V", jump_with_maps(one_local_at(4, int_tag))), Contains("no instruction starts"));
    CHECK_THAT(link(61, "()V", jump_with_maps(one_local_at(6, 9))), Contains("ClassFormatError"));
    CHECK_THAT(link(61, "()V", jump_with_maps(byte_writer().u2(9).u1(6))), Contains("ClassFormatError"));
}

TEST_CASE_METHOD(verifying, "version 50 alone falls back on inference", "[verify]") {
    CHECK(link(50, "()V", jump_with_maps(one_local_at(6, float_tag))) == "");
    CHECK(link(51, "()V", jump_with_maps(one_local_at(6, float_tag))) != "");
}

TEST_CASE_METHOD(verifying, "a handler sees every store in its range", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto guarded = [&](op value, op store) {
        return link(version, "(I)I", [&](method_builder& m) {
            const label start = m.here();
            m.op(value, store, op::iconst_0, op::ireturn);
            const label end = m.here();
            m.op(op::iload_0, op::ireturn).handler(start, end, end);
            m.code_attribute("StackMapTable", byte_writer().u2(1).u1(64 + 4).u1(0));
        });
    };
    CHECK(guarded(op::iconst_1, op::istore_0) == "");
    CHECK_THAT(guarded(op::fconst_1, op::fstore_0), Contains("local variable 0"));
}

TEST_CASE_METHOD(verifying, "inference merges classes to their common superclass", "[verify]") {
    const auto either_as = [&](const std::string& result) {
        return link(49, "(LLeft;LRight;)" + result, [](method_builder& m) {
            const label done = m.new_label();
            m.aload(0).op(op::dup).branch(op::ifnonnull, done).op(op::pop).aload(1).bind(done).op(op::areturn);
        });
    };
    CHECK(either_as("Lp/Base;") == "");
    CHECK_THAT(either_as("LLeft;"), Contains("expected Left, found p.Base"));
}

TEST_CASE_METHOD(verifying, "inference ignores the types of dead code, but not its operands", "[verify]") {
    CHECK(link(49, "()V", [](auto& m) { m.op(op::return_, op::pop); }) == "");
    CHECK_THAT(link(49, "()V", [](auto& m) { m.op(op::return_, op::goto_).u2(1); }), Contains("Illegal target"));
    CHECK_THAT(link(49, "()V", [](auto& m) { m.op(op::return_, op::new_).u2(999); }), Contains("entry 999"));
}

TEST_CASE_METHOD(verifying, "a subroutine keeps each caller's types for the variables that it leaves alone",
                 "[verify]") {
    const auto calling = [&](unsigned version, const std::function<void(method_builder&, label)>& body) {
        return link(version, "(I)V", [&](method_builder& m) {
            const label routine = m.new_label();
            m.branch(op::jsr, routine).op(op::iload_0, op::i2f, op::fstore_0);
            m.branch(op::jsr, routine).op(op::fload_0, op::return_).bind(routine).astore(1);
            body(m, routine);
            m.local(op::ret, 1);
        });
    };
    CHECK(calling(49, [](auto&, label) {}) == "");
    CHECK_THAT(calling(51, [](auto&, label) {}), Contains("Subroutine"));
    CHECK_THAT(calling(49, [](auto& m, label) { m.op(op::iconst_0, op::istore_0); }),
               Contains("expected float, found int"));
    CHECK_THAT(calling(49, [](auto& m, label) { m.aload(1); }), Contains("found return address"));
    CHECK_THAT(calling(49, [](auto& m, label) { m.op(op::iconst_0, op::istore_1); }), Contains("a return address"));
    CHECK_THAT(calling(49, [](auto& m, label self) { m.branch(op::jsr, self); }), Contains("Recursive"));
}

TEST_CASE_METHOD(verifying, "inference refuses a method whose states would fill the memory", "[verify]") {
    const auto huge = [](method_builder& m) {
        m.push_int(0).istore(65000);
        for (int i = 0; i < 20000; ++i)
            m.op(op::goto_).u2(3);
        m.op(op::return_);
    };
    CHECK_THAT(link(49, "()V", huge), Contains("too complex"));
}

} // namespace jvmkit::testing
