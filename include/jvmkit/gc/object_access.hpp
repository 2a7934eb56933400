#pragma once

#include <jvmkit/concepts/collector.hpp>

#include <algorithm>
#include <cstring>

/// How collectors read, copy and walk the bodies of objects: without barriers, and whatever the object model. A `Slot`
/// is the model's `stored_reference`.
namespace jvmkit {

/// Converts between a reference and what a slot holds, in either form of the ops.
template <class Slot>
struct slot_codec {
    JVMKIT_INLINE static auto encode(auto& o, auto object) { return o.to_narrow(object); }
    JVMKIT_INLINE static auto decode(auto& o, auto stored) { return o.to_reference(stored); }
};
template <>
struct slot_codec<reference> {
    JVMKIT_INLINE static auto encode(auto& /*o*/, auto object) { return object; }
    JVMKIT_INLINE static auto decode(auto& /*o*/, auto stored) { return stored; }
};

inline reference widen(narrow_reference stored) {
    return executing_ops::to_reference(stored);
}
inline reference widen(reference stored) {
    return stored;
}
inline narrow_reference narrow(reference object) {
    return executing_ops::to_narrow(object);
}
inline void set_slot(narrow_reference* slot, reference object) {
    *slot = narrow(object);
}
inline void set_slot(reference* slot, reference object) {
    *slot = object;
}

/// An address in the heap, in as few bits as the model's reach allows, for side tables. It keeps the order.
template <class Model>
using word_number = std::conditional_t<Model::reach <= narrow_reach, std::uint32_t, word>;

template <class Model>
word_number<Model> compress(address at) {
    return reinterpret_cast<word>(at) >> narrow_shift;
}
inline address expand(word compressed) {
    return reinterpret_cast<address>(compressed << narrow_shift);
}

template <class Value>
Value& field_at(address body, word offset) {
    return *reinterpret_cast<Value*>(body + offset);
}
template <class Slot = narrow_reference>
Slot* slot_at(address body, word offset) {
    return reinterpret_cast<Slot*>(body + offset);
}
inline std::uint32_t& identity_of(address body) {
    return field_at<std::uint32_t>(body, layout::identity_offset);
}
inline std::uint32_t& status_of(address body) {
    return field_at<std::uint32_t>(body, layout::status_offset);
}

/// The references that lie in a row: an array's elements, or a mirror's statics.
template <class Slot = narrow_reference>
std::span<Slot> slot_row(const java_class& type, address body) {
    if (type.kind == object_kind::reference_array)
        return {slot_at<Slot>(body, layout::elements_offset), field_at<std::uint32_t>(body, layout::length_offset)};
    if (type.kind == object_kind::mirror)
        return {slot_at<Slot>(body, type.instance_size),
                field_at<std::uint32_t>(body, layout::mirror_reference_count_offset)};
    return {};
}

/// The part of `row` that lies in `range`.
template <class Slot>
std::span<Slot> clip(std::span<Slot> row, region range) {
    Slot* const first = std::max(row.data(), slot_at<Slot>(range.begin, 0));
    return {first, std::max(first, std::min(row.data() + row.size(), slot_at<Slot>(range.end, 0)))};
}

/// Calls `visit(slot)` for each of an object's references, the referent included, except that those of its `slot_row`
/// must lie in `range`.
template <class Slot = narrow_reference>
JVMKIT_INLINE void for_each_slot(const java_class& type, address body, const weak_holder_layout& weak, region range,
                                 auto&& visit) {
    for (const std::uint32_t offset : type.reference_offsets)
        visit(slot_at<Slot>(body, offset));
    if (type.kind == object_kind::instance)
        return;
    if (type.kind == object_kind::weak_holder)
        visit(slot_at<Slot>(body, weak.referent));
    for (Slot& slot : clip(slot_row<Slot>(type, body), range))
        visit(&slot);
}

/// Calls `visit(slot)` for each of an object's references, the referent included.
template <class Slot = narrow_reference>
JVMKIT_INLINE void for_each_slot(const java_class& type, address body, const weak_holder_layout& weak, auto&& visit) {
    for_each_slot<Slot>(type, body, weak, {body, reinterpret_cast<address>(INTPTR_MAX)}, visit);
}

/// Calls `visit(slot)` for each of an object's references that lies in `range`.
template <class Slot>
JVMKIT_INLINE void for_each_slot_within(const java_class& type, address body, const weak_holder_layout& weak,
                                        region range, auto&& visit) {
    for_each_slot<Slot>(type, body, weak, range, [&](Slot* slot) JVMKIT_INLINE_LAMBDA {
        if (range.contains(slot))
            visit(slot);
    });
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
    using layout::status::forwarded;
    const word header = std::rotl(field_at<word>(body, 0), 32);
    return header & forwarded ? reinterpret_cast<address>(header - forwarded) : nullptr;
}

/// Copies an object, and leaves its new address in the old header. The low half is the status, since alignment leaves
/// room for the flag there.
JVMKIT_INLINE void evacuate(address from, address to, word size) {
    copy_body(from, to, size);
    static_assert(layout::status::forwarded < layout::alignment);
    field_at<word>(from, 0) = std::rotl(reinterpret_cast<word>(to) + layout::status::forwarded, 32);
}

/// Like `memmove`, but no other thread can see half a reference.
void copy_slots(std::span<const narrow_reference> from, std::span<narrow_reference> to);
void copy_slots(std::span<const reference> from, std::span<reference> to);

/// What fills freed memory. It is no class's id, and leads to no object as a reference.
inline constexpr std::uint32_t poison_word = 0xffffdead;
void poison(region freed);

/// Whether freed memory is to be poisoned, so that a stale reference shows at once.
inline bool wants_poison(const heap_options& options) {
    return options.stress_interval != 0 || options.verify;
}

} // namespace jvmkit
