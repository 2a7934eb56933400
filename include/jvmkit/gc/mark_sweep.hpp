#pragma once

#include <jvmkit/gc/barrier_defaults.hpp>
#include <jvmkit/gc/marker.hpp>

namespace jvmkit {

/// Moves nothing, and needs no barriers. Each collection marks the whole heap, which may then grow by `GrowthPercent`
/// of what is in use before the next.
template <object_model Model, unsigned GrowthPercent>
class mark_sweep_collector : public barrier_defaults<mark_sweep_collector<Model, GrowthPercent>> {
public:
    using mutator = segregated_space::thread_runs;

    mark_sweep_collector(Model& model, address_space& memory, const heap_options& options)
        : model_(model),
          options_(options),
          small_(memory, memory.reserve_below(Model::reach, align_up(options.maximum_size, huge_page_size)), options),
          large_(memory.reserve_below(Model::reach, large_object_space::sole_range_size(options, Model::reach)),
                 options) {
        grant_room();
    }

    JVMKIT_INLINE static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        return segregated_space::allocate(o, size, finish, fail);
    }
    address allocate_slow(mutator& local, word size) {
        if (size <= segregated_space::largest_object)
            return small_.allocate_slow(local, size, budget_);
        return budget_.try_spend(large_.footprint(size)) ? large_.allocate(size) : nullptr;
    }
    static void retire(mutator& local) { local = {}; }

    collection_effort collect(const collection& request) {
        marker<Model>{small_, large_}.collect(model_, request);
        grant_room();
        small_.release_after(limit_ - footprint());
        return std::max(request.effort, collection_effort::full);
    }

    word used() const { return small_.used() + large_.used(); }
    word committed() const { return std::max(limit_, footprint()); }
    bool holds(address body) const { return small_.holds(body) || large_.holds(body); }

private:
    static constexpr word least_growth = word{8} << 20;

    word footprint() const { return small_.footprint() + large_.used(); }

    void grant_room() {
        const word growth = std::max(least_growth, used() * GrowthPercent / 100);
        limit_ = std::min(options_.maximum_size, std::max(options_.initial_size, footprint() + growth));
        budget_.reset(limit_ - footprint(), options_.maximum_size - footprint());
    }

    Model& model_;
    heap_options options_;
    segregated_space small_;
    large_object_space large_;
    allocation_budget budget_;
    word limit_ = 0;
};

template <unsigned GrowthPercent = 100>
struct basic_mark_sweep {
    template <object_model Model>
    using with = mark_sweep_collector<Model, GrowthPercent>;
};

using mark_sweep = basic_mark_sweep<>;

} // namespace jvmkit
