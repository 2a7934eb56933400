#pragma once

#include <jvmkit/gc/barrier_defaults.hpp>
#include <jvmkit/gc/spaces/large_object_space.hpp>
#include <jvmkit/gc/spaces/segregated_space.hpp>
#include <jvmkit/gc/tracer.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace example {

using namespace jvmkit;

/// The old objects that have been written to since the last collection. Each other old object has a bit in its header
/// that says it is watched, so a store costs one test, and only the first to each object costs more.
class remembered_set {
public:
    /// The write barrier. It branches and calls through `o`, so the interpreters run it and the compiler inlines it.
    void record_write(auto& o, auto body) {
        const auto status = o.template load<std::uint32_t>(body + layout::status_offset);
        o.if_unlikely((status & watched) != 0U, [&] { o.call_leaf(&remember, o.vm_address(this), body); });
    }

    // These two need the world stopped.
    static void watch(address body) { status_of(body) |= watched; }
    std::vector<address> take() { return std::exchange(bodies_, {}); }

private:
    /// The age bits of the status word are the collector's.
    static constexpr std::uint32_t watched = 1U << layout::status::age_shift;

    static void remember(java_thread&, address self, address body) {
        // Other threads may be locking the object, hashing it or storing to it.
        if ((std::atomic_ref(status_of(body)).fetch_and(~watched) & watched) == 0)
            return;
        auto& set = *reinterpret_cast<remembered_set*>(self);
        const std::lock_guard lock{set.mutex_};
        set.bodies_.push_back(body);
    }

    std::mutex mutex_;
    std::vector<address> bodies_;
};

/// A generational collector that moves nothing. An object is old if it is marked, and only a full collection clears
/// the marks, so a minor one traces nothing but the young objects.
///
/// Invariant: each old object that refers to a young one is in the remembered set.
template <object_model Model>
class sticky_collector : public barrier_defaults<sticky_collector<Model>> {
public:
    using mutator = segregated_space::thread_runs;

    sticky_collector(Model& model, address_space& memory, const heap_options& options)
        : model_(model),
          options_(options),
          small_(memory, memory.reserve_below(Model::reach, align_up(options.maximum_size, huge_page_size)), options),
          large_(memory.reserve_below(Model::reach, large_object_space::sole_range_size(options, Model::reach)),
                 options) {
        grant_room();
    }

    // Allocation.
    static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        return segregated_space::allocate(o, size, finish, fail);
    }
    address allocate_slow(mutator& runs, word size) {
        if (size <= segregated_space::largest_object)
            return small_.allocate_slow(runs, size, budget_);
        return budget_.try_spend(large_.footprint(size)) ? large_.allocate(size) : nullptr;
    }
    static void retire(mutator& runs) { runs = {}; }

    // Barriers. The first is enough; the others spare the work that `barrier_defaults` would derive from it.
    void after_store(auto& o, auto holder, auto /*slot*/, auto /*value*/) {
        remembered_.record_write(o, Model::body(o, holder));
    }
    static void after_initialize(auto& /*o*/, auto /*holder*/, auto /*slot*/, auto /*value*/) {}
    void after_copy(executing_ops& o, reference holder, auto /*slots*/) {
        remembered_.record_write(o, Model::resolve(holder));
    }

    collection_effort collect(const collection& request) {
        const bool minor = request.effort == collection_effort::minor && old_size_ <= old_limit_;
        if (minor)
            trace_young(request);
        else
            trace_all(request);
        sweep();
        if (!minor)
            old_limit_ = std::max(least_old_limit, 2 * old_size_);
        grant_room();
        return minor ? collection_effort::minor : std::max(request.effort, collection_effort::full);
    }

    word used() const { return small_.used() + large_.used(); }
    word committed() const { return small_.footprint() + large_.used(); }
    bool holds(address body) const { return small_.holds(body) || large_.holds(body); }

    // What the tracer asks.
    bool covers(address body) const { return !is_live(body); }
    bool is_live(address body) const { return is_small(body) ? small_.is_marked(body) : large_.is_marked(body); }
    address reach(reference object, address body, auto&& scan) {
        if (is_small(body) ? small_.try_mark(body) : large_.try_mark(body)) {
            remembered_set::watch(body);
            scan(Model::type_of(object), body);
        }
        return body;
    }
    static void note(auto* /*slot*/, address /*target*/) {}

private:
    static constexpr word least_nursery = word{8} << 20;
    static constexpr word least_old_limit = word{16} << 20;

    bool is_small(address body) const { return small_.range().contains(body); }
    auto fate_finder() const {
        return [this](address body) { return is_live(body) ? fate::old : fate::dead; };
    }

    void trace_young(const collection& request) {
        tracer<Model, sticky_collector> trace{*this, request};
        for (const address body : remembered_.take()) {
            remembered_set::watch(body);
            for_each_slot<typename Model::stored_reference>(Model::type_of(Model::reference_to(body)), body,
                                                            request.host.weak_layout,
                                                            [&](auto* slot) { trace.push(slot); });
        }
        trace.run();
        model_.sweep_young(fate_finder());
    }

    void trace_all(const collection& request) {
        remembered_.take();
        small_.clear_marks();
        for (const address body : large_.bodies())
            large_.header_of(body).marked = false;
        tracer<Model, sticky_collector>{*this, request}.run();
        model_.sweep(fate_finder());
    }

    void sweep() {
        small_.sort_blocks();
        large_.sweep();
        for (const address body : large_.bodies())
            large_.try_mark(body); // The sweep unmarked it.
        old_size_ = used();
    }

    void grant_room() {
        const word nursery = options_.nursery_size != 0 ? options_.nursery_size : std::max(least_nursery, used() / 4);
        budget_.reset(nursery, options_.maximum_size - committed());
        small_.release_after(nursery);
    }

    Model& model_;
    heap_options options_;
    segregated_space small_;
    large_object_space large_;
    remembered_set remembered_;
    allocation_budget budget_;
    word old_size_ = 0;
    word old_limit_ = least_old_limit;
};

struct sticky_marks {
    template <object_model Model>
    using with = sticky_collector<Model>;
};

} // namespace example
