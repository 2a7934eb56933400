#pragma once

#include <jvmkit/runtime/objects.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

// Unsafe's accesses to memory. After the receiver, each takes a place as two arguments: an object and an offset into
// its body, or null and an address. None reaches a safepoint.

namespace jvmkit::openjdk::raw {

inline address locate(java_thread& thread, const slot* place) {
    const auto base = place[0].as<reference>();
    return base ? thread.vm->heap->body(base) + place[1].bits : place[1].as<address>();
}

template <class Value>
std::atomic_ref<Value> atomic_at(java_thread& thread, const slot* place) {
    return std::atomic_ref<Value>(*reinterpret_cast<Value*>(locate(thread, place)));
}

inline reference load_reference(java_thread& thread, const slot* place) {
    const auto holder = place[0].as<reference>();
    const word offset = place[1].bits;
    if (offset == thread.vm->weak_layout.referent && class_of(thread, holder).kind == object_kind::weak_holder)
        return thread.vm->heap->load_weak(thread, holder, offset);
    return thread.vm->heap->load(thread, holder, offset);
}

/// A plain access need not be aligned.
template <class Value, bool Volatile>
Value load(java_thread& thread, const slot* place) {
    Value value;
    if constexpr (std::is_same_v<Value, bool>) {
        value = load<std::uint8_t, Volatile>(thread, place) != 0;
    } else if constexpr (std::is_same_v<Value, reference>) {
        value = load_reference(thread, place);
        if constexpr (Volatile)
            std::atomic_thread_fence(std::memory_order_acquire);
    } else if constexpr (Volatile) {
        value = atomic_at<Value>(thread, place).load();
    } else {
        std::memcpy(&value, locate(thread, place), sizeof value);
    }
    return value;
}

template <class Value, bool Volatile = false>
slot get(java_thread& thread, method&, const slot* arguments) {
    return slot::of(load<Value, Volatile>(thread, arguments + 1));
}

template <class Value, bool Volatile = false>
slot put(java_thread& thread, method&, const slot* arguments) {
    const auto value = arguments[3].as<Value>();
    if constexpr (std::is_same_v<Value, reference> && Volatile)
        thread.vm->heap->exchange(thread, arguments[1].as<reference>(), arguments[2].bits, value);
    else if constexpr (std::is_same_v<Value, reference>)
        thread.vm->heap->store(thread, arguments[1].as<reference>(), arguments[2].bits, value);
    else if constexpr (Volatile)
        atomic_at<Value>(thread, arguments + 1).store(value);
    else
        std::memcpy(locate(thread, arguments + 1), &value, sizeof value);
    return {};
}

template <class Value>
slot compare_and_exchange(java_thread& thread, method&, const slot* arguments) {
    auto found = arguments[3].as<Value>();
    const auto desired = arguments[4].as<Value>();
    if constexpr (std::is_same_v<Value, reference>)
        found =
            thread.vm->heap->compare_exchange(thread, arguments[1].as<reference>(), arguments[2].bits, found, desired);
    else
        atomic_at<Value>(thread, arguments + 1).compare_exchange_strong(found, desired);
    return slot::of(found);
}

template <class Value>
slot compare_and_set(java_thread& thread, method& called, const slot* arguments) {
    return slot::of(compare_and_exchange<Value>(thread, called, arguments).template as<Value>() ==
                    arguments[3].as<Value>());
}

template <std::memory_order Order>
slot fence(java_thread&, method&, const slot*) {
    std::atomic_thread_fence(Order);
    return {};
}

// Blocks. The JDK has checked their sizes, and that objects among them are primitive arrays.

inline slot allocate(java_thread&, method&, const slot* arguments) {
    return slot::of(std::malloc(arguments[1].bits));
}

inline slot reallocate(java_thread&, method&, const slot* arguments) {
    return slot::of(std::realloc(arguments[1].as<void*>(), arguments[2].bits));
}

inline slot release(java_thread&, method&, const slot* arguments) {
    std::free(arguments[1].as<void*>());
    return {};
}

inline slot fill(java_thread& thread, method&, const slot* arguments) {
    std::memset(locate(thread, arguments + 1), arguments[4].as<std::uint8_t>(), arguments[3].bits);
    return {};
}

inline slot copy(java_thread& thread, method&, const slot* arguments) {
    std::memmove(locate(thread, arguments + 3), locate(thread, arguments + 1), arguments[5].bits);
    return {};
}

template <std::size_t ElementSize>
void reverse_elements(address block, word size) {
    for (address element = block; element != block + size; element += ElementSize)
        std::reverse(element, element + ElementSize);
}

inline slot copy_swapped(java_thread& thread, method& called, const slot* arguments) {
    copy(thread, called, arguments);
    const word element_size = arguments[6].bits;
    const auto reverse = element_size == 2   ? reverse_elements<2>
                         : element_size == 4 ? reverse_elements<4>
                                             : reverse_elements<8>;
    reverse(locate(thread, arguments + 3), arguments[5].bits);
    return {};
}

} // namespace jvmkit::openjdk::raw
