#pragma once

#include <jvmkit/gc/mark_bitmap.hpp>
#include <jvmkit/gc/spaces/compacting_space.hpp>
#include <jvmkit/gc/spaces/large_object_space.hpp>
#include <jvmkit/gc/tracer.hpp>

namespace jvmkit {

/// Collects a whole heap by sliding its live objects, in order, to the start of a `compacting_space`. Large objects are
/// marked and stay where they are.
///
/// Marking sets a bit for every word of an object. Its new address is then that of its block, from a table, plus the
/// marked words before it in the block. So headers stay as they are, and one pass both updates and moves.
///
/// The oldest objects seldom die. The start of the space is left in place, gaps and all, as long as it is dense, and
/// only the chunks of it that refer to something beyond it are visited again.
template <object_model Model, word CardSize = card_table::card_size>
class compactor {
public:
    using slot_type = typename Model::stored_reference;

    /// `movable` starts with `space`, and has every object that is not in `large`.
    compactor(Model& model, address_space& memory, region movable, compacting_space<Model, CardSize>& space,
              large_object_space& large)
        : model_(model),
          space_(space),
          large_(large),
          movable_(movable),
          marks_(memory, movable),
          destinations_(memory, movable),
          highest_targets_(memory, movable) {}

    /// Also empties `others`, the occupied ranges after the space, in ascending order. At most `tolerated_waste` bytes
    /// of dead objects remain.
    void collect(const collection& request, std::span<const region> others, word tolerated_waste) {
        tracer<Model, compactor>{*this, request}.run();
        model_.sweep([&](address body) { return is_live(body) ? fate::old : fate::dead; });
        large_.sweep();

        prefix_end_ = keep_dense_prefix(tolerated_waste);
        std::vector<region> sources{{prefix_end_, space_.occupied().end}};
        sources.insert(sources.end(), others.begin(), others.end());
        if constexpr (!Model::stable_references) {
            plan_moves(sources);
            update_what_stays(request.host);
        }
        space_.rewind(prefix_end_);
        for (const region source : sources)
            slide(source, request.host.weak_layout);

        marks_.clear();
        destinations_.reset();
        highest_targets_.reset();
    }

    // The `trace_plan`.
    static constexpr bool unloads_classes = true;
    static bool covers(address) { return true; }
    bool is_live(address body) const {
        return movable_.contains(body) ? marks_.is_marked(body) : large_.is_marked(body);
    }
    JVMKIT_INLINE address reach(reference object, address body, auto&& scan) {
        const bool movable = movable_.contains(body);
        if (movable ? marks_.is_marked(body) : !large_.try_mark(body))
            return body;
        const java_class& type = Model::type_of(object);
        if (movable)
            marks_.mark_all({body, body + object_size(type, body)});
        scan(type, body);
        return body;
    }
    JVMKIT_INLINE void note(slot_type* slot, address target) {
        if (!Model::stable_references && movable_.contains(slot) && movable_.contains(target))
            highest_targets_[slot] = std::max(highest_targets_[slot], compress<Model>(target));
    }

private:
    static constexpr unsigned chunk_shift = 14;
    static constexpr word chunk_size = word{1} << chunk_shift;

    /// Gives the end of the prefix.
    address keep_dense_prefix(word tolerated_waste) {
        const region all = space_.occupied();
        for (address live = all.begin;;) {
            const address dead = marks_.first_unmarked({live, all.end});
            live = marks_.first_marked({dead, all.end});
            const region gap{dead, live};
            if (live == all.end || gap.size() > tolerated_waste)
                return dead;
            tolerated_waste -= gap.size();
            space_.make_gap(gap);
        }
    }

    void plan_moves(std::span<const region> sources) {
        // The first block may start with words of the prefix, which count as if they moved to where they are.
        word_number<Model> next = compress<Model>(prefix_end_) - marks_.count_before(prefix_end_);
        constexpr word block_size = mark_bitmap::block_size;
        for (const region source : sources) {
            for (address block = align_down(source.begin, block_size); block < source.end; block += block_size) {
                destinations_[block] = next;
                next += marks_.count_in_block(block);
            }
        }
    }

    JVMKIT_INLINE reference updated(reference object) const {
        const address body = Model::resolve(object);
        if (body < prefix_end_ || body >= movable_.end)
            return object;
        return Model::retarget(object, expand(destinations_[body] + marks_.count_before(body)));
    }
    auto slot_updater() const {
        return [this](slot_type* slot) JVMKIT_INLINE_LAMBDA {
            if (const reference object = widen(*slot))
                set_slot(slot, updated(object));
        };
    }

    void update_what_stays(heap_host& host) {
        const auto update_roots = [&](std::span<reference> roots) {
            for (reference& root : roots)
                if (root)
                    root = updated(root);
        };
        host.visit_roots(update_roots);
        host.visit_weak_roots(update_roots);

        for (const address body : large_.bodies())
            for_each_slot<slot_type>(Model::type_of(Model::reference_to(body)), body, host.weak_layout, slot_updater());
        for (address chunk = movable_.begin; chunk < prefix_end_; chunk += chunk_size)
            if (expand(highest_targets_[chunk]) >= prefix_end_)
                space_.for_each_slot_in({chunk, std::min(chunk + chunk_size, prefix_end_)}, host.weak_layout,
                                        slot_updater());
    }

    void slide(region source, const weak_holder_layout& weak) {
        for (address body = marks_.first_marked(source); body != source.end;) {
            const reference object = Model::reference_to(body);
            const java_class& type = Model::type_of(object);
            const word size = object_size(type, body);
            const address to = space_.claim(size);
            copy_body(body, to, size);
            if constexpr (Model::stable_references)
                Model::retarget(object, to);
            else
                for_each_slot<slot_type>(type, to, weak, slot_updater());
            body = marks_.first_marked({body + size, source.end});
        }
    }

    Model& model_;
    compacting_space<Model, CardSize>& space_;
    large_object_space& large_;
    region movable_;
    address prefix_end_ = nullptr;
    mark_bitmap marks_;
    side_table<word_number<Model>, mark_bitmap::block_shift> destinations_;
    side_table<word_number<Model>, chunk_shift> highest_targets_;
};

} // namespace jvmkit
