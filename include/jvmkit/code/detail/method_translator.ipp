#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/detail/method_translator.hpp>
#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/model/java_class.hpp>

#include <algorithm>
#include <limits>

namespace jvmkit::translation {
namespace {

using bytecode = classfile::opcode;
using enum value_type;

/// Conditions are numbered as in both instruction sets: eq, ne, lt, ge, gt, le. This swaps their operands.
constexpr int mirrored_conditions[] = {0, 1, 4, 5, 2, 3};

constexpr value_type returned_types[] = {int_, long_, float_, double_, reference, void_};

bool is_known_to_fit(const operand& value, value_type type) {
    if (!value.is_constant())
        return value.type == type || value.type == boolean || (value.type == byte && type == short_);
    const auto constant = value.constant.as<std::int32_t>();
    switch (type) {
    case boolean: return constant == (constant & 1);
    case byte: return constant == static_cast<std::int8_t>(constant);
    case char_: return constant == static_cast<std::uint16_t>(constant);
    default: return constant == static_cast<std::int16_t>(constant);
    }
}

} // namespace

method_translator::method_translator(workspace& work, method& source, classfile::code_attribute code)
    : work_(work),
      source_(source),
      code_(code),
      blocks_(work, code),
      out_(work, source.holder->home->metadata, code.bytecode().size() / 2 + 4),
      stack_(work, out_, code.max_locals(), code.max_stack()),
      data_(work, out_, stack_, source.holder->file.pool),
      entries_(blocks_.size(), work.memory()),
      entry_types_(work.memory()),
      pending_(work.memory()) {}

register_code* method_translator::run() {
    number_arguments();
    if (work_.fault() != nullptr)
        return nullptr;
    if (source_.flags.is_synchronized())
        lock();
    reach(0);
    while (!pending_.empty() && work_.fault() == nullptr) {
        const block_id next = pending_.back();
        pending_.pop_back();
        translate_block(next);
    }
    return finish();
}

void method_translator::number_arguments() {
    std::uint32_t local = 0;
    const auto number = [&](value_type type) {
        stack_.slot_of(stack_.local(local, type));
        local += slot_count(type);
    };
    if (!source_.flags.is_static())
        number(reference);
    for (const classfile::described_type parameter : classfile::method_descriptor(source_.descriptor()))
        number(parameter.type);
}

/// The locked object gets a slot of its own, since bytecode may overwrite the receiver's.
void method_translator::lock() {
    const slot_index locked = stack_.slot_of(stack_.hidden_variable());
    if (source_.flags.is_static())
        out_.emit(opcode::constant_object, locked).root = source_.holder->mirror;
    else
        out_.emit(opcode::move_reference, locked, 0);
    out_.emit(opcode::monitor_enter, locked);
}

/// Both ways out expect their value in the first stack position, and lie outside every handler's range.
void method_translator::unlock() {
    const slot_index locked = stack_.slot_of(stack_.hidden_variable()), value = stack_.slot_of(stack_.position(0));
    if (returns_) {
        out_.begin(unlock_and_return);
        out_.emit(opcode::monitor_exit, locked);
        source_.type == void_ ? out_.emit(opcode::return_void) : out_.emit(opcode::return_value, value);
    }
    out_.begin(unlock_and_throw);
    out_.emit(opcode::monitor_exit, locked);
    out_.emit(opcode::throw_exception, value);
}

register_code* method_translator::finish() {
    const bool synchronized = source_.flags.is_synchronized();
    if (synchronized)
        unlock();
    const slot_index exception_slot =
        synchronized || !code_.handlers().empty() ? stack_.slot_of(stack_.position(0)) : 0;
    work_.require(stack_.slot_count() <= std::numeric_limits<slot_index>::max(), "Too many local variables");
    if (work_.fault() != nullptr)
        return nullptr;

    out_.place(prologue);
    for (block_id block = 0; block < blocks_.size(); ++block)
        out_.place(label_of(block));
    out_.place(unlock_and_return);
    out_.place(unlock_and_throw);
    for (routine_id routine = 0; routine < blocks_.routine_count(); ++routine)
        add_handlers(routine);
    if (synchronized)
        out_.add_handler(first_block, unlock_and_return, unlock_and_throw, 0);

    register_code& code = out_.finish(stack_.slot_count());
    code.exception_slot = exception_slot;
    return &code;
}

void method_translator::add_handlers(routine_id routine) {
    for (const classfile::exception_handler handler : code_.handlers())
        if (const block_id target = blocks_.destination(routine, handler.handler_pc); entries_[target].reached)
            out_.add_handler(label_of(blocks_.copy_in(routine, handler.start_pc)),
                             label_of(blocks_.copy_in(routine, handler.end_pc)), label_of(target), handler.catch_type);
}

label method_translator::reach(block_id block, std::span<const operand> stack) {
    const auto type_of = [](const operand& value) { return stack_type(value.type); };
    block_entry& entry = entries_[block];
    if (entry.reached) {
        const auto expected = std::span(entry_types_).subspan(entry.first_type, entry.depth);
        work_.require(std::ranges::equal(stack, expected, {}, type_of), "Inconsistent operand stacks");
    } else {
        entry = {static_cast<std::uint32_t>(entry_types_.size()), static_cast<std::uint16_t>(stack.size()), true};
        std::ranges::transform(stack, std::back_inserter(entry_types_), type_of);
        pending_.push_back(block);
    }
    return label_of(block);
}

/// Prepares a transfer to `bci` by an instruction that pops `operands` entries.
label method_translator::reach(std::uint32_t bci, std::size_t operands) {
    stack_.settle(operands);
    return reach(blocks_.destination(routine_, bci), stack_.entries().first(stack_.entries().size() - operands));
}

void method_translator::reach_handlers(std::uint32_t bci) {
    if (code_.handlers().empty() || !out_.current_run_can_throw())
        return;
    const operand caught{reference, stack_.position(0), {}};
    for (const classfile::exception_handler handler : code_.handlers())
        if (handler.covers(bci))
            reach(blocks_.destination(routine_, handler.handler_pc), {&caught, 1});
}

void method_translator::translate_block(block_id block) {
    const std::uint32_t start = blocks_.start_of(block);
    routine_ = blocks_.routine_of(block);
    out_.begin(label_of(block));
    stack_.reset(std::span(entry_types_).subspan(entries_[block].first_type, entries_[block].depth));

    const auto bytes = code_.bytecode();
    for (std::uint32_t bci = start; work_.fault() == nullptr;) {
        if (!work_.require(bci < bytes.size(), "Falling off the end of the code"))
            return;
        const classfile::instruction source = *classfile::decode(bytes, bci);
        out_.set_origin(bci);
        translate(source);
        if (!falls_through(source.op))
            break;
        bci = source.next_bci();
        if (blocks_.starts_block(bci)) {
            fall_into(block + 1, bci);
            break;
        }
    }
    reach_handlers(start);
}

void method_translator::translate(const classfile::instruction& source) {
    const bytecode op = source.op;
    if (is_between(op, bytecode::ifeq, bytecode::ifle)) {
        if (stack_.expect({int_}))
            compare_with_constant(steps_from(bytecode::ifeq, op), 1, 0, 0, source.target());
        return;
    }
    if (is_between(op, bytecode::if_icmpeq, bytecode::if_icmple))
        return compare_integers(steps_from(bytecode::if_icmpeq, op), source.target());
    if (is_return(op))
        return leave(op);

    switch (op) {
    case bytecode::if_acmpeq: return branch(opcode::if_same, {reference, reference}, source.target());
    case bytecode::if_acmpne: return branch(opcode::if_different, {reference, reference}, source.target());
    case bytecode::ifnull: return branch(opcode::if_null, {reference}, source.target());
    case bytecode::ifnonnull: return branch(opcode::if_not_null, {reference}, source.target());
    case bytecode::goto_:
    case bytecode::goto_w: return go_to(source.target());
    case bytecode::tableswitch:
    case bytecode::lookupswitch: return select(source);
    case bytecode::jsr:
    case bytecode::jsr_w: {
        // Each copy of a subroutine knows where it returns to, so any reference will do as the address.
        stack_.push_constant(reference, {});
        const block_id entry = blocks_.call_subroutine(routine_, source);
        entries_.resize(blocks_.size());
        return jump(entry);
    }
    case bytecode::ret: return jump(blocks_.leave_subroutine(routine_, source.local()));
    case bytecode::athrow:
        if (stack_.expect({reference}))
            out_.emit(opcode::throw_exception, stack_.slot_at(0));
        return;
    default: return data_.translate(source);
    }
}

void method_translator::fall_into(block_id next, std::uint32_t bci) {
    const auto bytes = code_.bytecode();
    const bool returns_value = bci < bytes.size() && is_return(bytecode(bytes[bci])) && source_.type != void_;
    if (returns_value || blocks_.destination(routine_, bci) != next)
        go_to(bci);
    else
        reach(bci);
}

void method_translator::jump(block_id target) {
    stack_.settle();
    out_.emit_branch(opcode::jump, reach(target, stack_.entries()));
}

/// A return is copied instead of jumped to, which also keeps what is known about the value.
void method_translator::go_to(std::uint32_t bci) {
    const auto bytes = code_.bytecode();
    if (bci < bytes.size() && is_return(bytecode(bytes[bci])))
        leave(bytecode(bytes[bci]));
    else
        jump(blocks_.destination(routine_, bci));
}

void method_translator::compare_integers(int condition, std::uint32_t target) {
    if (!stack_.expect({int_, int_}))
        return;
    if (const operand right = stack_.peek(0); right.is_constant())
        compare_with_constant(condition, 2, 1, right.constant.as<std::int32_t>(), target);
    else if (const operand left = stack_.peek(1); left.is_constant())
        compare_with_constant(mirrored_conditions[condition], 2, 0, left.constant.as<std::int32_t>(), target);
    else
        branch(after(opcode::if_eq, condition), {int_, int_}, target);
}

void method_translator::compare_with_constant(int condition, std::size_t operands, std::size_t variable_at,
                                              std::int32_t constant, std::uint32_t target) {
    const label taken = reach(target, operands);
    out_.emit_branch(after(opcode::if_eq_immediate, condition), taken, stack_.slot_at(variable_at),
                     static_cast<slot_index>(constant), static_cast<slot_index>(constant >> 16));
    stack_.drop(operands);
}

void method_translator::branch(opcode op, std::initializer_list<value_type> types, std::uint32_t target) {
    if (!stack_.expect(types))
        return;
    const label taken = reach(target, types.size());
    const slot_index a = stack_.slot_at(types.size() - 1);
    out_.emit_branch(op, taken, a, types.size() == 2 ? stack_.slot_at(0) : 0);
    stack_.drop(types.size());
}

void method_translator::select(const classfile::instruction& source) {
    if (!stack_.expect({int_}))
        return;
    const classfile::switch_table cases = source.cases();
    switch_table* table = out_.make_table(cases.size());
    table->otherwise.distance = static_cast<std::int32_t>(reach(cases.default_target(), 1));
    for (std::uint32_t i = 0; i < cases.size(); ++i) {
        work_.require(i == 0 || cases.key(i - 1) < cases.key(i), "Bad lookupswitch instruction");
        table->cases[i].key = cases.key(i);
        table->cases[i].distance = static_cast<std::int32_t>(reach(cases.target(i), 1));
    }
    const opcode op = source.op == bytecode::tableswitch ? opcode::table_switch : opcode::lookup_switch;
    out_.emit(op, stack_.slot_at(0)).table = table;
}

void method_translator::leave(bytecode source) {
    const value_type type = returned_types[steps_from(bytecode::ireturn, source)];
    if (!work_.require(type == stack_type(source_.type), "Wrong return type in function") ||
        (type != void_ && !stack_.expect({type})))
        return;
    if (type != source_.type && !is_known_to_fit(stack_.peek(), source_.type))
        narrow_result();
    if (source_.intrinsic_id == intrinsic::object_constructor)
        out_.emit(opcode::register_finalizer, 0);

    if (source_.flags.is_synchronized()) {
        if (type != void_)
            stack_.assign(stack_.position(0), stack_.peek());
        out_.emit_branch(opcode::jump, unlock_and_return);
        returns_ = true;
    } else if (type == void_) {
        out_.emit(opcode::return_void);
    } else {
        out_.emit(opcode::return_value, stack_.slot_at(0));
    }
}

void method_translator::narrow_result() {
    const value_type type = source_.type;
    const slot_index wide = stack_.slot_at(0);
    stack_.drop(1);
    if (type == boolean)
        stack_.emit_result(type, opcode::and_int_immediate, wide).constant = 1;
    else
        stack_.emit_result(type, after(opcode::int_to_byte, steps_from(byte, type)), wide);
}

} // namespace jvmkit::translation
