#pragma once

#include <jvmkit/gc/marker.hpp>

namespace jvmkit {

/// An old generation of size classes, in which an object stays where it was tenured. A cell is marked from the moment
/// that it is claimed, so the marks tell which cells on a card hold objects.
template <object_model Model>
class mark_sweep_generation {
public:
    static constexpr bool moves_objects = false;
    static constexpr word largest_object = segregated_space::largest_object;
    static word range_size(const heap_options& options) { return options.maximum_size / 2 * 3 + open_blocks; }

    mark_sweep_generation(Model& model, address_space& memory, region range, region /*young*/,
                          large_object_space& large, const heap_options& options)
        : model_(model), cells_(memory, range, options), large_(large) {
        budget_.reset(range.size(), range.size());
    }

    /// The caller keeps within `room()`, and sees to it that no other thread allocates.
    address claim(word size) {
        const address body = cells_.allocate_slow(runs_, size, budget_);
        cells_.try_mark(body);
        return body;
    }

    /// Calls `visit(slot)` once for each reference in `part`, which is occupied.
    void for_each_slot_in(region part, const weak_holder_layout& weak, auto&& visit) const {
        cells_.for_each_marked(part, [&](address body) {
            const java_class& type = Model::type_of(Model::reference_to(body));
            for_each_slot_within<typename Model::stored_reference>(type, body, weak, part, visit);
        });
    }

    /// Collects the whole heap, whose young spaces must be empty.
    void collect(const collection& request) {
        runs_ = {};
        marker<Model>{cells_, large_}.collect(model_, request);
        budget_.reset(range().size(), range().size());
    }
    void release_after(word spare) { cells_.release_after(spare); }

    /// How many more bytes can surely be claimed: objects of any size fill over two thirds of a block.
    word room() const {
        const word free = range().size() - cells_.footprint();
        return (free - std::min(free, open_blocks)) / 3 * 2;
    }
    bool holds(address body) const { return cells_.holds(body); }
    region range() const { return cells_.range(); }
    region occupied() const { return cells_.touched(); }
    word used() const { return cells_.used(); }

private:
    /// Each size class may have a block that is nearly empty.
    static constexpr word open_blocks = segregated_space::class_count * segregated_space::block_size;

    Model& model_;
    segregated_space cells_;
    large_object_space& large_;
    segregated_space::thread_runs runs_;
    allocation_budget budget_;
};

struct mark_sweep_mature {
    template <object_model Model, word /*CardSize*/>
    using with = mark_sweep_generation<Model>;
};

} // namespace jvmkit
