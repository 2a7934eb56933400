#include <jvmkit/code/operands.hpp>

#include <fmt/format.h>

#include <vector>

namespace jvmkit {
namespace {

std::string slot_name(slot_index index) {
    return fmt::format("s{}", index);
}

/// The constant that an instruction carries; empty if none.
std::string constant_text(const instruction& at, opcode op) {
    const slot bits{at.constant};
    switch (op) {
    case opcode::constant_int: return fmt::to_string(bits.as<std::int32_t>());
    case opcode::constant_long: return fmt::to_string(bits.as<std::int64_t>());
    case opcode::constant_float: return fmt::to_string(bits.as<float>());
    case opcode::constant_double: return fmt::to_string(bits.as<double>());
    case opcode::resolve_new_primitive_array: return std::string(java_name(static_cast<value_type>(at.c)));
    default: break;
    }
    if (!traits_of(op).name.ends_with("_immediate"))
        return {};
    return fmt::to_string(traits_of(op).flow == control_flow::branch ? at.comparand() : at.immediate());
}

std::vector<std::string> operand_texts(const register_code& code, std::uint32_t index, opcode op) {
    const instruction& at = code.instructions[index];
    const opcode_traits& traits = traits_of(op);
    std::vector<std::string> texts;
    if (has_destination(at))
        texts.push_back(slot_name(at.a));
    for_each_input(code, at, [&](slot_index input, bool) { texts.push_back(slot_name(input)); });
    if (traits.c == operand_role::pool)
        texts.push_back(fmt::format("#{}", at.c));
    if (std::string constant = constant_text(at, op); !constant.empty())
        texts.push_back(std::move(constant));

    if (traits.flow != control_flow::multiway) {
        for_each_jump_target(code, index, [&](std::uint32_t target) { texts.push_back(fmt::format("@{}", target)); });
        return texts;
    }
    for (const switch_table::target& target : at.table->cases)
        texts.push_back(fmt::format("{}: @{}", target.key, index + target.distance));
    texts.push_back(fmt::format("default: @{}", index + at.table->otherwise.distance));
    return texts;
}

} // namespace

std::string to_string(const register_code& code) {
    std::string listing;
    for (std::uint32_t index = 0; index < code.instructions.size(); ++index) {
        const opcode op = code.instructions[index].load_opcode();
        const std::vector<std::string> operands = operand_texts(code, index, op);
        listing += fmt::format("{}: {}{}{}\n", index, traits_of(op).name, operands.empty() ? "" : " ",
                               fmt::join(operands, ", "));
    }
    for (const handler_range& handler : code.handlers)
        listing += fmt::format("catch #{} in [{}, {}): s{}, @{}\n", handler.catch_type, handler.begin, handler.end,
                               code.exception_slot, handler.target);
    return listing;
}

} // namespace jvmkit
