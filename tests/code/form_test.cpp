#include "lone_method.hpp"

#include <jvmkit/code/form.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

opcode opcode_of(form which) {
    return instruction{which, 0, 0, 0, {}}.load_opcode();
}

bool can_precede(form part) {
    const control_flow flow = traits_of(opcode_of(part)).flow;
    const bool folded = part >= form::fold_getter_32;
    return flow == control_flow::call ? folded : flow <= control_flow::jump;
}

bool reads(const opcode_traits& part, part_link link) {
    const auto is_input = [](operand_role role) {
        return role == operand_role::in || role == operand_role::ref || role == operand_role::any;
    };
    switch (link) {
    case part_link::into_a: return is_input(part.a);
    case part_link::into_b: return is_input(part.b);
    case part_link::into_c: return is_input(part.c);
    default: return part.flow == control_flow::call;
    }
}

void check_step(form before, part_link link, form after) {
    if (after == form::none)
        return;
    CHECK(can_precede(before));
    for (const form part : {before, after}) {
        CHECK_FALSE(traits_of(opcode_of(part)).name.starts_with("resolve_"));
        CHECK((part != form::examine_static && part != form::examine_direct));
    }
    if (link == part_link::then)
        return;
    CHECK(traits_of(opcode_of(before)).a == operand_role::out);
    CHECK(std::ranges::count(std::array{form::fold_empty_static, form::fold_empty_direct, form::fold_empty_constructor,
                                        form::fold_put_utf16_char, form::fold_routine},
                             before) == 0);
    CHECK(reads(traits_of(opcode_of(after)), link));
}

TEST_CASE("each superinstruction joins final forms, and passes on only what they write and read", "[forms]") {
    struct row {
        const char* name;
        form parts[4];
        part_link links[3];
    };
    constexpr row rows[] = {
#define JVMKIT_ROW(name, a, ab, b, bc, c, cd, d)                                                                       \
    {#name, {form::a, form::b, form::c, form::d}, {part_link::ab, part_link::bc, part_link::cd}},
        JVMKIT_SUPERINSTRUCTIONS(JVMKIT_ROW)
#undef JVMKIT_ROW
    };
    for (const row& listed : rows) {
        INFO(listed.name);
        for (std::size_t i = 0; i < std::size(listed.links); ++i)
            check_step(listed.parts[i], listed.links[i], listed.parts[i + 1]);
    }
}

TEST_CASE("a loop's step is fused with its test, and every opcode stays as it was", "[forms]") {
    lone_method f("(II)V");
    const classfile::label top = f.body.here(), done = f.body.new_label();
    f.body.iload(0).iload(1).branch(if_icmpge, done).iinc(0, 1).branch(goto_, top).bind(done).op(return_);
    CHECK(f.code().instructions[1].load_form() == form::add_int_immediate_then_jump_then_if_ge);
    CHECK(f.listing() == "\n0: if_ge s0, s1, @3\n1: add_int_immediate s0, s0, 1\n2: jump @0\n3: return_void\n");
}

TEST_CASE("a result is passed on only to the operand that reads it", "[forms]") {
    lone_method linked("(DD)D"), apart("(DD)D");
    linked.body.dload(0).dload(0).dload(2).op(dmul, dadd, dreturn);
    apart.body.dload(0).dload(2).op(dmul).dstore(4).dload(0).dload(2).op(dadd, dreturn);
    CHECK(linked.code().instructions[0].load_form() == form::mul_double_into_c_add_double);
    CHECK(apart.code().instructions[0].load_form() == form::mul_double);
}

TEST_CASE("quickening fuses an instruction with the one before it", "[forms]") {
    lone_method f("(LA;)V");
    f.body.aload(0).op(iconst_1).field(putfield, "A", "i", "I").op(return_);
    register_code& code = f.code();
    REQUIRE(code.instructions[0].load_form() == form::constant_int);
    change_form(code, code.instructions[1], form::put_field_32);
    CHECK(code.instructions[0].load_form() == form::constant_int_into_a_put_field_32);
    CHECK(code.instructions[0].load_opcode() == opcode::constant_int);
}

} // namespace
} // namespace jvmkit::testing
