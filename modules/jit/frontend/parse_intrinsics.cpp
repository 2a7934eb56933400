// Library methods that become IR instead of calls. A receiver has been checked for null by then.

#include <jit/frontend/parser.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/subtyping.hpp>

namespace jvmkit::jit {
namespace {

bool among(intrinsic id, intrinsic first, intrinsic last) {
    return first <= id && id <= last;
}

/// The type that an accessor of `Unsafe` moves: its third parameter's, or else its result's.
value_type accessed_type(const method& accessor) {
    std::size_t position = 0;
    for (const classfile::described_type parameter : classfile::method_descriptor(accessor.descriptor()))
        if (position++ == 2)
            return parameter.type;
    return accessor.type;
}

} // namespace

bool parser::parse_intrinsic(open_paths& results, method& target, arguments passed) {
    const intrinsic id = target.intrinsic_id;
    std::optional<node*> value;
    if (among(id, intrinsic::bit_cast, intrinsic::reverse_bytes))
        value = arithmetic_intrinsic(target, passed);
    else if (among(id, intrinsic::is_instance, intrinsic::is_interface))
        return class_intrinsic(results, target, passed);
    else if (among(id, intrinsic::get_class, intrinsic::put_utf16_char))
        value = object_intrinsic(target, passed);
    else if (among(id, intrinsic::unsafe_get, intrinsic::full_fence))
        value = unsafe_intrinsic(target, passed);
    else if (id == intrinsic::routine || (id == intrinsic::partial_routine && !scope_->failed_here()))
        value = call_routine(target, passed);
    if (value)
        yield(results, *value);
    return value.has_value();
}

node* parser::arithmetic_intrinsic(const method& target, arguments passed) {
    const rep result = rep_of(target.type);
    const auto apply = [&](op kind, rounding mode = {}) {
        return numbered(ir.new_node(kind, result, passed, static_cast<std::int64_t>(mode)));
    };
    switch (target.intrinsic_id) {
    case intrinsic::bit_cast: return conversion(op::bit_cast, result, passed[0]);
    case intrinsic::square_root: return apply(op::square_root);
    case intrinsic::absolute: return apply(op::absolute);
    case intrinsic::minimum: return binary(op::minimum, passed[0], passed[1]);
    case intrinsic::maximum: return binary(op::maximum, passed[0], passed[1]);
    case intrinsic::round_down: return apply(op::round, rounding::down);
    case intrinsic::round_up: return apply(op::round, rounding::up);
    case intrinsic::round_to_even: return apply(op::round, rounding::nearest_even);
    case intrinsic::multiply_add: return apply(op::multiply_add);
    case intrinsic::multiply_high: return apply(op::multiply_high);
    case intrinsic::leading_zeros: return apply(op::leading_zeros);
    case intrinsic::trailing_zeros: return apply(op::trailing_zeros);
    case intrinsic::bit_count: return apply(op::bit_count);
    default: return apply(op::reverse_bytes);
    }
}

java_class* parser::constant_class(const node* mirror) const {
    const bool is_mirror = mirror->is(op::object) && mirror->known.type == job_.vm.core.class_;
    return is_mirror ? &reflected_class(job_.vm, mirror->subject<reference>()) : nullptr;
}

node* parser::reflected_class_of(node* mirror) {
    if (const java_class* known = constant_class(mirror))
        return metadata(known);
    node* type = heap_access(op::heap_load, {mirror, int64(layout::mirror_class_offset), value_type::int_, false});
    type->never_changes = true;
    return numbered(type);
}

// Gives nothing where the method must be called after all, and null for no result.
std::optional<node*> parser::object_intrinsic(const method& target, arguments passed) {
    const auto referent = [&](op kind) {
        node* offset = int64(job_.vm.weak_layout.referent);
        node* made = heap_access(kind, {passed[0], offset, value_type::reference, false});
        made->is_volatile = true;
        append(made);
        return made;
    };
    const auto utf16_char = [&](op kind, node_list content) {
        node* made = heap_access(kind, {passed[0], element_offset(passed[1], 1), value_type::char_, true}, content);
        made->is_volatile = true;
        append(made);
        return made;
    };

    switch (target.intrinsic_id) {
    case intrinsic::get_class: {
        node* type = class_of(passed[0]);
        if (type->is(op::metadata))
            return job_.objects.in_root(type->subject<java_class>().mirror);
        node* root = load_constant(value_type::int_, type, offsetof(java_class, mirror));
        node* mirror = load_constant(value_type::reference, root, 0);
        mirror->known = {.type = job_.vm.core.class_, .exact = true, .not_null = true};
        return mirror;
    }
    case intrinsic::identity_hash:
        if (target.flags.is_static() && scope_->failed_here())
            return std::nullopt;
        speculate({condition::not_equal, passed[0], null()});
        return current != nullptr ? append(op::identity_hash, rep::int32, {passed[0]}) : nullptr;
    case intrinsic::current_thread: {
        node* object = load_constant(value_type::reference, thread(), offsetof(java_thread, object));
        object->known = {.type = target.holder, .not_null = true};
        return object;
    }
    case intrinsic::clone: return clone(passed[0]);
    case intrinsic::copy_array: copy_array(passed); return nullptr;
    case intrinsic::new_array: {
        const java_class* component = constant_class(passed[0]);
        java_class* type = component != nullptr ? component->array_class.load(std::memory_order_acquire) : nullptr;
        return type != nullptr ? std::optional(new_array(*type, passed[1])) : std::nullopt;
    }
    case intrinsic::allocate_instance: {
        java_class* type = constant_class(passed[1]);
        const bool is_simple = type != nullptr && type->kind < object_kind::mirror && !type->flags.is_abstract();
        return is_simple && !type->is_interface() ? std::optional(new_instance(*type)) : std::nullopt;
    }
    case intrinsic::get_referent: return referent(op::heap_load_weak);
    case intrinsic::refers_to: return materialize({condition::equal, referent(op::heap_load), passed[1]});
    case intrinsic::keep_alive: append(op::keep_alive, rep::none, {passed[0]}); return nullptr;
    case intrinsic::is_compile_constant: return int32(passed[0]->is_floating() ? 1 : 0);
    case intrinsic::get_utf16_char: return utf16_char(op::heap_load, {});
    default:
        utf16_char(op::heap_store, {passed[2]});
        memory_.clear();
        return nullptr;
    }
}

bool parser::class_intrinsic(open_paths& results, const method& target, arguments passed) {
    java_class* known = constant_class(passed[0]);
    const auto answer = [&](auto member, std::size_t offset, condition test, auto value) {
        node* content = known != nullptr ? int32(static_cast<std::int32_t>(known->*member))
                                         : load_constant(value_type::boolean, reflected_class_of(passed[0]),
                                                         static_cast<std::int64_t>(offset));
        yield(results, materialize({test, content, int32(static_cast<std::int32_t>(value))}));
    };

    switch (target.intrinsic_id) {
    case intrinsic::is_instance: {
        if (known != nullptr && !known->is_primitive()) {
            instance_of(results, passed[1], *known);
            return true;
        }
        node* super = reflected_class_of(passed[0]);
        const arms nullness = split({condition::equal, passed[1], null()}, 0.02F);
        current = nullness.then;
        yield(results, int32(0));
        current = nullness.otherwise;
        if (current != nullptr)
            yield_arms(results, branch_subtype(class_of(passed[1]), super, 0.5F));
        return true;
    }
    case intrinsic::is_assignable_from:
        if (const java_class* other = constant_class(passed[1]); known != nullptr && other != nullptr) {
            yield(results, int32(is_subtype(*other, *known) ? 1 : 0));
            return true;
        }
        null_check(passed[1]);
        if (current != nullptr)
            yield_arms(results, branch_subtype(reflected_class_of(passed[1]), reflected_class_of(passed[0]), 0.5F));
        return true;
    case intrinsic::is_array:
        answer(&java_class::kind, offsetof(java_class, kind), condition::greater, object_kind::mirror);
        return true;
    case intrinsic::is_primitive:
        answer(&java_class::primitive_type, offsetof(java_class, primitive_type), condition::not_equal,
               value_type::reference);
        return true;
    default: {
        node* flags = known != nullptr ? int32(known->flags.bits)
                                       : load_constant(value_type::char_, reflected_class_of(passed[0]),
                                                       offsetof(java_class, flags));
        node* bit = binary(op::bit_and, flags, int32(access_flags::interface));
        yield(results, materialize({condition::not_equal, bit, int32(0)}));
        return true;
    }
    }
}

node* parser::unsafe_intrinsic(const method& target, arguments passed) {
    const intrinsic id = target.intrinsic_id;
    if (id != intrinsic::unsafe_get)
        memory_.clear();
    if (id == intrinsic::ordering_fence || id == intrinsic::full_fence) {
        append(op::fence, rep::none, {}, id == intrinsic::ordering_fence ? 1 : 0);
        return nullptr;
    }

    const value_type stored = accessed_type(target);
    const bool may_be_address =
        stored != value_type::reference && decide({condition::not_equal, passed[1], null()}) != true;
    const auto access = [&](op kind, node_list operands) {
        node* made = heap_access(kind, {passed[1], passed[2], stored, false}, operands);
        made->unsafe = made->is_volatile = true;
        made->value = may_be_address ? 1 : 0;
        append(made);
        return made;
    };
    switch (id) {
    case intrinsic::unsafe_get:
    case intrinsic::unsafe_get_volatile: {
        node* content = access(op::heap_load, {});
        return stored == value_type::boolean ? materialize({condition::not_equal, content, int32(0)}) : content;
    }
    case intrinsic::unsafe_put:
    case intrinsic::unsafe_put_volatile:
        access(op::heap_store, {passed[3]});
        if (id == intrinsic::unsafe_put_volatile)
            append(op::fence, rep::none);
        return nullptr;
    case intrinsic::unsafe_compare_and_set:
        return materialize({condition::equal, access(op::heap_compare_exchange, {passed[3], passed[4]}), passed[3]});
    case intrinsic::unsafe_compare_and_exchange: return access(op::heap_compare_exchange, {passed[3], passed[4]});
    case intrinsic::unsafe_get_and_add: return access(op::heap_fetch_add, {passed[3]});
    default: return access(op::heap_exchange, {passed[3]});
    }
}

node* parser::call_routine(const method& target, arguments passed) {
    for (node* argument : passed)
        if (argument->rep == rep::reference)
            null_check(argument);
    if (current == nullptr)
        return nullptr;

    std::vector<node*> inputs;
    for (node* argument : passed)
        inputs.push_back(argument->rep == rep::reference ? append(op::body, rep::address, {argument})
                                                         : to_slot_bits(argument));
    node* bits = append(op::call_leaf, rep::int64, inputs, std::bit_cast<std::int64_t>(target.native_data.load()));
    if (target.intrinsic_id == intrinsic::partial_routine) {
        speculate({condition::not_equal, bits, int64(static_cast<std::int64_t>(routine_declined))});
        memory_.clear();
    }
    const rep result = rep_of(target.type);
    if (result == rep::none)
        return nullptr;
    return result == rep::int32 ? conversion(op::convert, result, bits) : from_slot_bits(result, bits);
}

} // namespace jvmkit::jit
