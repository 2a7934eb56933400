#pragma once

#include <jvmkit/gc/card_table.hpp>
#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {

/// Holds objects end to end, for a `compactor` to slide together. It knows which object covers the start of each card,
/// so that the references in any part of it can be found.
template <object_model Model, word CardSize = card_table::card_size>
class compacting_space {
public:
    compacting_space(address_space& memory, region range)
        : range_(range), top_(range.begin), touched_(range.begin), starts_(memory, range) {
        prefer_huge_pages(range_.after(2 * huge_page_size));
    }

    /// Memory that is not zeroed. The caller sees to it that the range suffices, and that no other thread allocates.
    JVMKIT_INLINE address claim(word size) {
        const address body = std::exchange(top_, top_ + size);
        record({body, top_});
        return body;
    }

    /// Turns dead objects into one gap, which walks skip: a header with no identity, and the size as its status.
    void make_gap(region dead) {
        identity_of(dead.begin) = 0;
        status_of(dead.begin) = dead.size() / layout::alignment;
        record(dead);
    }

    /// Goes on allocating at `top`, over whatever is there.
    void rewind(address top) {
        touched_ = std::max(touched_, top_);
        top_ = top;
    }
    /// Gives back the pages after the objects and `spare` more bytes.
    void release_after(word spare) {
        const address kept = align_up(top_ + spare, huge_page_size);
        if (kept >= touched_)
            return;
        release_pages({kept, align_up(touched_, huge_page_size)});
        touched_ = kept;
    }

    /// Calls `visit(slot)` once for each reference in `part`, which is occupied and starts on a card.
    JVMKIT_INLINE void for_each_slot_in(region part, const weak_holder_layout& weak, auto&& visit) const {
        for (address body = expand(starts_[part.begin]); body < part.end;) {
            if (identity_of(body) == 0) [[unlikely]] {
                body += word{status_of(body)} * layout::alignment;
                continue;
            }
            const java_class& type = Model::type_of(Model::reference_to(body));
            for_each_slot_within<typename Model::stored_reference>(type, body, weak, part, visit);
            body += object_size(type, body);
        }
    }

    region range() const { return range_; }
    region occupied() const { return {range_.begin, top_}; }
    word used() const { return occupied().size(); }

private:
    JVMKIT_INLINE void record(region object) {
        for (address card = align_up(object.begin, CardSize); card < object.end; card += CardSize)
            starts_[card] = compress<Model>(object.begin);
    }

    region range_;
    address top_;
    address touched_; ///< No page after both this and the top costs memory.
    side_table<word_number<Model>, std::countr_zero(CardSize)> starts_;
};

} // namespace jvmkit
