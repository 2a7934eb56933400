// Slots, frame states, what is known of types, and checks.

#include <jit/frontend/parser.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/liveness.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/subtyping.hpp>

namespace jvmkit::jit {
namespace {

/// Whether the verifier vouches for a value of this declared type. It lets anything pass for an interface.
bool is_verified(const java_class& type) {
    return type.is_array() ? is_verified(*type.component) : !type.is_interface();
}

bool is_final(const java_class& type) {
    return type.is_array() ? is_final(*type.component) : type.is_primitive() || type.flags.is_final();
}

value_type stored_type_of(rep held) {
    switch (held) {
    case rep::int32: return value_type::int_;
    case rep::float32: return value_type::float_;
    case rep::float64: return value_type::double_;
    default: return value_type::long_;
    }
}

} // namespace

known_type instances_of(java_class& type) {
    return is_verified(type) ? known_type{.type = &type, .exact = is_final(type)} : known_type{};
}

void settle(node& value, rep as) {
    if (value.rep != rep::unknown || as == rep::unknown)
        return;
    value.rep = as;
    if (value.is(op::load))
        value.stored = stored_type_of(as);
    else
        for (node* input : value.inputs)
            settle(*input, as);
}

void parser::settle_unknown_types() {
    if (!job_.loop_entry)
        return;
    for (bool changed = true; std::exchange(changed, false);)
        for (const block* joined : ir.blocks)
            for (node* phi : joined->phis)
                for (node* input : phi->inputs)
                    if ((phi->rep == rep::unknown) != (input->rep == rep::unknown)) {
                        settle(*input, phi->rep);
                        settle(*phi, input->rep);
                        changed = true;
                    }
    // What is left only passes through to frame states, where any bits will do.
    for (node* value : ir.nodes)
        settle(*value, rep::int64);
}

node* parser::use(slot_index slot, rep as) {
    node* value = scope_->slots[slot];
    settle(*value, as);
    return value;
}

void parser::define(node* value) {
    if (current != nullptr)
        scope_->slots[scope_->at().a] = value;
}

frame_state* parser::capture(const scope& in, std::uint32_t index, resume how, std::span<node*> slots) {
    const bit_set live = (how == resume::before ? live_before(in.code, index) : live_during(in.code, index)).slots;
    const auto values = ir.make_array<node*>(live.count());
    std::size_t next = 0;
    live.for_each([&](std::size_t i) { values[next++] = slots[i]; });
    return ir.states.emplace_back(ir.make<frame_state>(&in.code, index, how, in.caller_state, values));
}

frame_state* parser::state_before() {
    if (scope_->state_before == nullptr)
        scope_->state_before = capture(*scope_, scope_->index, resume::before, scope_->slots);
    return scope_->state_before;
}

frame_state* parser::state_after() {
    return capture(*scope_, scope_->index, resume::after, scope_->slots);
}

known_type parser::type_of(const node* value) const {
    known_type known = value->known;
    find_fact(value, [&](const fact& learnt) {
        if (known.exact)
            return true;
        const bool narrows = learnt.kind == fact::kinds::exact_class ||
                             (learnt.kind == fact::kinds::instance && is_verified(*learnt.type) &&
                              (known.type == nullptr || is_subtype(*learnt.type, *known.type)));
        if (narrows && learnt.where->dominates(*current)) {
            known.type = learnt.type;
            known.exact = learnt.kind == fact::kinds::exact_class || is_final(*learnt.type);
        }
        return false;
    });
    return known;
}

known_type parser::declared_type(const java_class& context, std::string_view descriptor) const {
    if (descriptor == "Ljava/lang/Object;")
        return {};
    const core_classes& core = job_.vm.core;
    java_class* type = descriptor.size() == 2
                           ? core.primitive_arrays[static_cast<std::size_t>(classfile::type_of(descriptor.substr(1)))]
                           : find_loaded_class(*context.loader, classfile::class_name_of(descriptor));
    if (type == nullptr && descriptor == "[Ljava/lang/Object;")
        type = core.object_array;
    return type != nullptr ? instances_of(*type) : known_type{};
}

node* parser::class_of(node* object) {
    const known_type known = type_of(object);
    return known.exact ? metadata(known.type) : numbered(op::class_of, rep::int32, {object});
}

void parser::trap() {
    frame_state* state = state_before();
    terminate(op::trap)->state = state;
}

void parser::speculate(comparison holds) {
    if (current == nullptr)
        return;
    holds = simplify(holds);
    const std::optional<bool> outcome = decide(holds);
    if (outcome == true)
        return;
    frame_state* state = state_before();
    node* guard =
        outcome == false ? terminate(op::trap, {}, 1) : append(op::guard, rep::none, {holds.left, holds.right});
    guard->condition = holds.condition;
    guard->state = state;
    if (current != nullptr)
        learn(holds);
}

// The interpreter throws for a check that fails. Only once one has is the throw compiled.
void parser::check(comparison holds, function_ref<void()> throw_error) {
    if (current == nullptr || !scope_->failed_here())
        return speculate(holds);
    const arms outcome = split(holds, 1 - rare);
    current = outcome.otherwise;
    fail_check(throw_error);
    current = outcome.then;
}

void parser::fail_check(function_ref<void()> throw_error) {
    if (current == nullptr)
        return;
    if (!scope_->failed_here()) {
        frame_state* state = state_before();
        terminate(op::trap, {}, 1)->state = state;
        return;
    }
    const known_memory unchanged = memory_;
    throw_error();
    memory_ = unchanged;
}

void parser::null_check(node* object) {
    check({condition::not_equal, object, null()}, [&] { call_thrower(entry_of(throw_null_pointer)); });
}

} // namespace jvmkit::jit
