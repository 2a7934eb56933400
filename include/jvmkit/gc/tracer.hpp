#pragma once

#include <jvmkit/gc/weak_references.hpp>
#include <jvmkit/model/class_home.hpp>

namespace jvmkit {

/// What one kind of collection does with the objects that a `tracer` finds.
///
/// - `covers(body)` is false for objects that this collection leaves alone. It is a filter, and should be quick.
/// - `reach(object, body, scan)` keeps an object alive, by marking or copying it, and gives its body's address from now
///   on. It sees an object any number of times, at its old or its new address; the first time, it calls
///   `scan(type, new_body)`.
/// - `is_live(body)` tells whether an object was reached, or is not covered.
/// - `note(slot, body)` is told of each reference in the heap to a covered object, once that is where it stays. It is
///   the place to rebuild a remembered set.
///
/// A plan that covers the whole heap may declare `static constexpr bool unloads_classes = true`.
template <class Plan, class Slot = narrow_reference>
concept trace_plan =
    requires(Plan& plan, reference object, address body, Slot* slot, void (&scan)(const java_class&, address)) {
        { plan.covers(body) } -> std::same_as<bool>;
        { plan.reach(object, body, scan) } -> std::same_as<address>;
        { plan.is_live(body) } -> std::same_as<bool>;
        plan.note(slot, body);
    };

/// Finds every reachable object, depth first, and hands it to a plan. A whole trace is `tracer{...}.run()`; a partial
/// one first `push`es the references into the covered objects from the rest of the heap.
///
/// Up to `Lookahead` slots wait between the stack and their visit, which gives their prefetches time. With 1 the order
/// is exactly depth first, which is the better one to copy in.
template <object_model Model, trace_plan<typename Model::stored_reference> Plan, std::size_t Lookahead = 8>
class tracer {
public:
    using slot_type = typename Model::stored_reference;

    tracer(Plan& plan, const collection& request)
        : plan_(plan), host_(request.host), referent_offset_(request.host.weak_layout.referent), weak_(request) {}

    /// Traces from the roots and from what was pushed, then settles weak references and weak roots.
    void run() {
        const auto visitor = [this](std::span<reference> roots) { follow(roots); };
        unloads_classes ? host_.visit_strong_roots(visitor) : host_.visit_roots(visitor);
        drain();
        weak_.process(*this);
    }

    /// Queues a slot, which may hold null.
    JVMKIT_INLINE void push(slot_type* slot) {
        const reference object = widen(*slot);
        if (!object)
            return;
        const address body = Model::resolve(object);
        if (!plan_.covers(body))
            return;
        __builtin_prefetch(body);
        __builtin_prefetch(body + 128); // What was allocated next tends to be reached soon.
        slots_.push_back(slot);
    }

    /// Follows all that is queued, and all that it leads to.
    void drain() {
        drain_slots();
        while (unloads_classes && host_.visit_reached_classes([this](reference object) { return is_live(object); },
                                                              [this](std::span<reference> roots) { follow(roots); })) {
        }
    }

    /// Keeps an object alive, and updates the place that refers to it.
    void visit(slot_type* slot) {
        const reference object = widen(*slot);
        const address body = Model::resolve(object);
        const address kept = reach(object, body);
        if (kept != body)
            set_slot(slot, Model::retarget(object, kept));
        plan_.note(slot, kept);
    }
    void visit(reference& root) { root = Model::retarget(root, reach(root, Model::resolve(root))); }

    bool is_live(reference object) const { return plan_.is_live(Model::resolve(object)); }

private:
    /// A long row of slots is queued this many at a time, which keeps the stack short and the prefetches timely.
    static constexpr std::size_t row_step = 64;
    static constexpr bool unloads_classes = requires { requires Plan::unloads_classes; };

    void follow(std::span<reference> roots) {
        for (reference& root : roots)
            if (root && plan_.covers(Model::resolve(root)))
                visit(root);
        drain_slots();
    }

    [[gnu::noinline, gnu::flatten]] void drain_slots() {
        std::array<slot_type*, Lookahead> waiting{};
        for (std::size_t entered = 0, left = 0;;) {
            while (entered - left < Lookahead && !slots_.empty()) {
                waiting[entered++ % Lookahead] = slots_.back();
                slots_.pop_back();
            }
            if (entered != left)
                visit(waiting[left++ % Lookahead]);
            else if (!resume_row())
                return;
        }
    }

    /// A heap without a runtime has classes without homes.
    JVMKIT_INLINE static void reach_home(const java_class* type) {
        if (type != nullptr && type->home != nullptr && !type->home->reached) [[unlikely]]
            type->home->reached = true;
    }

    JVMKIT_INLINE address reach(reference object, address body) {
        return plan_.reach(object, body,
                           [this](const java_class& type, address kept) JVMKIT_INLINE_LAMBDA { scan(type, kept); });
    }

    JVMKIT_INLINE void scan(const java_class& type, address body) {
        if constexpr (unloads_classes)
            reach_home(&type);
        // Backwards, so that the first field is followed first: that is how programs tend to build and to read.
        const std::span<const std::uint32_t> offsets = type.reference_offsets;
        for (std::size_t i = offsets.size(); i-- > 0;)
            push(slot_at<slot_type>(body, offsets[i]));
        if (type.kind != object_kind::instance && type.kind != object_kind::primitive_array)
            scan_special(type, body);
    }

    [[gnu::noinline]] void scan_special(const java_class& type, address body) {
        if (unloads_classes && type.kind == object_kind::mirror)
            reach_home(field_at<const java_class*>(body, layout::mirror_class_offset));
        if (type.kind != object_kind::weak_holder)
            return push_row(slot_row<slot_type>(type, body));
        slot_type* const slot = slot_at<slot_type>(body, referent_offset_);
        const reference referent = widen(*slot);
        if (referent && (is_live(referent) || !weak_.discover(type, body)))
            push(slot);
    }

    void push_row(std::span<slot_type> row) {
        if (row.size() > row_step)
            rows_.push_back(row.subspan(row_step));
        for (std::size_t i = std::min(row.size(), row_step); i-- > 0;)
            push(&row[i]);
    }

    [[gnu::noinline]] bool resume_row() {
        if (rows_.empty())
            return false;
        const std::span<slot_type> row = rows_.back();
        rows_.pop_back();
        push_row(row);
        return true;
    }

    Plan& plan_;
    heap_host& host_;
    std::uint32_t referent_offset_;
    std::vector<slot_type*> slots_;
    std::vector<std::span<slot_type>> rows_;
    weak_references<Model> weak_;
};

} // namespace jvmkit
