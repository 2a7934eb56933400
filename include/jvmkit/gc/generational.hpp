#pragma once

#include <jvmkit/gc/allocation_budget.hpp>
#include <jvmkit/gc/barrier_defaults.hpp>
#include <jvmkit/gc/mature/compacting_mature.hpp>
#include <jvmkit/gc/mature/mark_sweep_mature.hpp>
#include <jvmkit/gc/nursery_policies.hpp>
#include <jvmkit/gc/scavenger.hpp>

namespace jvmkit {

/// Objects start in eden. A minor collection copies the survivors between two small spaces until they are of age, and
/// then to the old space; a full one leaves everything there. Large objects age where they are.
///
///     | old ...                | survivors | eden | survivors | large ...            |
///
/// Eden lies between the survivor spaces, so that it forms one range with either. The old space has addresses for the
/// whole heap, and so no collection can run out of room: the maximum size is kept by what is granted after each.
///
/// Invariant: each reference from an old object to a young one lies on a dirty card.
template <object_model Model, nursery_policy Nursery, word CardSize, class Mature>
class generational_collector : public barrier_defaults<generational_collector<Model, Nursery, CardSize, Mature>> {
public:
    using mutator = allocation_buffer;

    generational_collector(Model& model, address_space& memory, const heap_options& options)
        : generational_collector(model, memory, options, Nursery{options}) {}

    JVMKIT_INLINE static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        return bump_space::allocate(o, size_in_eden(o, size), finish, fail);
    }
    address allocate_slow(mutator& buffer, word size) {
        return size < large_size ? eden_.allocate_slow(buffer, size) : allocate_large(size);
    }
    static void retire(mutator& buffer) { buffer = {}; }

    JVMKIT_INLINE void after_store(auto& o, auto /*holder*/, auto slot, auto /*value*/) { cards_.mark(o, slot); }
    /// A new object is young, or else all its cards are dirty.
    JVMKIT_INLINE static void after_initialize(auto& /*o*/, auto /*holder*/, auto /*slot*/, auto /*value*/) {}
    void after_copy(executing_ops&, reference /*holder*/, auto slots) {
        const std::span bytes = std::as_writable_bytes(slots);
        cards_.mark(region{bytes.data(), bytes.data() + bytes.size()});
    }

    collection_effort collect(const collection& request) {
        const bool minor = request.effort == collection_effort::minor && !full_is_due_;
        const word was_old = old_.used();
        sizes_.collection_starts();
        if (minor)
            collect_young(request);
        else
            collect_all(request);
        const word promoted = minor ? old_.used() - was_old : 0; // The next minor collection may promote as much.
        full_is_due_ = tenured() + promoted > sizes_.old_limit();
        grant_room(request.wanted);
        return minor ? collection_effort::minor : std::max(request.effort, collection_effort::full);
    }

    word used() const { return tenured() + survivors_->used() + eden_.used(); }
    word committed() const {
        return std::min(maximum_, std::max(tenured(), sizes_.old_limit()) + survivors_->used() + eden_.capacity());
    }

    bool holds(address body) const {
        return old_.holds(body) || eden_.occupied().contains(body) || survivors_->occupied().contains(body) ||
               large_.holds(body);
    }
    const char* check_slot(address slot, address target) const {
        if (cards_.is_dirty(slot) || !is_young(target))
            return nullptr;
        const bool in_large = large_.range().contains(slot);
        const bool holder_is_young = is_young(in_large ? *std::prev(large_.bodies().upper_bound(slot)) : slot);
        return holder_is_young ? nullptr : "that object is young and the card is clean: a write barrier is missing";
    }

private:
    using old_space = typename Mature::template with<Model, CardSize>;
    using cards = basic_card_table<CardSize>;

    /// An object of this size is never copied.
    static constexpr word large_size = std::min(word{128} << 10, old_space::largest_object + 1);
    static constexpr bool old_takes_large = old_space::largest_object >= large_size;

    /// The spaces' addresses, in their order.
    struct address_plan {
        address_plan(address_space& memory, const heap_options& options, word largest_eden) {
            const word old_size = align_up(old_space::range_size(options), huge_page_size);
            const word eden_size = align_up(std::max(largest_eden, large_size), huge_page_size);
            const word survivor_size = align_up(eden_size / 2, huge_page_size);
            const word large_range = old_takes_large ? large_object_space::range_size(options, Model::reach)
                                                     : large_object_space::sole_range_size(options, Model::reach);
            large = all = memory.reserve_below(Model::reach, old_size + eden_size + 2 * survivor_size + large_range);
            old = large.take(old_size);
            low_survivors = large.take(survivor_size);
            eden = large.take(eden_size);
            high_survivors = large.take(survivor_size);
        }

        region all, old, low_survivors, eden, high_survivors, large;
    };

    generational_collector(Model& model, address_space& memory, const heap_options& options, const Nursery& sizes)
        : generational_collector(model, memory, options, sizes, {memory, options, sizes.largest_eden()}) {}
    generational_collector(Model& model, address_space& memory, const heap_options& options, const Nursery& sizes,
                           const address_plan& plan)
        : cards_(memory, plan.all),
          model_(model),
          maximum_(options.maximum_size),
          poisons_(wants_poison(options)),
          sizes_(sizes),
          large_(plan.large, options),
          old_(model, memory, plan.old, {plan.old.end, plan.large.begin}, large_, options),
          eden_(plan.eden, options),
          low_survivors_(plan.low_survivors, options),
          high_survivors_(plan.high_survivors, options) {
        grant_room(0);
    }

    /// What the old space cannot take must stay out of eden, even if the thread's buffer has room for it.
    JVMKIT_INLINE static auto size_in_eden(auto& o, auto size) {
        if constexpr (old_takes_large)
            return size;
        else
            return o.if_unlikely(
                size >= large_size, [&]() JVMKIT_INLINE_LAMBDA { return o.constant(Model::reach); },
                [&]() JVMKIT_INLINE_LAMBDA { return size; });
    }

    word tenured() const {
        const std::lock_guard lock{old_mutex_};
        return old_.used() + large_.used();
    }
    bool is_young(address body) const {
        return large_.range().contains(body) ? large_.header_of(body).young : !old_.range().contains(body);
    }

    address allocate_large(word size) {
        if (!large_budget_.try_spend(large_.footprint(size)))
            return nullptr;
        if (const address body = large_.allocate(size))
            return body;
        if (!old_takes_large)
            return nullptr;
        // The large space is too fragmented.
        const std::lock_guard lock{old_mutex_};
        const address body = old_.claim(size);
        std::memset(body, 0, size);
        cards_.mark(region{body, body + size});
        return body;
    }

    survival scavenge(const collection& request, unsigned tenuring_age) {
        const bool from_low = survivors_ == &low_survivors_;
        bump_space& from = *std::exchange(survivors_, from_low ? &high_survivors_ : &low_survivors_);
        const region condemned =
            from_low ? region{from.range().begin, eden_.range().end} : region{eden_.range().begin, from.range().end};
        survivors_->set_capacity(sizes_.survivor_capacity());

        scavenger<Model, old_space, cards> minor{condemned, *survivors_, old_, large_, cards_, tenuring_age};
        const survival survived = minor.collect(model_, request);
        from.clear();
        eden_.clear();
        return survived;
    }

    void collect_young(const collection& request) {
        bump_space& from = *survivors_;
        const word were_survivors = from.used();
        const survival survived = scavenge(request, sizes_.tenuring_age());
        sizes_.minor_ended(survived, were_survivors, tenured());
        from.release_after(sizes_.survivor_capacity());
    }

    void collect_all(const collection& request) {
        const word was_tenured = tenured();
        if constexpr (old_space::moves_objects) {
            old_.collect(request, std::array{low_survivors_.occupied(), eden_.occupied(), high_survivors_.occupied()});
            survivors_->clear();
            eden_.clear();
        } else {
            scavenge(request, 0);
            old_.collect(request);
        }
        for (const address body : large_.bodies())
            large_.header_of(body).young = false;
        cards_.clear(); // Nothing young is left to point at.
        sizes_.full_ended(was_tenured, tenured());

        // A collection that no allocation waits for was asked for, by a program that may be about to idle.
        const bool trim = request.wanted == 0 && !poisons_;
        old_.release_after(trim ? 0 : sizes_.old_limit() - std::min(sizes_.old_limit(), tenured()));
        if (trim)
            large_.release_free_pages();
    }

    /// Divides what the maximum size leaves between eden and new large objects. The waiting allocation comes first.
    void grant_room(word wanted) {
        const word room =
            std::min(maximum_ - std::min(used(), maximum_), old_.room() - std::min(old_.room(), survivors_->used()));
        const bool wants_large = wanted >= large_size;
        const word set_aside = wants_large && large_.footprint(wanted) <= room ? large_.footprint(wanted) : 0;
        const word fair_share = std::min(sizes_.eden(), (room - set_aside) / 2);
        eden_.set_capacity(wants_large ? fair_share : std::min(room, std::max(fair_share, wanted)));
        eden_.release_after(sizes_.eden());
        large_budget_.reset(sizes_.eden(), room - eden_.capacity());
    }

    cards cards_;
    Model& model_;
    word maximum_;
    bool poisons_;
    bool full_is_due_ = false;
    Nursery sizes_;
    mutable std::mutex old_mutex_; ///< For the old space between pauses.
    large_object_space large_;
    old_space old_;
    bump_space eden_;
    bump_space low_survivors_;
    bump_space high_survivors_;
    bump_space* survivors_ = &low_survivors_; ///< The one in use.
    allocation_budget large_budget_;
};

/// - `Nursery` sizes the generations: `adaptive_nursery` or a `fixed_nursery`.
/// - A smaller `CardSize` makes a minor collection read less of the old space, and more of the card table.
/// - `Mature` is the old space: `compacting_mature` or `mark_sweep_mature`.
template <nursery_policy Nursery = adaptive_nursery, word CardSize = card_table::card_size,
          class Mature = compacting_mature>
struct basic_generational {
    template <object_model Model>
    using with = generational_collector<Model, Nursery, CardSize, Mature>;
};

using generational = basic_generational<>;

} // namespace jvmkit
