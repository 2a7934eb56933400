#include <jvmkit/verify/detail/stack_maps.hpp>

#include <algorithm>

namespace jvmkit::verification {
namespace {

using classfile::detail::byte_reader;

/// The first byte of a map. Some are the start of a range.
enum map_form : unsigned {
    same_with_one_operand = 64,
    reserved = 128,
    same_with_one_operand_extended = 247,
    same_extended = 251, ///< Those just below drop locals, and those just above add some.
    full = 255,
};

} // namespace

bool stack_maps::malformed(std::string_view reason) {
    return types_.reject(rejection_kind::bad_format, fmt::format("StackMapTable format error: {}", reason));
}

bool stack_maps::read(std::span<const type> arguments) {
    maps_.clear();
    used_locals_ = static_cast<std::uint32_t>(arguments.size());
    const auto bytes = classfile::find_attribute(types_.file.pool, code_.body.attributes(),
                                                 classfile::attribute_kind::stack_map_table);
    if (!bytes || bytes->empty())
        return true;

    operands_.clear();
    variables_.assign(1, {});
    map next{.bci = ~0U};
    for (const type argument : arguments)
        append_local(argument, next);
    byte_reader in(*bytes);
    for (unsigned left = in.u2(); left != 0; --left) {
        if (!read_map(in, next))
            return false;
        if (in.overran())
            break;
        if (!code_.starts_instruction(next.bci))
            return types_.fail("Stack map at offset {}, where no instruction starts", next.bci);
        used_locals_ = std::max(used_locals_, variables_[next.last_local].count);
        maps_.push_back(next);
    }
    return in.finished() || malformed("wrong attribute size");
}

/// Turns the previous map into the next.
bool stack_maps::read_map(byte_reader& in, map& next) {
    const unsigned form = in.u1();
    if (form >= reserved && form < same_with_one_operand_extended)
        return malformed("reserved frame type");
    next.bci += 1 + (form < reserved ? form % same_with_one_operand : in.u2());
    next.stack_size = 0;
    if (form <= same_with_one_operand_extended)
        return form < same_with_one_operand || read_stack(in, 1, next);
    if (form <= same_extended)
        return chop_locals(same_extended - form, next);
    if (form < full)
        return read_locals(in, form - same_extended, next);
    next.last_local = 0;
    return read_locals(in, in.u2(), next) && read_stack(in, in.u2(), next);
}

void stack_maps::append_local(type value, map& next) {
    const variable below = variables_[next.last_local];
    variables_.push_back(
        {value, next.last_local, below.count + 1, below.before_super || value == type::uninitialized_this});
    next.last_local = static_cast<std::uint32_t>(variables_.size() - 1);
}

bool stack_maps::read_locals(byte_reader& in, unsigned count, map& next) {
    for (type value; count != 0; --count) {
        if (!read_type(in, value))
            return false;
        append_local(value, next);
        if (value.is_wide())
            append_local(type::second_half, next);
    }
    return variables_[next.last_local].count <= code_.body.max_locals() || malformed("too many locals");
}

bool stack_maps::chop_locals(unsigned count, map& next) {
    for (; count != 0; --count) {
        if (next.last_local == 0)
            return malformed("too few locals to drop");
        const variable& last = variables_[next.last_local];
        next.last_local = last.value == type::second_half ? variables_[last.previous].previous : last.previous;
    }
    return true;
}

bool stack_maps::read_stack(byte_reader& in, unsigned count, map& next) {
    next.stack_start = static_cast<std::uint32_t>(operands_.size());
    for (type value; count != 0; --count) {
        if (!read_type(in, value))
            return false;
        operands_.push_back(value);
        if (value.is_wide())
            operands_.emplace_back(type::second_half);
    }
    next.stack_size = static_cast<std::uint32_t>(operands_.size() - next.stack_start);
    return next.stack_size <= code_.body.max_stack() || malformed("too many operands");
}

bool stack_maps::read_type(byte_reader& in, type& value) {
    constexpr type::kinds by_tag[] = {type::top,
                                      type::int_,
                                      type::float_,
                                      type::double_,
                                      type::long_,
                                      type::null,
                                      type::uninitialized_this,
                                      type::object,
                                      type::uninitialized};
    const unsigned tag = in.u1();
    if (in.overran() || tag >= std::size(by_tag))
        return malformed("bad verification type");
    value = by_tag[tag];
    if (value.kind == type::object) {
        const std::uint16_t index = in.u2();
        if (types_.file.pool.tag(index) != classfile::constant_tag::class_)
            return malformed("bad class index");
        value = types_.class_constant(index);
    } else if (value.kind == type::uninitialized) {
        value.detail = in.u2();
        if (!code_.starts_instruction(value.detail) || code_.at(value.detail).op != bytecode::new_)
            return types_.reject(rejection_kind::bad_offset,
                                 "Stack map with an uninitialized object that no new makes");
    }
    return true;
}

const stack_maps::map* stack_maps::find(std::uint32_t bci) const {
    const auto found = std::ranges::lower_bound(maps_, bci, {}, &map::bci);
    return found != maps_.end() && found->bci == bci ? &*found : nullptr;
}

bool stack_maps::is_before_super(const map& of) const {
    const std::span<const type> stack = stack_of(of);
    return variables_[of.last_local].before_super ||
           std::ranges::find(stack, type(type::uninitialized_this)) != stack.end();
}

bool stack_maps::admits(const map& target, const type_frame& from, std::span<const type> stack) {
    const auto fits = [&](type found, type expected, std::string_view place, std::size_t index) {
        return types_.is_assignable(found, expected) ||
               types_.fail("The stack map at offset {} expects {} in {} {}, found {}", target.bci,
                           types_.describe(expected), place, index, types_.describe(found));
    };
    if (stack.size() != target.stack_size)
        return types_.fail("The stack map at offset {} expects a stack of {}, found {}", target.bci, target.stack_size,
                           stack.size());
    for (const variable* at = &variables_[target.last_local]; at->count != 0; at = &variables_[at->previous])
        if (const type found = from.locals[at->count - 1];
            found != at->value && at->value != type::top && !fits(found, at->value, "local variable", at->count - 1))
            return false;
    const std::span<const type> expected = stack_of(target);
    for (std::size_t i = 0; i < stack.size(); ++i) {
        if (!fits(stack[i], expected[i], "stack slot", i))
            return false;
    }
    return !from.before_super || is_before_super(target) ||
           types_.fail("The stack map at offset {} forgets that this is uninitialized", target.bci);
}

void stack_maps::load(const map& source, type_frame& into) const {
    const variable* at = &variables_[source.last_local];
    std::fill(into.locals.begin() + at->count, into.locals.end(), type::top);
    for (; at->count != 0; at = &variables_[at->previous])
        into.locals[at->count - 1] = at->value;
    const std::span<const type> stack = stack_of(source);
    into.stack.assign(stack.begin(), stack.end());
    into.before_super = is_before_super(source);
}

} // namespace jvmkit::verification
