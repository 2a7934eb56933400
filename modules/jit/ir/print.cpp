#include <jit/ir/graph.hpp>
#include <jvmkit/runtime/lookup.hpp>

#include <fmt/core.h>

namespace jvmkit::jit {
namespace {

constexpr std::string_view rep_names[] = {"", "i32", "i64", "f32", "f64", "ref", "addr", "?"};
constexpr std::string_view condition_names[] = {"==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "u>", "u<="};

std::string_view name_of(const node& value) {
    return op_table[static_cast<std::size_t>(value.op)].name;
}

std::string operands(std::span<node* const> values);

std::string operand(const node& value) {
    if (value.fused)
        return fmt::format("[{} {:+}]", operands(value.inputs), value.value);
    if (value.is(op::constant))
        return value.rep == rep::reference ? "null" : fmt::format("{}", value.signed_value());
    if (value.is_floating())
        return value.value == 0 ? std::string(name_of(value)) : fmt::format("{}:{:x}", name_of(value), value.value);
    return fmt::format("v{}", value.id);
}

std::string operands(std::span<node* const> values) {
    std::string text;
    for (const node* value : values)
        text += (text.empty() ? "" : ", ") + operand(*value);
    return text;
}

std::string block_list(std::span<block* const> blocks) {
    std::string text;
    for (const block* listed : blocks)
        text += fmt::format(" b{}", listed->id);
    return text;
}

std::string line(const node& shown) {
    std::string text = "    ";
    if (shown.rep != rep::none)
        text += fmt::format("v{}:{} = ", shown.id, rep_names[static_cast<std::size_t>(shown.rep)]);
    text += name_of(shown);
    if (shown.stored != value_type::void_)
        text += fmt::format(".{}", java_name(shown.stored));
    if (shown.is(op::guard) || shown.is(op::branch) || shown.is(op::test))
        text += fmt::format(" {}", condition_names[static_cast<std::size_t>(shown.condition)]);
    text += ' ' + operands(shown.inputs);
    if (shown.scale != 0)
        text += fmt::format(" <<{}", shown.scale);
    if (shown.value != 0)
        text += fmt::format(" #{:#x}", shown.value);
    if (shown.is(op::call) && shown.inputs[0]->is(op::metadata))
        text += ' ' + external_name(shown.inputs[0]->subject<method>());
    for (const frame_state* state = shown.state; state != nullptr; state = state->caller)
        text += fmt::format(" {{{}@{} {}}}", state->code->owner->name(), state->index, operands(state->values));
    return text + '\n';
}

} // namespace

std::string to_string(const graph& ir) {
    std::string text;
    for (const block* shown : ir.blocks) {
        text += fmt::format("  b{}: from{}; frequency {:.3g}{}\n", shown->id, block_list(shown->predecessors),
                            shown->frequency, shown->cold ? ", cold" : "");
        for (const node* phi : shown->phis)
            text += line(*phi);
        for (const node* member : shown->nodes)
            text += line(*member);
        if (!shown->successors.empty())
            text += fmt::format("    to{}\n", block_list(shown->successors));
    }
    return text;
}

} // namespace jvmkit::jit
