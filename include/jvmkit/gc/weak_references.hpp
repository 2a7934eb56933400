#pragma once

#include <jvmkit/gc/object_access.hpp>

#include <vector>

namespace jvmkit {

/// Gives `java.lang.ref` its meaning during one collection. A tracer offers it each weak holder that it reaches, and
/// calls `process` once everything strongly reachable is known.
template <object_model Model>
class weak_references {
public:
    explicit weak_references(const collection& request)
        : host_(request.host), fields_(request.host.weak_layout), soft_lifetime_(request.soft_lifetime) {}

    /// Takes charge of the referent of the holder at `body`. If it declines, the referent is an ordinary reference.
    bool discover(const java_class& type, address body) {
        std::vector<address>* const list = discovering_ ? list_for(type.strength, body) : nullptr;
        if (list)
            list->push_back(body);
        return list != nullptr;
    }

    /// Settles every holder and weak root, strongest first. It needs of the tracer: `is_live(object)`; `visit(slot)`
    /// and `visit(root)`, which keep an object alive and update the place; and `drain()`.
    void process(auto& tracer) {
        discovering_ = false; // A holder that only a finalizer can reach keeps its referent, this time.
        clear_dead(weak_, tracer);
        resurrect_dead(final_, tracer);
        clear_dead(phantom_, tracer);
        host_.visit_weak_roots([&](std::span<reference> roots) {
            for (reference& root : roots) {
                if (root && tracer.is_live(root))
                    tracer.visit(root);
                else
                    root = {};
            }
        });
    }

private:
    using slot_type = typename Model::stored_reference;

    std::vector<address>* list_for(reference_strength strength, address holder) {
        switch (strength) {
        case reference_strength::strong: break;
        case reference_strength::soft: return idle_time(holder) > soft_lifetime_ ? &weak_ : nullptr;
        case reference_strength::weak: return &weak_;
        case reference_strength::final: return widen(*slot_at<slot_type>(holder, fields_.next)) ? nullptr : &final_;
        case reference_strength::phantom: return &phantom_;
        }
        return nullptr;
    }

    std::int64_t idle_time(address holder) const {
        return host_.soft_clock - field_at<std::int64_t>(holder, fields_.timestamp);
    }
    slot_type* referent_of(address holder) const { return slot_at<slot_type>(holder, fields_.referent); }

    void clear_dead(const std::vector<address>& holders, auto& tracer) {
        for (const address holder : holders) {
            if (tracer.is_live(widen(*referent_of(holder)))) {
                tracer.visit(referent_of(holder));
            } else {
                *referent_of(holder) = {};
                make_pending(holder, tracer);
            }
        }
    }

    void resurrect_dead(const std::vector<address>& holders, auto& tracer) {
        // All are judged before any is revived, since one referent may reach another.
        for (const address holder : holders) {
            if (!tracer.is_live(widen(*referent_of(holder)))) {
                link(holder, fields_.next, Model::reference_to(holder), tracer);
                make_pending(holder, tracer);
            }
        }
        for (const address holder : holders)
            tracer.visit(referent_of(holder));
        tracer.drain();
    }

    void make_pending(address holder, auto& tracer) {
        link(holder, fields_.discovered, std::exchange(host_.pending_references, Model::reference_to(holder)), tracer);
    }

    /// Stores a reference to a live object. The visit stands in for the write barrier.
    static void link(address holder, word offset, reference target, auto& tracer) {
        slot_type* const slot = slot_at<slot_type>(holder, offset);
        set_slot(slot, target);
        if (target)
            tracer.visit(slot);
    }

    heap_host& host_;
    weak_holder_layout fields_;
    std::int64_t soft_lifetime_;
    bool discovering_ = true;
    std::vector<address> weak_; ///< With the soft references that have been idle for too long.
    std::vector<address> final_;
    std::vector<address> phantom_;
};

} // namespace jvmkit
