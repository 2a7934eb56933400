#pragma once

#include <jvmkit/concepts/heap.hpp>
#include <jvmkit/concepts/object_model.hpp>
#include <jvmkit/model/options.hpp>

namespace jvmkit {

/// How hard a collection tries. An allocation that fails goes through these in turn.
enum class collection_effort : std::uint8_t {
    minor,      ///< Whatever is cheapest.
    full,       ///< Find everything that is unreachable.
    last_resort ///< Also waste no space: `OutOfMemoryError` comes next.
};

/// One collection, as the heap asks for it.
struct collection {
    heap_host& host;
    collection_effort effort;
    word wanted;                ///< The size of the allocation that waits for it, or zero.
    std::int64_t soft_lifetime; ///< Soft references unused for more milliseconds than this are cleared.
};

/// What surrounds each access to a reference in the heap, in one of the two forms. `slot` is the address of a stored
/// reference in `holder`'s body. No hook reaches a safepoint. `barrier_defaults` supplies those that a collector omits.
///
/// - `before_store` and `after_store` surround a store of `value`, which may be null.
/// - `after_initialize` replaces both where the holder was allocated since the last safepoint and the slot held null.
/// - `before_exchange` and `after_exchange` surround an atomic exchange or a compare-and-swap, even one that fails.
///   The value found goes through no load hook, so a load barrier repairs the slot beforehand.
/// - `after_load` sees the value loaded, and gives the one to use. So does `after_weak_load`, for a referent.
template <class Collector, class Ops>
concept barriers = requires(Collector& collector, Ops& o, operand<Ops, reference> holder, operand<Ops, address> slot,
                            operand<Ops, reference> value) {
    collector.before_store(o, holder, slot, value);
    collector.after_store(o, holder, slot, value);
    collector.after_initialize(o, holder, slot, value);
    collector.before_exchange(o, holder, slot, value);
    collector.after_exchange(o, holder, slot, value);
    { collector.after_load(o, slot, value) } -> std::same_as<operand<Ops, reference>>;
    { collector.after_weak_load(o, slot, value) } -> std::same_as<operand<Ops, reference>>;
};

/// `before_copy` and `after_copy` surround a copy of many references into `holder`. They are never emitted.
template <class Collector, class Stored>
concept copy_barriers = requires(Collector& collector, executing_ops& o, reference holder, std::span<Stored> slots) {
    collector.before_copy(o, slots, holder, slots);
    collector.after_copy(o, holder, slots);
};

/// `allocate(o, size, finish, fail)` gives `finish(body)` for zeroed memory that the thread has at hand, or else
/// `fail()`. It names each once, and does nothing after them. It may be `return fail();` at first.
template <class Collector, class Ops>
concept allocation_fast_path =
    requires(Collector& collector, Ops& o, operand<Ops, word> size,
             operand<Ops, reference> (&finish)(operand<Ops, address>), operand<Ops, reference> (&fail)()) {
        { collector.allocate(o, size, finish, fail) } -> std::same_as<operand<Ops, reference>>;
    };

template <class Collector, class Ops>
concept collector_fast_paths = allocation_fast_path<Collector, Ops> && barriers<Collector, Ops>;

/// Decides where objects go, and finds out when they are dead. `managed_heap` does the rest: stopping the world,
/// headers, retries, `OutOfMemoryError`, stress, verification and logging.
///
/// - `Collector(model, memory, options)` reserves its spaces, below `Model::reach`, and touches none of them yet.
/// - `mutator` is its state in each thread, at `o.mutator()`. It starts as `{}`. `retire(mutator)` gives up what is in
///   there, at the start of each pause and when the thread ends.
/// - `allocate_slow(mutator, size)` gives zeroed memory, or null if it is time to collect. Threads call it at once. It
///   reaches no safepoint.
/// - `collect(request)` runs with the world stopped and cannot fail. It gives the effort that it made, which may be
///   more than was asked. After a full one, `request.wanted` bytes can be allocated if the maximum size allows.
/// - `used()` and `committed()` are in bytes. Any managed thread may ask.
/// - `holds(body)` tells the heap verifier whether an object could be at this address, and `check_slot(slot, target)`
///   whether the barriers' invariant holds for a reference to the body `target`: null if so, or else what is wrong.
template <class Collector, class Model>
concept collector_for =
    std::constructible_from<Collector, Model&, address_space&, const heap_options&> && has_mutator<Collector> &&
    collector_fast_paths<Collector, executing_ops> && collector_fast_paths<Collector, emitting_ops> &&
    copy_barriers<Collector, typename Model::stored_reference> &&
    requires(Collector& collector, typename Collector::mutator& mutator, word size, const collection& request,
             address at) {
        collector.retire(mutator);
        { collector.allocate_slow(mutator, size) } -> std::same_as<address>;
        { collector.collect(request) } -> std::same_as<collection_effort>;
        { collector.used() } -> std::same_as<word>;
        { collector.committed() } -> std::same_as<word>;
        { collector.holds(at) } -> std::same_as<bool>;
        { collector.check_slot(at, at) } -> std::same_as<const char*>;
    };

/// A collector as users name it: a tag whose `with<Model>` is the collector for that object model.
///
/// Models: `generational`, `mark_sweep`. Reference: docs/contracts/collector.md.
template <class Policy, class Model>
concept collector = object_model<Model> && collector_for<typename Policy::template with<Model>, Model>;

} // namespace jvmkit
