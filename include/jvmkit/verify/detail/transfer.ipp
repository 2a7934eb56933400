#include <jvmkit/verify/detail/transfer.hpp>

#include <algorithm>
#include <array>

namespace jvmkit::verification {
namespace {

using classfile::constant_tag;
using classfile::instruction;

/// An instruction whose operands and result have types that nothing but its opcode decides.
struct fixed_effect {
    type::kinds left = type::top, right = type::top, result = type::top;
};

constexpr auto fixed_effects = [] {
    using enum classfile::opcode;
    constexpr auto none = type::top, i = type::int_, l = type::long_, f = type::float_, d = type::double_;
    constexpr type::kinds numeric[] = {i, l, f, d};
    std::array<fixed_effect, classfile::opcode_count> effects{};
    const auto set = [&](bytecode first, bytecode last, fixed_effect effect) {
        std::fill(&effects[int(first)], &effects[int(last)] + 1, effect);
    };
    set(aconst_null, aconst_null, {.result = type::null});
    set(iconst_m1, iconst_5, {.result = i});
    set(lconst_0, lconst_1, {.result = l});
    set(fconst_0, fconst_2, {.result = f});
    set(dconst_0, dconst_1, {.result = d});
    set(bipush, sipush, {.result = i});
    for (int op = int(iadd); op <= int(dneg); ++op) {
        const type::kinds kind = numeric[(op - int(iadd)) % 4];
        effects[op] = {kind, op < int(ineg) ? kind : none, kind};
    }
    for (int op = int(ishl); op <= int(lxor); ++op) {
        const type::kinds kind = numeric[(op - int(ishl)) % 2];
        effects[op] = {kind, op < int(iand) ? i : kind, kind};
    }
    int conversion = int(i2l);
    for (const type::kinds from : numeric)
        for (const type::kinds to : numeric)
            if (from != to)
                effects[conversion++] = {from, none, to};
    set(i2b, i2s, {i, none, i});
    set(lcmp, lcmp, {l, l, i});
    set(fcmpl, fcmpg, {f, f, i});
    set(dcmpl, dcmpg, {d, d, i});
    set(ifeq, ifle, {i});
    set(if_icmpeq, if_icmple, {i, i});
    set(tableswitch, lookupswitch, {i});
    return effects;
}();

/// In the order of the array loads, and of the stores.
constexpr value_type element_types[] = {value_type::int_,    value_type::long_,     value_type::float_,
                                        value_type::double_, value_type::reference, value_type::byte,
                                        value_type::char_,   value_type::short_};

bool is_reference(type found) {
    return found.is_reference();
}
bool is_array(type found) {
    return found == type::null || found.is_array();
}
bool is_reference_array(type found) {
    return found == type::null || found.is_reference_array();
}
bool is_storable(type found) {
    return found.is_reference() || found.kind == type::return_address;
}

} // namespace

void transfer::enter() {
    const classfile::member& method = code.method;
    const type_system::signature declared = types_.method_type(method.descriptor_index);
    result_ = declared.result;
    max_stack_ = code.body.max_stack();
    frame.before_super = method.name == "<init>" && types_.file.super_class_index != 0;
    frame.stack.clear();
    frame.locals.clear();
    if (!method.flags.is_static())
        frame.locals.push_back(frame.before_super ? type::uninitialized_this : type_system::subject);
    frame.locals.insert(frame.locals.end(), declared.parameters.begin(), declared.parameters.end());
}

// The operand stack.

type transfer::peek(std::size_t depth) const {
    return depth < frame.stack.size() ? frame.stack[frame.stack.size() - 1 - depth] : type::top;
}

bool transfer::push_slot(type value) {
    frame.stack.push_back(value);
    return frame.stack.size() <= max_stack_ || types_.fail("Operand stack overflow");
}

bool transfer::push(type value) {
    return value == type::top || (push_slot(value) && (!value.is_wide() || push_slot(type::second_half)));
}

[[gnu::cold, gnu::noinline]] bool transfer::mismatch(std::string_view expected) {
    if (frame.stack.empty())
        return types_.fail("Operand stack underflow: expected {}", expected);
    return types_.fail("Bad type on operand stack: expected {}, found {}", expected,
                       types_.describe(peek(peek() == type::second_half ? 1 : 0)));
}

[[gnu::cold, gnu::noinline]] bool transfer::mismatch(type expected) {
    return mismatch(types_.describe(expected));
}

bool transfer::pop_slot(type expected) {
    if (!types_.is_assignable(peek(), expected)) [[unlikely]]
        return mismatch(expected);
    frame.stack.pop_back();
    return true;
}

bool transfer::pop(type expected) {
    if (expected.is_wide() && peek() == type::second_half)
        frame.stack.pop_back();
    return expected == type::top || pop_slot(expected);
}

bool transfer::pop_if(bool (*accepts)(type), std::string_view expected) {
    if (!accepts(peek()))
        return mismatch(expected);
    frame.stack.pop_back();
    return true;
}

bool transfer::pop_parameters(std::span<const type> parameters) {
    for (std::size_t i = parameters.size(); i-- != 0;)
        if (parameters[i] != type::second_half && !pop(parameters[i]))
            return false;
    return true;
}

/// Whether the stack ends in two runs of slots, neither of which cuts a value in two.
bool transfer::has_whole_values(unsigned upper_slots, unsigned lower_slots) {
    const unsigned slots = upper_slots + lower_slots;
    if (frame.stack.size() < slots)
        return types_.fail("Operand stack underflow");
    if (std::find(frame.stack.end() - slots, frame.stack.end(), type::top) != frame.stack.end())
        return types_.fail("Bad type on operand stack: found {}", types_.describe(type::top));
    return (peek(upper_slots - 1) != type::second_half && peek(slots - 1) != type::second_half) ||
           types_.fail("Attempt to split a long or double on the stack");
}

bool transfer::duplicate(unsigned slots, unsigned skipped) {
    if (!has_whole_values(slots, skipped))
        return false;
    for (unsigned i = 0; i < slots; ++i)
        if (!push_slot(peek(slots - 1)))
            return false;
    const auto copies = frame.stack.end() - slots;
    std::rotate(copies - slots - skipped, copies - slots, copies);
    return true;
}

/// An operand to compare or to lock. Only type checking lets that be uninitialized.
bool transfer::pop_identity() {
    return code.chosen == strategy::checking ? pop_if(is_reference, "a reference") : pop(type_system::object);
}

bool transfer::apply_fixed(bytecode op) {
    const fixed_effect effect = fixed_effects[static_cast<int>(op)];
    return pop(effect.right) && pop(effect.left) && push(effect.result);
}

// Local variables.

bool transfer::expect_local(std::uint16_t index, type expected) {
    const type found = frame.locals[index];
    const bool is_broken = found.is_wide() && expected.is_wide() && frame.locals[index + 1] != type::second_half;
    if (expected == type::null ? found.is_reference() : found == expected && !is_broken) [[likely]]
        return true;
    return reject_local(index, expected, is_broken ? type::second_half : found);
}

[[gnu::cold, gnu::noinline]] bool transfer::reject_local(std::uint16_t index, type expected, type found) {
    return types_.fail("Bad type in local variable {}: expected {}, found {}", index,
                       expected == type::null ? "a reference" : types_.describe(expected), types_.describe(found));
}

bool transfer::load(const instruction& source) {
    const std::uint16_t index = source.local();
    return expect_local(index, moved_type(source.op)) && push(frame.locals[index]);
}

bool transfer::store(const instruction& source) {
    const type moved = moved_type(source.op);
    const type value = moved == type::null ? peek() : moved;
    if (!(moved == type::null ? pop_if(is_storable, "a reference") : pop(moved)))
        return false;
    type* const variable = &frame.locals[source.local()];
    variable[0] = value;
    if (value.is_wide())
        variable[1] = type::second_half;
    ++stores;
    return true;
}

// Arrays.

bool transfer::pop_array(value_type element) {
    if (element == value_type::reference)
        return pop_if(is_reference_array, "an array of references");
    const bool holds_booleans = element == value_type::byte && peek() == type::array_of(value_type::boolean);
    return pop(holds_booleans ? peek() : type::array_of(element));
}

bool transfer::load_element(bytecode op) {
    const value_type element = element_types[int(op) - int(bytecode::iaload)];
    const type array = peek(1);
    if (!pop(type::int_) || !pop_array(element))
        return false;
    if (element != value_type::reference)
        return push(type::of(element));
    return push(array == type::null ? array : array.with_dimensions(array.dimensions - 1U));
}

bool transfer::store_element(bytecode op) {
    const value_type element = element_types[int(op) - int(bytecode::iastore)];
    return pop(element == value_type::reference ? type_system::object : type::of(element)) && pop(type::int_) &&
           pop_array(element);
}

// Constants, members and objects.

type transfer::constant_type(std::uint16_t index) {
    switch (pool_.tag(index)) {
    case constant_tag::integer: return type::int_;
    case constant_tag::float_: return type::float_;
    case constant_tag::long_: return type::long_;
    case constant_tag::double_: return type::double_;
    case constant_tag::string: return type_system::string;
    case constant_tag::class_: return types_.named("java/lang/Class");
    case constant_tag::method_handle: return types_.named("java/lang/invoke/MethodHandle");
    case constant_tag::method_type: return types_.named("java/lang/invoke/MethodType");
    default: return types_.field_type(pool_.second_index(pool_.second_index(index)));
    }
}

bool transfer::declares_field(std::uint16_t index) const {
    const classfile::member_constant wanted = pool_.member_ref(index);
    return types_.class_constant(wanted.class_index) == type_system::subject &&
           std::ranges::any_of(types_.file.fields, [&](const classfile::member& declared) {
               return declared.name == wanted.name && declared.descriptor == wanted.descriptor;
           });
}

bool transfer::pop_receiver(std::uint16_t index) {
    const type holder = types_.class_constant(pool_.first_index(index)), receiver = peek();
    return pop(holder) &&
           (!types_.names_superclass(holder) || types_.check_protected(holder, pool_.member_ref(index), receiver));
}

bool transfer::access_field(const instruction& source) {
    const std::uint16_t index = source.pool_index();
    const type value = types_.field_type(pool_.second_index(pool_.second_index(index)));
    switch (source.op) {
    case bytecode::getstatic: return push(value);
    case bytecode::putstatic: return pop(value);
    case bytecode::getfield: return pop_receiver(index) && push(value);
    default:
        // A constructor may set its class's own fields before it calls another.
        return pop(value) &&
               (peek() == type::uninitialized_this && declares_field(index) ? pop(peek()) : pop_receiver(index));
    }
}

bool transfer::call(const instruction& source) {
    const std::uint16_t index = source.pool_index(), name_and_type = pool_.second_index(index);
    const type_system::signature called = types_.method_type(pool_.second_index(name_and_type));
    if (!pop_parameters(called.parameters))
        return false;
    switch (source.op) {
    case bytecode::invokevirtual: return pop_receiver(index) && push(called.result);
    case bytecode::invokeinterface: return pop(types_.class_constant(pool_.first_index(index))) && push(called.result);
    case bytecode::invokespecial:
        if (pool_.utf8(pool_.first_index(name_and_type)).starts_with('<'))
            return construct(index);
        return pop(type_system::subject) && push(called.result);
    default: return push(called.result);
    }
}

bool transfer::construct(std::uint16_t index) {
    const type holder = types_.class_constant(pool_.first_index(index)), raw = peek();
    if (!pop_if([](type found) { return found.is_uninitialized(); }, "an uninitialized object"))
        return false;
    const bool is_this = raw == type::uninitialized_this;
    const type made = is_this ? type_system::subject : types_.class_constant(code.at(raw.detail).pool_index());
    const std::uint16_t super = types_.file.super_class_index;
    if (holder != made && !(is_this && super != 0 && holder == types_.class_constant(super)))
        return types_.fail("Call to a constructor of {} on {}", types_.describe(holder), types_.describe(made));
    if (is_this)
        frame.before_super = false;
    replace(raw, made);
    return types_.check_protected(holder, pool_.member_ref(index), made);
}

/// An object from an earlier round of a loop must not pass for the new one.
bool transfer::allocate(std::uint32_t bci) {
    const type raw{type::uninitialized, bci};
    if (std::ranges::find(frame.stack, raw) != frame.stack.end())
        return types_.fail("The operand stack still holds an {}", types_.describe(raw));
    replace(raw, type::top);
    return push(raw);
}

void transfer::replace(type from, type to) {
    std::ranges::replace(frame.stack, from, to);
    for (type& variable : frame.locals)
        if (variable == from) {
            variable = to;
            ++stores;
        }
}

bool transfer::leave(bytecode op) {
    constexpr type returned[] = {type::int_, type::long_, type::float_, type::double_, type::null, type::top};
    if (returned[int(op) - int(bytecode::ireturn)] != (result_.is_reference() ? type::null : result_))
        return types_.fail("Wrong return instruction for {}", result_ == type::top ? "void" : types_.describe(result_));
    return pop(result_) && (!frame.before_super || types_.fail("Constructor must call super() or this()"));
}

[[gnu::flatten]] bool transfer::apply(const instruction& source) {
    using op = classfile::opcode;
    switch (source.op) {
    case op::ldc:
    case op::ldc_w:
    case op::ldc2_w: return push(constant_type(source.pool_index()));
    case op::iload:
    case op::lload:
    case op::fload:
    case op::dload:
    case op::aload: return load(source);
    case op::istore:
    case op::lstore:
    case op::fstore:
    case op::dstore:
    case op::astore: return store(source);
    case op::iinc: return expect_local(source.local(), type::int_);
    case op::iaload:
    case op::laload:
    case op::faload:
    case op::daload:
    case op::aaload:
    case op::baload:
    case op::caload:
    case op::saload: return load_element(source.op);
    case op::iastore:
    case op::lastore:
    case op::fastore:
    case op::dastore:
    case op::aastore:
    case op::bastore:
    case op::castore:
    case op::sastore: return store_element(source.op);
    case op::pop: return has_whole_values(1, 0) && pop_slot(peek());
    case op::pop2: return has_whole_values(2, 0) && pop_slot(peek()) && pop_slot(peek());
    case op::dup:
    case op::dup_x1:
    case op::dup_x2: return duplicate(1, int(source.op) - int(op::dup));
    case op::dup2:
    case op::dup2_x1:
    case op::dup2_x2: return duplicate(2, int(source.op) - int(op::dup2));
    case op::swap:
        if (!has_whole_values(1, 1))
            return false;
        std::iter_swap(frame.stack.end() - 1, frame.stack.end() - 2);
        return true;
    case op::if_acmpeq:
    case op::if_acmpne:
        if (!pop_identity())
            return false;
        [[fallthrough]];
    case op::monitorenter:
    case op::monitorexit: return pop_identity();
    case op::ifnull:
    case op::ifnonnull: return pop_if(is_reference, "a reference");
    case op::jsr:
    case op::jsr_w:
    case op::ret:
        if (code.chosen == strategy::checking)
            return types_.fail("Subroutine in a class file that has stack maps");
        return source.op == op::ret || push({type::return_address, source.target()});
    case op::ireturn:
    case op::lreturn:
    case op::freturn:
    case op::dreturn:
    case op::areturn:
    case op::return_: return leave(source.op);
    case op::getstatic:
    case op::putstatic:
    case op::getfield:
    case op::putfield: return access_field(source);
    case op::invokevirtual:
    case op::invokespecial:
    case op::invokestatic:
    case op::invokeinterface:
    case op::invokedynamic: return call(source);
    case op::new_: return allocate(source.bci);
    case op::newarray: return pop(type::int_) && push(type::array_of(source.array_type()));
    case op::anewarray: {
        const type component = types_.class_constant(source.pool_index());
        return pop(type::int_) && push(component.with_dimensions(component.dimensions + 1U));
    }
    case op::multianewarray:
        for (unsigned i = 0; i < source.count(); ++i)
            if (!pop(type::int_))
                return false;
        return push(types_.class_constant(source.pool_index()));
    case op::arraylength: return pop_if(is_array, "an array") && push(type::int_);
    case op::athrow: return pop(type_system::throwable);
    case op::checkcast: return pop(type_system::object) && push(types_.class_constant(source.pool_index()));
    case op::instanceof: return pop(type_system::object) && push(type::int_);
    default: return apply_fixed(source.op);
    }
}

} // namespace jvmkit::verification
