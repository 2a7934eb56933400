#pragma once

#include <jit/ir/graph.hpp>

#include <boost/container/static_vector.hpp>

namespace jvmkit::jit {

/// The latest few heap locations whose contents are known on a path, so that loading them again needs no code.
class known_memory {
public:
    struct place {
        node* holder;
        node* offset;
        value_type stored;
        bool element;

        bool operator==(const place&) const = default;

        /// Different holders may be one object, and different indexes one element.
        bool may_overlap(const place& other) const {
            const bool same_offset = offset == other.offset;
            const bool fixed_offsets = offset->is(op::constant) && other.offset->is(op::constant);
            return stored == other.stored && element == other.element && (same_offset || !fixed_offsets);
        }
    };

    node* find(const place& wanted) const {
        for (const entry& known : entries_)
            if (known.where == wanted)
                return known.content;
        return nullptr;
    }

    void loaded(const place& where, node* content) {
        if (entries_.size() == entries_.capacity())
            entries_.erase(entries_.begin());
        entries_.push_back({where, content});
    }

    void stored(const place& where, node* content) {
        forget([&](const entry& known) { return known.where.may_overlap(where); });
        loaded(where, content);
    }

    /// Keeps what also holds on a path that joins this one.
    void intersect(const known_memory& other) {
        forget([&](const entry& known) { return other.find(known.where) != known.content; });
    }

    void clear() { entries_.clear(); }

private:
    struct entry {
        place where;
        node* content;
    };

    void forget(auto&& is_stale) {
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_stale), entries_.end());
    }

    boost::container::static_vector<entry, 16> entries_;
};

} // namespace jvmkit::jit
