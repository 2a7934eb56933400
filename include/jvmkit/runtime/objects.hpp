#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <span>

// Making and using objects from cold code.

namespace jvmkit {

/// As on HotSpot, whose limit programs know.
inline constexpr std::int32_t longest_array = 0x7FFFFFFF - 2;

/// Needs an initialized, concrete class; runs no constructor.
reference new_instance(java_thread& thread, java_class& type);
/// Throws `NegativeArraySizeException` too.
reference new_array(java_thread& thread, java_class& array_class, std::int32_t length);
reference new_array(java_thread& thread, value_type primitive, std::int32_t length);
reference new_multi_array(java_thread& thread, java_class& array_class, std::span<const std::int32_t> lengths);
/// `Object.clone`, with its exception.
reference clone_object(java_thread& thread, reference original);
/// `System.arraycopy`, with its exceptions. Reaches a safepoint only to throw.
void copy_array(java_thread& thread, reference from, std::int32_t from_index, reference to, std::int32_t to_index,
                std::int32_t count);

// None of the rest reaches a safepoint, or checks for null or bounds.

std::int32_t identity_hash(java_thread& thread, reference object);
/// False for null.
bool is_instance(java_thread& thread, reference object, const java_class& type);

inline java_class& class_of(java_thread& thread, reference object) {
    return thread.vm->heap->class_of(object);
}

/// An object's status word, until the next safepoint.
inline std::atomic_ref<std::uint32_t> status_of(java_thread& thread, reference object) {
    return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(thread.vm->heap->body(object) + layout::status_offset));
}

/// A primitive or reference at a byte offset.
template <class Value>
Value read(java_thread& thread, reference holder, word offset) {
    if constexpr (std::is_same_v<Value, reference>)
        return thread.vm->heap->load(thread, holder, offset);
    else
        return *reinterpret_cast<const Value*>(thread.vm->heap->body(holder) + offset);
}

template <class Value>
void write(java_thread& thread, reference holder, word offset, Value value) {
    if constexpr (std::is_same_v<Value, reference>)
        thread.vm->heap->store(thread, holder, offset, value);
    else
        *reinterpret_cast<Value*>(thread.vm->heap->body(holder) + offset) = value;
}

/// A field of any type, as `volatile` demands. `holder` is ignored for a static.
slot read_field(java_thread& thread, reference holder, const field& which);
void write_field(java_thread& thread, reference holder, const field& which, slot value);

inline std::int32_t array_length(java_thread& thread, reference array) {
    return read<std::int32_t>(thread, array, layout::length_offset);
}

/// A primitive array's elements, until the next safepoint.
template <class Element>
std::span<Element> elements(java_thread& thread, reference array) {
    return {reinterpret_cast<Element*>(thread.vm->heap->body(array) + layout::elements_offset),
            static_cast<std::size_t>(array_length(thread, array))};
}

/// Where a reference array keeps an element.
inline word element_offset(java_thread& thread, std::int32_t index) {
    return layout::elements_offset + (static_cast<word>(index) << thread.vm->heap->reference_shift());
}

inline reference read_element(java_thread& thread, reference array, std::int32_t index) {
    return read<reference>(thread, array, element_offset(thread, index));
}

/// Makes no store check.
inline void write_element(java_thread& thread, reference array, std::int32_t index, reference value) {
    write(thread, array, element_offset(thread, index), value);
}

} // namespace jvmkit
