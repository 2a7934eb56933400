// Moves and constants, allocation, type tests and monitors.

#include <jit/calling_convention.hpp>
#include <jit/frontend/parser.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/subtyping.hpp>

namespace jvmkit::jit {
namespace {

void throw_cast_error(java_thread& thread, reference object, const java_class& type) {
    throw_class_cast(thread, class_of(thread, object), type);
}

reference new_multi_array_from_arguments(java_thread& thread, java_class& type, std::uint32_t dimensions) {
    boost::container::static_vector<std::int32_t, java_thread::max_arguments> lengths;
    for (const slot length : std::span(thread.arguments).first(dimensions))
        lengths.push_back(length.as<std::int32_t>());
    return new_multi_array(thread, type, {lengths.data(), lengths.size()});
}

void refuse_length(java_thread& thread, java_class& type, std::int32_t length) {
    new_array(thread, type, length);
}

void register_if_finalizable(java_thread& thread, reference object) {
    if (class_of(thread, object).has_finalizer)
        thread.vm->library.register_finalizer(thread, object);
}

} // namespace

void parser::parse_constant(opcode code) {
    const instruction& at = scope_->at();
    const auto bits = static_cast<std::int64_t>(at.constant);
    switch (code) {
    case opcode::constant_int: return define(constant(rep::int32, bits));
    case opcode::constant_long: return define(constant(rep::int64, bits));
    case opcode::constant_float: return define(constant(rep::float32, bits));
    case opcode::constant_double: return define(constant(rep::float64, bits));
    case opcode::constant_null: return define(null());
    case opcode::constant_object: return define(job_.objects.in_root(at.root));
    case opcode::resolve_constant: return trap();
    default: return define(scope_->slots[at.b]);
    }
}

java_class* parser::class_operand(bool quickened) const {
    return quickened ? scope_->at().type : resolved_entry<java_class>(scope_->holder(), scope_->at().c);
}

node* parser::new_instance(java_class& type) {
    if (type.flags.has_any(access_flags::abstract | access_flags::interface) || type.kind >= object_kind::mirror) {
        trap();
        return nullptr;
    }
    ensure_initialized(type);
    node* object = append(op::new_instance, rep::reference, {}, id_of(&type));
    object->state = state_before();
    object->known = {.type = &type, .exact = true, .not_null = true};
    return object;
}

node* parser::new_array(java_class& type, node* length) {
    check({condition::below_equal, length, int32(longest_array)},
          [&] { call_thrower(entry_of(refuse_length), {metadata(&type), length}); });
    if (current == nullptr)
        return nullptr;
    node* array = append(op::new_array, rep::reference, {length}, id_of(&type));
    array->state = state_before();
    array->known = {.type = &type, .exact = true, .not_null = true};
    return array;
}

void parser::parse_multi_array() {
    java_class* type = class_operand(false);
    if (type == nullptr)
        return trap();
    const std::vector<node*> lengths = call_arguments();
    for (std::size_t i = 0; i < lengths.size(); ++i)
        store(value_type::int_, thread(), argument_offset(i), lengths[i]);
    node* array = call_runtime(entry_of(new_multi_array_from_arguments), rep::reference,
                               {metadata(type), int32(static_cast<std::int32_t>(lengths.size()))});
    array->known = {.type = type, .exact = true, .not_null = true};
    define(array);
}

// Unlike `branch`, this leaves out an arm that cannot be taken.
builder::arms parser::split(comparison test, float probability) {
    test = simplify(test);
    const std::optional<bool> outcome = decide(test);
    if (!outcome)
        return branch(test, probability);
    block* only = std::exchange(current, nullptr);
    return *outcome ? arms{only, nullptr} : arms{nullptr, only};
}

builder::arms parser::branch_subtype(node* type, node* super, float probability) {
    block& from = *current;
    terminate(op::branch_subtype, {type, super});
    block* then = add_successor(from, probability);
    return {then, add_successor(from, 1 - probability)};
}

bool parser::is_known_instance(const node* object, const java_class& type) const {
    const java_class* known = type_of(object).type;
    const auto implies = [&](const fact& learnt) {
        return learnt.kind == fact::kinds::instance && is_subtype(*learnt.type, type);
    };
    return &type == job_.vm.core.object || (known != nullptr && is_subtype(*known, type)) ||
           find_fact(object, implies) != nullptr;
}

builder::arms parser::test_instance(node* object, java_class& type, float probability) {
    if (is_known_instance(object, type))
        return {std::exchange(current, nullptr), nullptr};
    if (type_of(object).exact)
        return {nullptr, std::exchange(current, nullptr)};

    const arms outcome = instances_of(type).exact
                             ? split({condition::equal, class_of(object), metadata(&type)}, probability)
                             : branch_subtype(class_of(object), metadata(&type), probability);
    if (outcome.then != nullptr) {
        current = outcome.then;
        learn(object, {.kind = fact::kinds::instance, .type = &type});
        current = nullptr;
    }
    return outcome;
}

void parser::check_unless_null(node* object, function_ref<arms()> test, function_ref<void()> throw_error) {
    open_paths passed;
    const arms nullness = split({condition::equal, object, null()}, 0.1F);
    current = nullness.then;
    yield(passed, nullptr);
    current = nullness.otherwise;
    if (current != nullptr) {
        const arms fits = test();
        current = fits.otherwise;
        fail_check(throw_error);
        current = fits.then;
        yield(passed, nullptr);
    }
    continue_with(passed);
}

void parser::parse_cast(java_class& type) {
    node* object = use(scope_->at().a, rep::reference);
    if (is_known_instance(object, type))
        return;
    check_unless_null(
        object, [&] { return test_instance(object, type, 1 - rare); },
        [&] { call_thrower(entry_of(throw_cast_error), {object, metadata(&type)}); });
    if (current != nullptr)
        learn(object, {.kind = fact::kinds::instance, .type = &type});
}

void parser::instance_of(open_paths& results, node* object, java_class& type) {
    const arms nullness = split({condition::equal, object, null()}, 0.02F);
    current = nullness.then;
    yield(results, int32(0));
    current = nullness.otherwise;
    if (current != nullptr)
        yield_arms(results, test_instance(object, type, 0.5F));
}

void parser::yield_arms(open_paths& results, arms outcome) {
    current = outcome.then;
    yield(results, int32(1));
    current = outcome.otherwise;
    yield(results, int32(0));
}

void parser::parse_monitor(op kind) {
    node* object = use(scope_->at().a, rep::reference);
    null_check(object);
    if (current == nullptr)
        return;
    frame_state* state = state_after();
    append(kind, rep::none, {object})->state = state;
    if (kind == op::monitor_enter)
        memory_.clear();
}

void parser::register_finalizer(node* object) {
    const known_type known = type_of(object);
    if (known.exact && !known.type->has_finalizer)
        return;

    open_paths done;
    node* needed = known.exact
                       ? int32(1)
                       : load_constant(value_type::boolean, class_of(object), offsetof(java_class, has_finalizer));
    const arms finalizable = split({condition::not_equal, needed, int32(0)}, rare);
    current = finalizable.otherwise;
    yield(done, nullptr);
    current = finalizable.then;
    call_runtime(entry_of(register_if_finalizable), rep::none, {object});
    yield(done, nullptr);
    continue_with(done);
}

} // namespace jvmkit::jit
