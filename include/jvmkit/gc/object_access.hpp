#pragma once

#include <jvmkit/concepts/collector.hpp>

#include <algorithm>
#include <cstring>

/// How collectors read, copy and walk the bodies of objects: without barriers, and whatever the object model.
namespace jvmkit {

inline reference widen(narrow_reference stored) {
    return executing_ops::to_reference(stored);
}
inline narrow_reference narrow(reference object) {
    return executing_ops::to_narrow(object);
}

/// An address in the heap in 32 bits, for side tables. It keeps the order.
inline std::uint32_t compress(address at) {
    return reinterpret_cast<word>(at) >> narrow_shift;
}
inline address expand(std::uint32_t compressed) {
    return reinterpret_cast<address>(word{compressed} << narrow_shift);
}

template <class Value>
Value& field_at(address body, word offset) {
    return *reinterpret_cast<Value*>(body + offset);
}
inline narrow_reference* slot_at(address body, word offset) {
    return &field_at<narrow_reference>(body, offset);
}
inline std::uint32_t& identity_of(address body) {
    return field_at<std::uint32_t>(body, layout::identity_offset);
}
inline std::uint32_t& status_of(address body) {
    return field_at<std::uint32_t>(body, layout::status_offset);
}

/// The references that lie in a row: an array's elements, or a mirror's statics.
inline std::span<narrow_reference> slot_row(const java_class& type, address body) {
    if (type.kind == object_kind::reference_array)
        return {slot_at(body, layout::elements_offset), field_at<std::uint32_t>(body, layout::length_offset)};
    if (type.kind == object_kind::mirror)
        return {slot_at(body, type.instance_size),
                field_at<std::uint32_t>(body, layout::mirror_reference_count_offset)};
    return {};
}

/// The part of `row` that lies in `range`.
inline std::span<narrow_reference> clip(std::span<narrow_reference> row, region range) {
    narrow_reference* const first = std::max(row.data(), slot_at(range.begin, 0));
    return {first, std::max(first, std::min(row.data() + row.size(), slot_at(range.end, 0)))};
}

/// Calls `visit(slot)` for each of an object's references, the referent included, except that those of its `slot_row`
/// must lie in `range`.
JVMKIT_INLINE void for_each_slot(const java_class& type, address body, const weak_holder_layout& weak, region range,
                                 auto&& visit) {
    for (const std::uint32_t offset : type.reference_offsets)
        visit(slot_at(body, offset));
    if (type.kind == object_kind::instance)
        return;
    if (type.kind == object_kind::weak_holder)
        visit(slot_at(body, weak.referent));
    for (narrow_reference& slot : clip(slot_row(type, body), range))
        visit(&slot);
}

/// Calls `visit(slot)` for each of an object's references, the referent included.
JVMKIT_INLINE void for_each_slot(const java_class& type, address body, const weak_holder_layout& weak, auto&& visit) {
    for_each_slot(type, body, weak, {body, reinterpret_cast<address>(narrow_reach)}, visit);
}

/// Copies a body to a place that is lower or does not overlap.
JVMKIT_INLINE void copy_body(address from, address to, word size) {
    if (size > 128) {
        std::memmove(to, from, size);
        return;
    }
    // Most objects take a few words: too few for a call or a vector loop, which atomic accesses rule out.
    for (word offset = 0; offset < size; offset += sizeof(word))
        executing_ops::store<word>(to + offset, executing_ops::load<word>(from + offset));
}

/// Where a copying collection has put the object that was at `body`; null if nowhere yet.
inline address forwardee_of(address body) {
    return status_of(body) & layout::status::forwarded ? expand(identity_of(body)) : nullptr;
}

/// Copies an object, and leaves its new address in the old header.
JVMKIT_INLINE void evacuate(address from, address to, word size) {
    copy_body(from, to, size);
    identity_of(from) = compress(to);
    status_of(from) = layout::status::forwarded;
}

/// Like `memmove`, but no other thread can see half a reference.
void copy_slots(std::span<const narrow_reference> from, std::span<narrow_reference> to);

/// What fills freed memory. It is no class's id, and leads to no object as a reference.
inline constexpr std::uint32_t poison_word = 0xffffdead;
void poison(region freed);

/// Whether freed memory is to be poisoned, so that a stale reference shows at once.
inline bool wants_poison(const heap_options& options) {
    return options.stress_interval != 0 || options.verify;
}

} // namespace jvmkit
