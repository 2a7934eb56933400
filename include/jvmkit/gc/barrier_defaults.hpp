#pragma once

#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {

/// A collector's base. It has no barriers, and derives each special hook from the collector's own `before_store`,
/// `after_store` and `after_load`. So those three make a correct collector, and the others a quicker one.
template <class Collector>
class barrier_defaults {
public:
    JVMKIT_INLINE void before_store(auto& /*o*/, auto /*holder*/, auto /*slot*/, auto /*value*/) {}
    JVMKIT_INLINE void after_store(auto& /*o*/, auto /*holder*/, auto /*slot*/, auto /*value*/) {}
    JVMKIT_INLINE auto after_load(auto& /*o*/, auto /*slot*/, auto value) { return value; }

    JVMKIT_INLINE void after_initialize(auto& o, auto holder, auto slot, auto value) {
        self().after_store(o, holder, slot, value);
    }
    JVMKIT_INLINE void before_exchange(auto& o, auto holder, auto slot, auto value) {
        self().before_store(o, holder, slot, value);
    }
    JVMKIT_INLINE void after_exchange(auto& o, auto holder, auto slot, auto value) {
        self().after_store(o, holder, slot, value);
    }
    JVMKIT_INLINE auto after_weak_load(auto& o, auto slot, auto value) { return self().after_load(o, slot, value); }

    /// The copy itself moves bits, so a load barrier that gives another value must also write it to the slot.
    void before_copy(executing_ops& o, auto&& from, reference holder, auto&& to) {
        for (std::size_t i = 0; i < from.size(); ++i) {
            const reference value = self().after_load(o, address_of(from[i]), widen(from[i]));
            self().before_store(o, holder, address_of(to[i]), value);
        }
    }
    void after_copy(executing_ops& o, reference holder, auto&& to) {
        for (auto& slot : to)
            self().after_store(o, holder, address_of(slot), widen(slot));
    }

    const char* check_slot(address /*slot*/, address /*target*/) const { return nullptr; }

private:
    JVMKIT_INLINE Collector& self() { return static_cast<Collector&>(*this); }
    static address address_of(auto& slot) { return reinterpret_cast<address>(&slot); }
};

} // namespace jvmkit
