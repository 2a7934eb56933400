#include <jvmkit/dispatch/folding.hpp>
#include <jvmkit/dispatch/transitions.hpp>

namespace jvmkit::interpreter {
namespace {

constexpr std::size_t most_routine_arguments = 5;

/// A form and its site's shortcut. Racing threads make the same choice, or put it off.
struct choice {
    form chosen;
    std::uint32_t shortcut = 0;
};

std::optional<choice> fold_intrinsic(const method& target) {
    switch (target.intrinsic_id) {
    case intrinsic::get_class: return {{form::fold_get_class}};
    case intrinsic::current_thread: return {{form::fold_current_thread}};
    case intrinsic::bit_cast: return {{form::fold_bit_cast}};
    case intrinsic::square_root: return {{form::fold_square_root}};
    case intrinsic::get_utf16_char: return {{form::fold_get_utf16_char}};
    case intrinsic::put_utf16_char: return {{form::fold_put_utf16_char}};
    case intrinsic::routine:
    case intrinsic::partial_routine:
        if (target.flags.is_static() && target.argument_count <= most_routine_arguments)
            return {{form::fold_routine}};
        return {};
    default: return {};
    }
}

/// For an instance method that returns what `only` gives.
std::optional<choice> fold_getter(const instruction& only) {
    if (only.b != 0)
        return {};
    switch (single_form(only)) {
    case form::resolve_get_field: return {{form::examine_direct}};
    case form::get_field_32: return {{form::fold_getter_32, only.access.offset}};
    case form::get_field_64: return {{form::fold_getter_64, only.access.offset}};
    case form::get_field_reference: return {{form::fold_getter_reference, only.access.offset}};
    default: return {};
    }
}

/// For an instance method that returns after `only`.
std::optional<choice> fold_constructor(const instruction& only) {
    switch (single_form(only)) {
    case form::resolve_call_special:
    case form::examine_direct: return {{form::examine_direct}};
    case form::register_finalizer: return {{form::fold_empty_constructor}};
    case form::fold_empty_constructor:
        if (only.site->arguments().front() == 0)
            return {{form::fold_empty_constructor}};
        return {};
    default: return {};
    }
}

std::optional<choice> fold_body(std::span<const instruction> body, bool is_static) {
    if (body.front().load_opcode() == opcode::return_void)
        return {{is_static ? form::fold_empty_static : form::fold_empty_direct}};
    if (is_static || body.size() != 2)
        return {};
    if (body[1].load_opcode() == opcode::return_void)
        return fold_constructor(body[0]);
    if (body[1].load_opcode() == opcode::return_value && body[1].a == body[0].a)
        return fold_getter(body[0]);
    return {};
}

choice choose(const method& target, opcode op) {
    const bool is_static = op == opcode::call_static;
    if (const std::optional<choice> folded = fold_intrinsic(target))
        return *folded;
    if (is_native(target))
        return {form_of(op)};
    const register_code* code = target.code.load(std::memory_order_acquire);
    if (code == nullptr)
        return {is_static ? form::examine_static : form::examine_direct};
    return fold_body(code->instructions, is_static)
        .value_or(choice{is_static ? form::enter_static : form::enter_direct, id_of(code)});
}

} // namespace

form choose_call_form(call_site& site, opcode op) {
    const auto [chosen, shortcut] = choose(*from_id<method>(site.target), op);
    if (shortcut != 0)
        site.shortcuts[0].store(shortcut, std::memory_order_relaxed);
    return chosen;
}

position examine_call(java_thread& thread) {
    const frame& top = *top_frame(thread);
    auto& call = const_cast<instruction&>(*top.pc);
    change_form(*top.code, call, choose_call_form(*call.site, call.load_opcode()));
    return call_from_site(thread, from_id<method>(call.site->target));
}

std::optional<slot> call_routine(const method& target, const slot* arguments) {
    // Arguments travel in registers, where a routine that takes fewer does not notice the rest.
    const auto routine = reinterpret_cast<word (*)(slot, slot, slot, slot, slot)>(target.native_data.load());
    const word outcome = routine(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    if (target.intrinsic_id == intrinsic::partial_routine && outcome == routine_declined)
        return {};
    return slot{outcome};
}

} // namespace jvmkit::interpreter
