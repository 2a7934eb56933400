#include <jvmkit/classfile/builder.hpp>

#include <catch2/catch.hpp>

using namespace jvmkit;
using namespace jvmkit::classfile;

TEST_CASE("operands decode alike in their short, plain and wide forms", "[bytecode]") {
    class_builder owner("A");
    auto& method = owner.static_method("f", "()V").op(opcode::dstore_3).iload(300).iinc(1, -200).push_int(-1);
    const std::vector<std::byte> code = method.bytecode().bytes();
    CHECK(decode(code, 0)->general_op() == opcode::dstore);
    CHECK(decode(code, 0)->local() == 3);
    CHECK(decode(code, 1)->local() == 300);
    CHECK(decode(code, 5)->increment() == -200);
    CHECK(decode(code, 11)->immediate() == -1);
    CHECK(name_of(opcode::goto_) == "goto");
}

TEST_CASE("a switch decodes at any alignment, and not when cut short", "[bytecode]") {
    const unsigned bci = GENERATE(1, 2, 3, 4);
    const bool dense = GENERATE(false, true);
    class_builder owner("A");
    auto& method = owner.static_method("f", "()V");
    const label start = method.here(), end = method.new_label();
    while (method.bci() < bci)
        method.op(opcode::nop);
    dense ? method.table_switch(-1, {end, start}, end) : method.lookup_switch({{-1, end}, {0, start}}, end);
    const std::vector<std::byte> code = method.bind(end).bytecode().bytes();

    CHECK(decode(code, bci)->next_bci() == code.size());
    const switch_table cases = decode(code, bci)->cases();
    REQUIRE(cases.size() == 2);
    CHECK(cases.default_target() == code.size());
    CHECK(cases.key(0) == -1);
    CHECK(cases.target(0) == code.size());
    CHECK(cases.target(1) == 0);
    for (std::size_t size = 0; size < code.size(); ++size)
        CHECK(decode(std::span(code).first(size), bci).error() == decode_error::truncated);
}

TEST_CASE("malformed instructions say what is wrong", "[bytecode]") {
    const auto error_of = [](const byte_writer& code) { return decode(code.bytes(), 0).error(); };
    const auto table_switch = [](std::int32_t low, std::int32_t high) {
        return byte_writer().u4(unsigned(opcode::tableswitch) << 24).u4(0).u4(low).u4(high);
    };
    CHECK(error_of(byte_writer().u1(202)) == decode_error::undefined_opcode);
    CHECK(error_of(byte_writer().u1(unsigned(opcode::wide)).u4(0)) == decode_error::bad_wide);
    CHECK(error_of(table_switch(1, 0)) == decode_error::bad_switch);
    CHECK(error_of(table_switch(INT32_MIN, INT32_MAX)) == decode_error::truncated);
}
