#pragma once

#include <jvmkit/gc/generation_sizes.hpp>
#include <jvmkit/gc/spaces/bump_space.hpp>
#include <jvmkit/gc/spaces/large_object_space.hpp>
#include <jvmkit/gc/tracer.hpp>

namespace jvmkit {

/// One minor collection. It copies what is reachable in the `condemned` range to the `survivors`, or to the old space
/// when it is of age or they are full, and frees the young large objects that are not reachable. The roots include the
/// references on dirty cards; afterwards, the cards are dirty where a reference to a young object remains.
///
/// It relies on the order of addresses: the old space, then the young spaces, then the large objects.
template <object_model Model, class Old, class Cards>
class scavenger {
public:
    scavenger(region condemned, bump_space& survivors, Old& old, large_object_space& large, Cards& cards,
              unsigned tenuring_age)
        : condemned_(condemned),
          young_begin_(old.range().end),
          large_begin_(large.range().begin),
          survivors_(survivors),
          old_(old),
          large_(large),
          cards_(cards),
          tenuring_age_(tenuring_age) {}

    survival collect(Model& model, const collection& request) {
        tracer<Model, scavenger, 1> trace{*this, request};
        trace_dirty_cards(trace, request.host.weak_layout);
        trace.run();
        model.sweep_young([&](address body) { return fate_of(body); });
        age_large_objects();
        large_.sweep();
        return survival_;
    }

    // The `trace_plan`.
    bool covers(address body) const { return body >= young_begin_; }
    bool is_live(address body) const {
        if (condemned_.contains(body))
            return forwardee_of(body) != nullptr;
        return !is_young_large(body) || large_.is_marked(body);
    }
    JVMKIT_INLINE address reach(reference object, address body, auto&& scan) {
        const bool condemned = condemned_.contains(body);
        if (condemned) [[likely]] {
            if (const address moved = forwardee_of(body))
                return moved;
        } else if (!is_young_large(body) || !large_.try_mark(body)) {
            return body;
        }
        const java_class& type = Model::type_of(object);
        const address kept = condemned ? copy(body, object_size(type, body)) : body;
        scan(type, kept);
        return kept;
    }
    JVMKIT_INLINE void note(auto* slot, address target) {
        if (is_young(target))
            cards_.mark(slot);
    }

private:
    /// Keeping a large primitive array young costs no copying and no scanning, and lets it be freed promptly.
    static constexpr std::uint8_t large_tenuring_age = 8;

    bool is_young_large(address body) const { return body >= large_begin_ && large_.header_of(body).young; }
    bool is_young(address body) const { return covers(body) && (body < large_begin_ || is_young_large(body)); }
    /// For the object model, which by now has the new address of all that was copied.
    fate fate_of(address body) const {
        if (condemned_.contains(body) || !is_live(body))
            return fate::dead;
        return is_young(body) ? fate::young : fate::old;
    }

    JVMKIT_INLINE address copy(address body, word size) {
        using namespace layout::status;
        const unsigned age = (status_of(body) & age_mask) >> age_shift;
        survival_.bytes_by_age[age] += size;
        address to = age < tenuring_age_ ? survivors_.claim(size) : nullptr;
        const std::uint32_t ageing = to ? 1U << age_shift : 0;
        if (!to)
            to = old_.claim(size);
        evacuate(body, to, size);
        status_of(to) += ageing;
        return to;
    }

    void trace_dirty_cards(auto& trace, const weak_holder_layout& weak) {
        // Draining comes first, so that what a run has queued is fetched while the next one is being read.
        const auto push = [&](auto* slot) JVMKIT_INLINE_LAMBDA { trace.push(slot); };
        cards_.sweep(old_.occupied(), [&](region run) {
            trace.drain();
            old_.for_each_slot_in(run, weak, push);
        });
        for (const address body : large_.bodies()) {
            const java_class& type = Model::type_of(Model::reference_to(body));
            if (is_young_large(body) || type.kind == object_kind::primitive_array)
                continue;
            cards_.sweep(large_.pages_of(body), [&](region run) {
                trace.drain();
                for_each_slot<typename Model::stored_reference>(type, body, weak, run, push);
            });
        }
    }

    void age_large_objects() {
        for (const address body : large_.bodies()) {
            large_object_space::header& header = large_.header_of(body);
            if (!header.young)
                header.marked = true;
            else if (header.marked)
                header.young = Model::type_of(Model::reference_to(body)).kind == object_kind::primitive_array &&
                               ++header.age < large_tenuring_age;
        }
    }

    region condemned_;
    address young_begin_;
    address large_begin_;
    bump_space& survivors_;
    Old& old_;
    large_object_space& large_;
    Cards& cards_;
    unsigned tenuring_age_;
    survival survival_;
};

} // namespace jvmkit
