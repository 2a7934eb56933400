#pragma once

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/register_code.hpp>
#include <jvmkit/model/java_class.hpp>

// What an instruction reads, writes and leads to. Quickening changes none of the answers.

namespace jvmkit {

/// Whether it writes slot `a`.
inline bool has_destination(const instruction& at) {
    const opcode_traits& traits = traits_of(at.load_opcode());
    return traits.a == operand_role::out && (traits.flow != control_flow::call || at.site->result != value_type::void_);
}

/// Calls `visit(slot, is_reference)` for each slot that it reads.
void for_each_input(const register_code& code, const instruction& at, auto&& visit) {
    const opcode_traits& traits = traits_of(at.load_opcode());
    const auto read = [&](operand_role role, slot_index operand) {
        if (role == operand_role::in || role == operand_role::ref)
            visit(operand, role == operand_role::ref);
    };
    if (traits.a == operand_role::any) {
        const value_type type = traits.flow == control_flow::leave
                                    ? code.owner->type
                                    : classfile::type_of(code.owner->holder->file.pool.member_ref(at.c).descriptor);
        visit(at.a, type == value_type::reference);
    }
    read(traits.a, at.a);
    read(traits.b, at.b);
    read(traits.c, at.c);
    if (traits.flow == control_flow::call)
        for (std::size_t i = 0; i < at.site->argument_count; ++i)
            visit(at.site->arguments()[i], at.site->argument_types()[i] == value_type::reference);
}

/// Calls `visit(index)` for each instruction that the one at `index` may jump to, some perhaps more than once.
void for_each_jump_target(const register_code& code, std::uint32_t index, auto&& visit) {
    const instruction& at = code.instructions[index];
    const control_flow flow = traits_of(at.load_opcode()).flow;
    if (flow == control_flow::branch || flow == control_flow::jump) {
        visit(index + at.branch.distance);
    } else if (flow == control_flow::multiway) {
        for (const switch_table::target& target : at.table->cases)
            visit(index + target.distance);
        visit(index + at.table->otherwise.distance);
    }
}

} // namespace jvmkit
