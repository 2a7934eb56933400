#pragma once

#include <jvmkit/gc/compactor.hpp>

namespace jvmkit {

/// An old generation that each full collection slides together, along with the young objects. It never fragments.
template <object_model Model, word CardSize>
class compacting_generation : public compacting_space<Model, CardSize> {
public:
    static constexpr bool moves_objects = true;
    static constexpr word largest_object = Model::reach;
    static word range_size(const heap_options& options) { return options.maximum_size + 1; }

    /// The `young` addresses follow `range`.
    compacting_generation(Model& model, address_space& memory, region range, region young, large_object_space& large,
                          const heap_options& options)
        : compacting_space<Model, CardSize>(memory, range),
          poisons_(wants_poison(options)),
          compactor_(model, memory, {range.begin, young.end}, *this, large) {}

    /// Collects the whole heap, and empties the `young` ranges, which are in ascending order.
    void collect(const collection& request, std::span<const region> young) {
        const bool exact = request.effort == collection_effort::last_resort || poisons_;
        const address old_end = this->occupied().end;
        compactor_.collect(request, young, exact ? 0 : this->used() / 64);
        if (poisons_ && this->occupied().end < old_end)
            poison({this->occupied().end, old_end});
    }

    /// How many more bytes can surely be claimed.
    word room() const { return this->range().size() - this->used(); }
    bool holds(address body) const { return this->occupied().contains(body); }

private:
    bool poisons_;
    compactor<Model, CardSize> compactor_;
};

struct compacting_mature {
    template <object_model Model, word CardSize>
    using with = compacting_generation<Model, CardSize>;
};

} // namespace jvmkit
