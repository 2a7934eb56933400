#include <jvmkit/verify/detail/method_code.hpp>

#include <jvmkit/classfile/descriptor.hpp>

#include <algorithm>
#include <array>

namespace jvmkit::verification {
namespace {

using classfile::constant_tag;
using classfile::instruction;

constexpr unsigned first_version_with_class_literals = 49;
constexpr unsigned first_version_with_free_padding = 51;
constexpr unsigned first_version_with_interface_code = 52;

void for_each_variable(const classfile::constant_pool& pool, classfile::code_attribute body,
                       classfile::attribute_kind table, auto visit) {
    for (const classfile::attribute candidate : body.attributes())
        if (pool.utf8(candidate.name_index) == info_of(table).name)
            std::ranges::for_each(classfile::table<classfile::local_variable>(candidate.bytes.data()), visit);
}

std::uint64_t key_of(classfile::local_variable variable) {
    return std::bit_cast<std::uint64_t>(
        std::array{variable.name_index, variable.length, variable.start_pc, variable.slot});
}

/// What an opcode alone says of its instruction. A look-up spares branches that no processor predicts.
struct opcode_form {
    bytecode general{};
    std::uint8_t length = 0;      ///< Zero if that varies, or there is no such opcode.
    std::byte implied_variable{}; ///< Of a form such as `iload_2`.
    std::uint8_t slots = 0;       ///< Of the variable that it names, if any.
};

[[gnu::cold, gnu::noinline]] std::array<opcode_form, 256> tabulate_forms() {
    std::array<opcode_form, 256> forms{};
    for (std::size_t i = 0; i < classfile::opcode_count; ++i) {
        const instruction bare{.op = bytecode(i), .wide = false, .bci = 0, .length = 0, .operands = nullptr};
        const bytecode general = bare.general_op();
        forms[i] = {general, std::uint8_t(fixed_length(bare.op)), std::byte(general != bare.op ? bare.local() : 0),
                    std::uint8_t(has_local_operand(general) + moved_type(general).is_wide())};
    }
    return forms;
}

} // namespace

[[gnu::flatten]] bool method_code::decode(std::span<const std::byte> bytes) {
    static const std::array<opcode_form, 256> opcode_forms = tabulate_forms();
    numbers_.assign(bytes.size(), 0);
    instructions.clear();
    used_locals = 0;
    for (std::uint32_t bci = 0; bci < bytes.size();) {
        position = bci;
        const opcode_form& form = opcode_forms[static_cast<std::size_t>(bytes[bci])];
        instruction& made = instructions.emplace_back();
        if (form.length != 0 && form.length <= bytes.size() - bci) [[likely]]
            made = {form.general, false, bci, form.length, form.length == 1 ? &form.implied_variable : &bytes[bci + 1]};
        else if (const auto decoded = classfile::decode(bytes, bci))
            made = *decoded;
        else
            return types.fail("Bad instruction");
        numbers_[bci] = static_cast<std::uint16_t>(instructions.size());
        bci += made.length;

        const unsigned slots = opcode_forms[static_cast<std::size_t>(made.op)].slots;
        const unsigned variable = made.wide ? made.local() : classfile::read_u1(made.operands) * (slots != 0);
        used_locals = std::max(used_locals, variable + slots);
        if (used_locals > body.max_locals())
            return types.fail("Illegal local variable number {}", variable);
        if (made.length > 1 && !check_operands(made))
            return false;
    }
    return true;
}

bool method_code::open(const classfile::member& declared, classfile::code_attribute code) {
    method = declared;
    body = code;
    if (!decode(body.bytecode()))
        return false;
    // A checked branch needs a stack map at its target, which says more.
    if (!check_variable_tables() || (chosen == strategy::inference && !check_targets()) || !check_handlers())
        return false;
    position = 0;
    return true;
}

std::string method_code::location() const {
    std::string text =
        fmt::format(", in {}.{}{}", classfile::binary_name(types.file.name), method.name, method.descriptor);
    if (position < numbers_.size())
        text += fmt::format(" at offset {}", position);
    return starts_instruction(position)
               ? fmt::format("{} ({})", text, name_of(static_cast<bytecode>(body.bytecode()[position])))
               : text;
}

bool method_code::check_operands(const instruction& source) {
    using enum classfile::opcode;
    switch (source.op) {
    case ldc:
    case ldc_w:
    case ldc2_w: return check_constant(source);
    case tableswitch:
    case lookupswitch: return check_switch(source);
    case getstatic:
    case putstatic:
    case getfield:
    case putfield: return check_field(source);
    case invokevirtual:
    case invokespecial:
    case invokestatic:
    case invokeinterface:
    case invokedynamic: return check_call(source);
    case new_:
    case anewarray:
    case checkcast:
    case instanceof:
    case multianewarray: return check_class(source);
    case newarray: return source.array_type() != value_type::void_ || types.fail("Illegal primitive array type");
    default: return true;
    }
}

bool method_code::reject_constant(const instruction& source) {
    return types.fail("Illegal type at constant pool entry {}", source.pool_index());
}

bool method_code::check_constant(const instruction& source) {
    const classfile::constant_pool& pool = types.file.pool;
    const constant_tag tag = pool.tag(source.pool_index());
    const bool wide = tag == constant_tag::dynamic
                          ? is_wide(classfile::type_of(pool.dynamic(source.pool_index()).descriptor))
                          : tag == constant_tag::long_ || tag == constant_tag::double_;
    const bool too_new = tag == constant_tag::class_ && types.file.major_version < first_version_with_class_literals;
    return (classfile::detail::is_loadable(tag) && !too_new && wide == (source.op == bytecode::ldc2_w)) ||
           reject_constant(source);
}

bool method_code::check_switch(const instruction& source) {
    const std::span padding(&body.bytecode()[source.bci] + 1, source.operands);
    if (types.file.major_version < first_version_with_free_padding &&
        std::ranges::any_of(padding, [](std::byte filler) { return filler != std::byte{}; }))
        return types.fail("Nonzero padding byte in switch");
    const classfile::switch_table cases = source.cases();
    for (std::uint32_t i = 1; i < cases.size(); ++i)
        if (cases.key(i - 1) >= cases.key(i))
            return types.fail("Unsorted keys in switch");
    return true;
}

bool method_code::check_field(const instruction& source) {
    const classfile::constant_pool& pool = types.file.pool;
    return (pool.tag(source.pool_index()) == constant_tag::field_ref &&
            (source.op < bytecode::getfield ||
             !types.class_constant(pool.first_index(source.pool_index())).is_array())) ||
           reject_constant(source);
}

bool method_code::check_call(const instruction& source) {
    const classfile::constant_pool& pool = types.file.pool;
    const constant_tag tag = pool.tag(source.pool_index());
    const bool takes_either = (source.op == bytecode::invokespecial || source.op == bytecode::invokestatic) &&
                              types.file.major_version >= first_version_with_interface_code;
    const constant_tag expected = source.op == bytecode::invokedynamic     ? constant_tag::invoke_dynamic
                                  : source.op == bytecode::invokeinterface ? constant_tag::interface_method_ref
                                                                           : constant_tag::method_ref;
    if (tag != expected && !(takes_either && tag == constant_tag::interface_method_ref))
        return reject_constant(source);

    const std::uint16_t name_and_type = pool.second_index(source.pool_index());
    const std::string_view name = pool.utf8(pool.first_index(name_and_type));
    if (name.starts_with('<'))
        return (source.op == bytecode::invokespecial && name == "<init>") ||
               types.fail("Illegal call to internal method {}", name);
    if (source.op == bytecode::invokespecial)
        return check_special_call(source);
    if (source.op < bytecode::invokeinterface)
        return true;
    const std::size_t count = source.op == bytecode::invokeinterface
                                  ? types.method_type(pool.second_index(name_and_type)).parameters.size() + 1
                                  : 0;
    return classfile::read_u2(source.operands + 2) == count << 8U ||
           types.fail("The last two operand bytes must be {} and 0", count);
}

/// Apart from constructors, it calls the methods of the class itself, its superclasses and its direct interfaces.
bool method_code::check_special_call(const instruction& source) {
    const classfile::class_file& file = types.file;
    const type holder = types.class_constant(file.pool.first_index(source.pool_index()));
    const auto is_holder = [&](std::uint16_t index) { return types.class_constant(index) == holder; };
    if (holder == type_system::subject || (file.super_class_index != 0 && is_holder(file.super_class_index)))
        return true;
    const bool legal = chosen == strategy::inference
                           ? types.names_superclass(holder) && types.is_assignable(type_system::subject, holder)
                           : std::ranges::any_of(file.interfaces, is_holder) ||
                                 (types.is_assignable(type_system::subject, holder) &&
                                  file.pool.tag(source.pool_index()) == constant_tag::method_ref);
    return legal || types.fail("{} is neither a superclass nor a direct superinterface", types.describe(holder));
}

bool method_code::check_class(const instruction& source) {
    if (types.file.pool.tag(source.pool_index()) != constant_tag::class_)
        return reject_constant(source);
    const type named = types.class_constant(source.pool_index());
    switch (source.op) {
    case bytecode::new_: return !named.is_array() || types.fail("Illegal new of {}", types.describe(named));
    case bytecode::anewarray:
        return named.dimensions < classfile::max_array_dimensions || types.fail("Array with too many dimensions");
    case bytecode::multianewarray:
        return (source.count() != 0 && source.count() <= named.dimensions) ||
               types.fail("Illegal count of {} dimensions for {}", source.count(), types.describe(named));
    default: return true;
    }
}

bool method_code::check_targets() {
    for (const instruction& source : instructions)
        if (!all_targets(source, [&](std::uint32_t target) { return starts_instruction(target); })) {
            position = source.bci;
            return types.fail("Illegal target of jump or branch");
        }
    return true;
}

bool method_code::is_range(std::uint32_t start, std::uint32_t end) const {
    return starts_instruction(start) && (end == numbers_.size() || starts_instruction(end));
}

bool method_code::check_handlers() {
    handlers.clear();
    for (const classfile::exception_handler range : body.handlers()) {
        position = range.handler_pc;
        if (!is_range(range.start_pc, range.end_pc) || !starts_instruction(range.handler_pc))
            return types.reject(rejection_kind::bad_offset, "Illegal exception table range or handler");
        constexpr type throwable = type_system::throwable;
        const type caught = range.catch_type != 0 ? types.class_constant(range.catch_type) : throwable;
        if (!types.is_assignable(caught, throwable))
            return types.fail("Catch type {} is not a subclass of Throwable", types.describe(caught));
        if (body.max_stack() == 0)
            return types.fail("Operand stack overflow");
        handlers.push_back({range, caught});
    }
    return true;
}

/// Debugging information must fit the code, list no variable twice, and give signatures only to listed variables.
bool method_code::check_variable_tables() {
    using enum classfile::attribute_kind;
    bool fits = true;
    variables_.clear();
    for_each_variable(types.file.pool, body, local_variable_table, [&](classfile::local_variable variable) {
        fits &= chosen == strategy::inference || is_range(variable.start_pc, variable.start_pc + variable.length);
        variables_.push_back(key_of(variable));
    });
    if (!variables_.empty() && types.file.major_version >= info_of(local_variable_type_table).since) {
        std::ranges::sort(variables_);
        fits &= std::ranges::adjacent_find(variables_) == variables_.end();
        for_each_variable(types.file.pool, body, local_variable_type_table, [&](classfile::local_variable variable) {
            fits &= std::ranges::binary_search(variables_, key_of(variable));
        });
    }
    return fits || types.reject(rejection_kind::bad_offset, "Illegal entry in a local variable table");
}

} // namespace jvmkit::verification
