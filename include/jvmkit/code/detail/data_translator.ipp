#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/detail/data_translator.hpp>

#include <optional>
#include <utility>

namespace jvmkit::translation {
namespace {

using bytecode = classfile::opcode;
using classfile::constant_tag;
using enum value_type;

constexpr const char* bad_constant = "Illegal type at constant pool entry";
constexpr std::size_t max_arguments = 255;

/// The order in which each family of bytecodes goes through the types.
constexpr value_type family_types[] = {int_, long_, float_, double_, reference, byte, char_, short_};

#define JVMKIT_BY_ELEMENT(verb)                                                                                        \
    {opcode::verb##_int_element,    opcode::verb##_long_element,      opcode::verb##_float_element,                    \
     opcode::verb##_double_element, opcode::verb##_reference_element, opcode::verb##_byte_element,                     \
     opcode::verb##_char_element,   opcode::verb##_short_element}
constexpr opcode element_loads[] = JVMKIT_BY_ELEMENT(load);
constexpr opcode element_stores[] = JVMKIT_BY_ELEMENT(store);
#undef JVMKIT_BY_ELEMENT

struct operation {
    opcode op;
    value_type left, right, result; ///< A unary operation has no `right`.
};

// From `iadd` to `dcmpg`.
#define JVMKIT_INTEGRAL(name, count)                                                                                   \
    {opcode::name##_int, int_, int_, int_}, {                                                                          \
        opcode::name##_long, long_, count, long_                                                                       \
    }
#define JVMKIT_NUMERIC(name)                                                                                           \
    JVMKIT_INTEGRAL(name, long_), {opcode::name##_float, float_, float_, float_}, {                                    \
        opcode::name##_double, double_, double_, double_                                                               \
    }
#define JVMKIT_CONVERSION(from, to) {opcode::from##_to_##to, from##_, void_, to##_}
// clang-format off
constexpr operation operations[] = {
    JVMKIT_NUMERIC(add), JVMKIT_NUMERIC(sub), JVMKIT_NUMERIC(mul), JVMKIT_NUMERIC(div), JVMKIT_NUMERIC(rem),
    {opcode::neg_int, int_, void_, int_}, {opcode::neg_long, long_, void_, long_},
    {opcode::neg_float, float_, void_, float_}, {opcode::neg_double, double_, void_, double_},
    JVMKIT_INTEGRAL(shl, int_), JVMKIT_INTEGRAL(shr, int_), JVMKIT_INTEGRAL(ushr, int_),
    {opcode::and_int, int_, int_, int_}, {opcode::and_long, long_, long_, long_},
    {opcode::or_int, int_, int_, int_}, {opcode::or_long, long_, long_, long_},
    {opcode::xor_int, int_, int_, int_}, {opcode::xor_long, long_, long_, long_},
    {/* iinc */},
    JVMKIT_CONVERSION(int, long), JVMKIT_CONVERSION(int, float), JVMKIT_CONVERSION(int, double),
    JVMKIT_CONVERSION(long, int), JVMKIT_CONVERSION(long, float), JVMKIT_CONVERSION(long, double),
    JVMKIT_CONVERSION(float, int), JVMKIT_CONVERSION(float, long), JVMKIT_CONVERSION(float, double),
    JVMKIT_CONVERSION(double, int), JVMKIT_CONVERSION(double, long), JVMKIT_CONVERSION(double, float),
    {opcode::int_to_byte, int_, void_, byte}, JVMKIT_CONVERSION(int, char), JVMKIT_CONVERSION(int, short),
    {opcode::compare_long, long_, long_, int_},
    {opcode::compare_float_nan_less, float_, float_, int_}, {opcode::compare_float_nan_greater, float_, float_, int_},
    {opcode::compare_double_nan_less, double_, double_, int_},
    {opcode::compare_double_nan_greater, double_, double_, int_},
};
// clang-format on
#undef JVMKIT_CONVERSION
#undef JVMKIT_NUMERIC
#undef JVMKIT_INTEGRAL
static_assert(std::size(operations) == steps_from(bytecode::iadd, bytecode::dcmpg) + 1);

struct immediate_form {
    opcode op;
    bool commutes = false;
    bool negates = false;
};

std::optional<immediate_form> immediate_form_of(opcode op) {
#define JVMKIT_FORMS(type)                                                                                             \
    case opcode::add_##type: return immediate_form{opcode::add_##type##_immediate, true};                              \
    case opcode::sub_##type: return immediate_form{opcode::add_##type##_immediate, false, true};                       \
    case opcode::mul_##type: return immediate_form{opcode::mul_##type##_immediate, true};                              \
    case opcode::and_##type: return immediate_form{opcode::and_##type##_immediate, true};                              \
    case opcode::or_##type: return immediate_form{opcode::or_##type##_immediate, true};                                \
    case opcode::xor_##type: return immediate_form{opcode::xor_##type##_immediate, true};                              \
    case opcode::shl_##type: return immediate_form{opcode::shl_##type##_immediate};                                    \
    case opcode::shr_##type: return immediate_form{opcode::shr_##type##_immediate};                                    \
    case opcode::ushr_##type: return immediate_form{opcode::ushr_##type##_immediate};
    switch (op) {
        JVMKIT_FORMS(int)
        JVMKIT_FORMS(long)
    default: return std::nullopt;
    }
#undef JVMKIT_FORMS
}

std::optional<std::int32_t> as_immediate(const operand& value, bool negated) {
    if (!value.is_constant())
        return std::nullopt;
    const slot bits{negated ? 0 - value.constant.bits : value.constant.bits};
    if (value.type == long_ && !std::in_range<std::int32_t>(bits.as<std::int64_t>()))
        return std::nullopt;
    return bits.as<std::int32_t>();
}

} // namespace

void data_translator::translate(const classfile::instruction& source) {
    const bytecode op = source.op;
    switch (op) {
    case bytecode::nop: return;
    case bytecode::aconst_null: return stack_.push_constant(reference, {});
    case bytecode::lconst_0:
    case bytecode::lconst_1:
        return stack_.push_constant(long_, slot::of<std::int64_t>(steps_from(bytecode::lconst_0, op)));
    case bytecode::fconst_0:
    case bytecode::fconst_1:
    case bytecode::fconst_2:
        return stack_.push_constant(float_, slot::of(static_cast<float>(steps_from(bytecode::fconst_0, op))));
    case bytecode::dconst_0:
    case bytecode::dconst_1: return stack_.push_constant(double_, slot::of<double>(steps_from(bytecode::dconst_0, op)));
    case bytecode::ldc:
    case bytecode::ldc_w:
    case bytecode::ldc2_w: return load_constant(source.pool_index(), op == bytecode::ldc2_w);
    case bytecode::pop: return stack_.discard(1);
    case bytecode::pop2: return stack_.discard(2);
    case bytecode::dup:
    case bytecode::dup_x1:
    case bytecode::dup_x2: return stack_.duplicate(1, steps_from(bytecode::dup, op));
    case bytecode::dup2:
    case bytecode::dup2_x1:
    case bytecode::dup2_x2: return stack_.duplicate(2, steps_from(bytecode::dup2, op));
    case bytecode::swap: return stack_.swap();
    case bytecode::iinc: return increment(source.local(), source.increment());
    case bytecode::getstatic:
    case bytecode::putstatic:
    case bytecode::getfield:
    case bytecode::putfield: return access_field(op, source.pool_index());
    case bytecode::invokevirtual: return invoke(opcode::resolve_call_virtual, source.pool_index());
    case bytecode::invokespecial: return invoke(opcode::resolve_call_special, source.pool_index());
    case bytecode::invokestatic: return invoke(opcode::resolve_call_static, source.pool_index());
    case bytecode::invokeinterface: return invoke(opcode::resolve_call_interface, source.pool_index());
    case bytecode::invokedynamic: return invoke(opcode::resolve_call_dynamic, source.pool_index());
    case bytecode::new_:
    case bytecode::anewarray:
    case bytecode::multianewarray:
    case bytecode::checkcast:
    case bytecode::instanceof: return use_class(source);
    case bytecode::newarray: return new_primitive_array(source.array_type());
    case bytecode::arraylength: return unary(opcode::array_length, reference, int_);
    case bytecode::monitorenter: return consume_reference(opcode::monitor_enter);
    case bytecode::monitorexit: return consume_reference(opcode::monitor_exit);
    default: return translate_regular(source);
    }
}

/// The families that are laid out by type.
void data_translator::translate_regular(const classfile::instruction& source) {
    const bytecode op = source.general_op();
    if (op <= bytecode::sipush) {
        stack_.push_constant(int_, slot::of(source.immediate()));
    } else if (op <= bytecode::aload) {
        const value_type type = family_types[steps_from(bytecode::iload, op)];
        stack_.push({type, stack_.local(source.local(), type), {}});
    } else if (op <= bytecode::saload) {
        const int kind = steps_from(bytecode::iaload, op);
        binary(element_loads[kind], reference, int_, family_types[kind]);
    } else if (op <= bytecode::astore) {
        store(source.local(), family_types[steps_from(bytecode::istore, op)]);
    } else if (op <= bytecode::sastore) {
        const int kind = steps_from(bytecode::iastore, op);
        store_element(element_stores[kind], family_types[kind]);
    } else {
        arithmetic(op);
    }
}

void data_translator::store(std::uint16_t local, value_type type) {
    if (stack_.expect({type}))
        stack_.store(stack_.local(local, type));
}

void data_translator::increment(std::uint16_t local, std::int32_t amount) {
    const variable counter = stack_.local(local, int_);
    stack_.preserve(counter);
    const slot_index held_in = stack_.slot_of(counter);
    out_.emit(opcode::add_int_immediate, held_in, held_in).constant = static_cast<word>(amount);
}

void data_translator::load_constant(std::uint16_t index, bool wide) {
    const auto push = [&](value_type type, auto value) {
        work_.require(is_wide(type) == wide, bad_constant);
        stack_.push_constant(type, slot::of(value));
    };
    const auto resolve = [&](value_type type) {
        work_.require(is_wide(type) == wide, bad_constant);
        stack_.emit_result(type, opcode::resolve_constant, 0, index);
    };
    switch (pool_.tag(index)) {
    case constant_tag::integer: return push(int_, pool_.integer(index));
    case constant_tag::float_: return push(float_, pool_.float_(index));
    case constant_tag::long_: return push(long_, pool_.long_(index));
    case constant_tag::double_: return push(double_, pool_.double_(index));
    case constant_tag::string:
    case constant_tag::class_:
    case constant_tag::method_type:
    case constant_tag::method_handle: return resolve(reference);
    case constant_tag::dynamic: return resolve(classfile::type_of(pool_.dynamic(index).descriptor));
    default: work_.require(false, bad_constant);
    }
}

void data_translator::unary(opcode op, value_type from, value_type to, slot_index c) {
    if (!stack_.expect({from}))
        return;
    const slot_index input = stack_.slot_at(0);
    stack_.drop(1);
    stack_.emit_result(to, op, input, c);
}

void data_translator::binary(opcode op, value_type left, value_type right, value_type result) {
    if (!stack_.expect({left, right}) || fold_immediate(op, result))
        return;
    const slot_index b = stack_.slot_at(1), c = stack_.slot_at(0);
    stack_.drop(2);
    stack_.emit_result(result, op, b, c);
}

bool data_translator::fold_immediate(opcode op, value_type type) {
    const auto form = immediate_form_of(op);
    if (!form)
        return false;
    const std::size_t constant_at = form->commutes && !stack_.peek().is_constant() ? 1 : 0;
    const auto immediate = as_immediate(stack_.peek(constant_at), form->negates);
    if (!immediate)
        return false;
    const slot_index input = stack_.slot_at(1 - constant_at);
    stack_.drop(2);
    stack_.emit_result(type, form->op, input).constant = static_cast<word>(*immediate);
    return true;
}

void data_translator::arithmetic(bytecode source) {
    const auto [op, left, right, result] = operations[steps_from(bytecode::iadd, source)];
    if (right == void_)
        unary(op, left, result);
    else
        binary(op, left, right, result);
}

void data_translator::consume_reference(opcode op) {
    if (!stack_.expect({reference}))
        return;
    out_.emit(op, stack_.slot_at(0));
    stack_.drop(1);
}

void data_translator::store_element(opcode op, value_type type) {
    if (!stack_.expect({reference, int_, type}))
        return;
    const slot_index array = stack_.slot_at(2), index = stack_.slot_at(1), value = stack_.slot_at(0);
    stack_.drop(3);
    out_.emit(op, value, array, index);
}

bool data_translator::has_tag(std::uint16_t index, constant_tag wanted) {
    return work_.require(pool_.tag(index) == wanted, bad_constant);
}

void data_translator::access_field(bytecode source, std::uint16_t index) {
    if (!has_tag(index, constant_tag::field_ref))
        return;
    const value_type type = classfile::type_of(pool_.member_ref(index).descriptor);
    if (source == bytecode::getstatic) {
        stack_.emit_result(type, opcode::resolve_get_static, 0, index);
    } else if (source == bytecode::getfield) {
        unary(opcode::resolve_get_field, reference, type, index);
    } else if (source == bytecode::putstatic && stack_.expect({type})) {
        out_.emit(opcode::resolve_put_static, stack_.slot_at(0), 0, index);
        stack_.drop(1);
    } else if (source == bytecode::putfield && stack_.expect({reference, type})) {
        const slot_index object = stack_.slot_at(1), value = stack_.slot_at(0);
        out_.emit(opcode::resolve_put_field, value, object, index);
        stack_.drop(2);
    }
}

void data_translator::use_class(const classfile::instruction& source) {
    const std::uint16_t index = source.pool_index();
    if (!has_tag(index, constant_tag::class_))
        return;
    switch (source.op) {
    case bytecode::new_:
        work_.require(!pool_.class_name(index).starts_with('['), "Illegal new instruction");
        stack_.emit_result(reference, opcode::resolve_new_instance, 0, index);
        return;
    case bytecode::anewarray: return unary(opcode::resolve_new_reference_array, int_, reference, index);
    case bytecode::multianewarray: return new_multi_array(index, source.count());
    case bytecode::instanceof: return unary(opcode::resolve_instance_of, reference, boolean, index);
    default:
        if (stack_.expect({reference}))
            out_.emit(opcode::resolve_check_cast, stack_.slot_at(0), 0, index);
    }
}

void data_translator::new_primitive_array(value_type element) {
    work_.require(element != void_, "Illegal primitive array type");
    unary(opcode::resolve_new_primitive_array, int_, reference, static_cast<slot_index>(element));
}

void data_translator::new_multi_array(std::uint16_t index, std::uint8_t dimensions) {
    work_.require(dimensions != 0 && dimensions <= classfile::array_dimensions(pool_.class_name(index)),
                  "Illegal dimension in multianewarray instruction");
    std::array<value_type, max_arguments> types;
    types.fill(int_);
    call(opcode::new_multi_array, index, {types.data(), dimensions}, reference);
}

void data_translator::invoke(opcode op, std::uint16_t index) {
    const bool dynamic = op == opcode::resolve_call_dynamic;
    const bool on_interface = op == opcode::resolve_call_interface ||
                              (op != opcode::resolve_call_virtual && pool_.tag(index) != constant_tag::method_ref);
    if (!has_tag(index, dynamic        ? constant_tag::invoke_dynamic
                        : on_interface ? constant_tag::interface_method_ref
                                       : constant_tag::method_ref))
        return;
    const auto [name, text] = pool_.name_and_type(pool_.second_index(index));
    work_.require(op == opcode::resolve_call_special || !name.starts_with('<'), "Illegal call to internal method");

    std::array<value_type, max_arguments> types;
    std::size_t count = 0;
    if (!dynamic && op != opcode::resolve_call_static)
        types[count++] = reference;
    const classfile::method_descriptor descriptor(text);
    for (const classfile::described_type parameter : descriptor)
        if (work_.require(count < max_arguments, "Too many arguments in method signature"))
            types[count++] = stack_type(parameter.type);
    call(op, index, {types.data(), count}, descriptor.return_type().type);
}

void data_translator::call(opcode op, std::uint16_t index, std::span<const value_type> types, value_type result) {
    if (!stack_.expect(types))
        return;
    std::array<slot_index, max_arguments> arguments;
    for (std::size_t i = 0; i < types.size(); ++i)
        arguments[i] = stack_.slot_at(types.size() - 1 - i);
    stack_.drop(types.size());
    call_site* site = out_.make_site({arguments.data(), types.size()}, types, result);
    (result == void_ ? out_.emit(op, 0, 0, index) : stack_.emit_result(result, op, 0, index)).site = site;
}

} // namespace jvmkit::translation
