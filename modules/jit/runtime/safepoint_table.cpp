#include <jit/runtime/safepoint_table.hpp>
#include <jit/x64/target.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

// A value is one number. The low ones stand for the rarer kinds, whose payload follows; the rest are places.
constexpr word first_place = 4;

bool may_catch(const frame_state* state) {
    for (; state != nullptr; state = state->caller)
        for (const handler_range& handler : state->code->handlers)
            if (handler.begin <= state->index && state->index < handler.end)
                return true;
    return false;
}

unsigned flags_of(const node& operation) {
    const bool is_guess = operation.is(op::guard) || (operation.is(op::trap) && operation.value != 0);
    const bool has_handler = operation.is_call() && !operation.outside_handlers && may_catch(operation.state);
    return (operation.state->resume == resume::after ? safepoint_flags::resumes_after : 0) |
           (has_handler ? safepoint_flags::has_handler : 0) | (is_guess ? safepoint_flags::speculation : 0);
}

} // namespace

std::uint32_t safepoint_writer::add(const node& operation, std::span<const std::uint32_t> reference_slots,
                                    function_ref<location(const node&)> locate) {
    const std::size_t start = bytes.size();
    write(flags_of(operation));
    word frame_count = 0;
    for (const frame_state* state = operation.state; state != nullptr; state = state->caller)
        ++frame_count;
    write(frame_count);
    for (const frame_state* state = operation.state; state != nullptr; state = state->caller) {
        write(method_number(state->code));
        write(state->index);
    }
    write(reference_slots.size());
    for (const std::uint32_t slot : reference_slots)
        write(slot);
    for_each_state_value(operation.state, [&](const node* value) { write_value(*value, locate(*value)); });

    const std::span<const std::uint8_t> all(bytes);
    if (std::ranges::equal(all.subspan(previous_, start - previous_), all.subspan(start)))
        bytes.resize(start);
    else
        previous_ = start;
    return static_cast<std::uint32_t>(previous_);
}

void safepoint_writer::write(word number) {
    for (; number >= 0x80; number >>= 7U)
        bytes.push_back(static_cast<std::uint8_t>(number | 0x80U));
    bytes.push_back(static_cast<std::uint8_t>(number));
}

void safepoint_writer::write_value(const node& value, location where) {
    if (where.is_floating()) {
        write(static_cast<word>(value.is(op::object) ? recorded_value::kinds::root : recorded_value::kinds::constant));
        return write(static_cast<word>(value.value));
    }
    const word place = where.index + (where.is_stack() ? target::register_count : 0);
    if (value.rep != rep::float32)
        return write(first_place + place);
    write(static_cast<word>(recorded_value::kinds::low_half_place));
    write(place);
}

std::size_t safepoint_writer::method_number(register_code* code) {
    const auto number = static_cast<std::size_t>(std::ranges::find(methods, code) - methods.begin());
    if (number == methods.size())
        methods.push_back(code);
    return number;
}

recorded_value safepoint_reader::read_value() {
    const word first = read();
    if (first >= first_place)
        return {recorded_value::kinds::place, first - first_place};
    return {static_cast<recorded_value::kinds>(first), read()};
}

} // namespace jvmkit::jit
