#pragma once

#include <jvmkit/concepts/collector.hpp>
#include <jvmkit/concepts/dispatch.hpp>

#include <tuple>

// Turns a policy that fails its concept into one error, which names the first thing that it lacks. The concepts alone
// decide: nothing here is instantiated for a sound policy, and each list ends by asserting the concept itself.

// Each is one link of an `else` chain. None uses another, since a compiler quotes every macro on the way to an error.
// clang-format off
#define JVMKIT_NEEDS(what, ...) \
    if constexpr (!(__VA_ARGS__)) \
        static_assert(!sizeof(Policy*), "jvmkit: " what); else
#define JVMKIT_NEEDS_CALL(who, call) \
    if constexpr (!requires { call; }) \
        static_assert(!sizeof(Policy*), "jvmkit: " who " needs `" #call "`"); else
#define JVMKIT_NEEDS_RESULT(who, call, type) \
    if constexpr (!requires { { call } -> std::same_as<type>; }) \
        static_assert(!sizeof(Policy*), "jvmkit: " who " needs `" #call "`, giving `" #type "`"); else
#define JVMKIT_NEEDS_HOOK(who, call) \
    if constexpr (!requires { call; }) \
        static_assert(!sizeof(Policy*), "jvmkit: " who " needs `" #call "`, for any ops `o`"); else
#define JVMKIT_NEEDS_FAST_PATH(who, call, type) \
    if constexpr (!requires { { call } -> std::same_as<operand<Ops, type>>; }) \
        static_assert(!sizeof(Policy*), "jvmkit: " who " needs `" #call "`, for any ops `o`, giving `" #type "`"); else
// clang-format on

namespace jvmkit::diagnosis {

// The parameters only give names to the values in the expressions. An error is reported once a function is named.

template <class Model, class Ops, class Policy = Model>
void of_object_paths(Model& model, Ops& o, operand<Ops, reference> object, operand<Ops, address> local,
                     operand<Ops, address> body, operand<Ops, metadata_id> type) {
    JVMKIT_NEEDS_FAST_PATH("an object model", Model::class_of(o, object), metadata_id)
    JVMKIT_NEEDS_FAST_PATH("an object model", Model::body(o, object), address)
    JVMKIT_NEEDS_FAST_PATH("an object model", model.adopt(o, local, body, type), reference)
    static_assert(object_fast_paths<Model, Ops>);
}

template <class Model, class Policy = Model>
void of_object_model(Model& model, reference object, address body, fate (&fate_of)(address)) {
    JVMKIT_NEEDS("an object model needs a constructor from `(address_space&, word heap_size)`",
                 std::constructible_from<Model, address_space&, word>)
    JVMKIT_NEEDS("an object model needs a trivially copyable type `mutator`", has_mutator<Model>)
    JVMKIT_NEEDS(
        "an object model needs a type `stored_reference`: `narrow_reference` or `reference`",
        requires { requires reference_format<typename Model::stored_reference>; })
    JVMKIT_NEEDS(
        "an object model needs `static constexpr word reach`",
        requires { typename std::integral_constant<word, Model::reach>; })
    JVMKIT_NEEDS(
        "an object model needs `static constexpr bool stable_references`",
        requires { typename std::bool_constant<Model::stable_references>; })
    JVMKIT_NEEDS_RESULT("an object model", Model::resolve(object), address)
    JVMKIT_NEEDS_RESULT("an object model", Model::reference_to(body), reference)
    JVMKIT_NEEDS_RESULT("an object model", Model::type_of(object), java_class&)
    JVMKIT_NEEDS_RESULT("an object model", Model::retarget(object, body), reference)
    JVMKIT_NEEDS_CALL("an object model", model.sweep(fate_of))
    JVMKIT_NEEDS_CALL("an object model", model.sweep_young(fate_of))
    JVMKIT_NEEDS_RESULT("an object model", model.may_resolve(object), bool)
    if constexpr (!object_fast_paths<Model, executing_ops>)
        std::ignore = &of_object_paths<Model, executing_ops>;
    else if constexpr (!object_fast_paths<Model, emitting_ops>)
        std::ignore = &of_object_paths<Model, emitting_ops>;
    else
        static_assert(object_model<Model>);
}

template <class Policy, class Ops>
void of_collector_paths(Policy& collector, Ops& o, operand<Ops, reference> holder, operand<Ops, address> slot,
                        operand<Ops, reference> value, operand<Ops, word> size,
                        operand<Ops, reference> (&finish)(operand<Ops, address>), operand<Ops, reference> (&fail)()) {
    JVMKIT_NEEDS_FAST_PATH("a collector", collector.allocate(o, size, finish, fail), reference)
    JVMKIT_NEEDS_HOOK("a collector", collector.before_store(o, holder, slot, value))
    JVMKIT_NEEDS_HOOK("a collector", collector.after_store(o, holder, slot, value))
    JVMKIT_NEEDS_HOOK("a collector", collector.after_initialize(o, holder, slot, value))
    JVMKIT_NEEDS_HOOK("a collector", collector.before_exchange(o, holder, slot, value))
    JVMKIT_NEEDS_HOOK("a collector", collector.after_exchange(o, holder, slot, value))
    JVMKIT_NEEDS_FAST_PATH("a collector", collector.after_load(o, slot, value), reference)
    JVMKIT_NEEDS_FAST_PATH("a collector", collector.after_weak_load(o, slot, value), reference)
    static_assert(collector_fast_paths<Policy, Ops>);
}

template <class Policy, class Model>
void of_collector(Policy& collector, typename Policy::mutator& mutator, word size, const collection& request,
                  address body, address slot, executing_ops& o, reference holder,
                  std::span<typename Model::stored_reference> from, std::span<typename Model::stored_reference> to) {
    JVMKIT_NEEDS("a collector needs a constructor from `(Model&, address_space&, const heap_options&)`",
                 std::constructible_from<Policy, Model&, address_space&, const heap_options&>)
    JVMKIT_NEEDS_RESULT("a collector", collector.allocate_slow(mutator, size), address)
    JVMKIT_NEEDS_CALL("a collector", collector.retire(mutator))
    JVMKIT_NEEDS_RESULT("a collector", collector.collect(request), collection_effort)
    JVMKIT_NEEDS_RESULT("a collector", collector.used(), word)
    JVMKIT_NEEDS_RESULT("a collector", collector.committed(), word)
    JVMKIT_NEEDS_RESULT("a collector", collector.holds(body), bool)
    JVMKIT_NEEDS_RESULT("a collector", collector.check_slot(slot, body), const char*)
    JVMKIT_NEEDS_CALL("a collector", collector.before_copy(o, from, holder, to))
    JVMKIT_NEEDS_CALL("a collector", collector.after_copy(o, holder, to))
    if constexpr (!collector_fast_paths<Policy, executing_ops>)
        std::ignore = &of_collector_paths<Policy, executing_ops>;
    else if constexpr (!collector_fast_paths<Policy, emitting_ops>)
        std::ignore = &of_collector_paths<Policy, emitting_ops>;
    else
        static_assert(collector_for<Policy, Model>);
}

/// For an object model and a collector of which one is at fault.
template <class Model, class Policy>
void of_heap() {
    if constexpr (!object_model<Model>) {
        std::ignore = &of_object_model<Model>;
    } else {
        JVMKIT_NEEDS(
            "a collector is named by a tag, which needs `template <class Model> using with`",
            requires { typename Policy::template with<Model>; })
        JVMKIT_NEEDS("a collector needs a trivially copyable type `mutator`",
                     has_mutator<typename Policy::template with<Model>>)
        std::ignore = &of_collector<typename Policy::template with<Model>, Model>;
    }
}

template <class Policy>
void of_dispatch(runtime& vm, jvmkit::heap& heap) {
    JVMKIT_NEEDS(
        "a dispatcher needs a static `make_engine(vm, heap)`, for any heap, giving `std::unique_ptr<engine>`",
        requires { std::unique_ptr<engine>{Policy::make_engine(vm, heap)}; })
    JVMKIT_NEEDS(
        "a dispatcher needs a static `make_compiler(vm)`, giving `std::unique_ptr<compiler>`",
        requires { std::unique_ptr<compiler>{Policy::make_compiler(vm)}; })
    static_assert(dispatch_policy<Policy>);
}

} // namespace jvmkit::diagnosis

#undef JVMKIT_NEEDS_FAST_PATH
#undef JVMKIT_NEEDS_HOOK
#undef JVMKIT_NEEDS_RESULT
#undef JVMKIT_NEEDS_CALL
#undef JVMKIT_NEEDS
