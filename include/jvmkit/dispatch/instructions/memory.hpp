#pragma once

#include <jvmkit/dispatch/machine.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/subtyping.hpp>

// Fields, statics and array elements.

namespace jvmkit::interpreter::instructions {

template <class Stored>
JVMKIT_STEP void load_from(auto& m, reference holder, word offset) {
    if constexpr (std::is_same_v<Stored, reference>)
        m.yield(m.load_reference(holder, offset));
    else
        m.yield(__atomic_load_n(reinterpret_cast<Stored*>(m.body(holder) + offset), __ATOMIC_RELAXED));
}

template <class Stored>
JVMKIT_STEP void store_into(auto& m, reference holder, word offset) {
    if constexpr (std::is_same_v<Stored, reference>)
        m.store_reference(holder, offset, a<reference>(m));
    else if constexpr (std::is_same_v<Stored, bool>)
        executing_ops::store<std::uint8_t>(m.body(holder) + offset, a<std::uint8_t>(m) & 1);
    else
        executing_ops::store<Stored>(m.body(holder) + offset, a<Stored>(m));
    m.next();
}

JVMKIT_STEP reference mirror_of_static(const registers& m) {
    return *from_id<reference>(m.pc->access.mirror);
}

#define JVMKIT_FIELD_ACCESS(verb, suffix, access_as)                                                                   \
    JVMKIT_STEP void verb##_field_##suffix(auto& m) {                                                                  \
        if (check_not_null(m, b<reference>(m)))                                                                        \
            access_as(m, b<reference>(m), m.pc->access.offset);                                                        \
    }                                                                                                                  \
    JVMKIT_STEP void verb##_static_##suffix(auto& m) {                                                                 \
        access_as(m, mirror_of_static(m), m.pc->access.offset);                                                        \
    }
JVMKIT_FIELD_ACCESS(get, byte, load_from<std::int8_t>)
JVMKIT_FIELD_ACCESS(get, char, load_from<std::uint16_t>)
JVMKIT_FIELD_ACCESS(get, short, load_from<std::int16_t>)
JVMKIT_FIELD_ACCESS(get, 32, load_from<std::uint32_t>)
JVMKIT_FIELD_ACCESS(get, 64, load_from<word>)
JVMKIT_FIELD_ACCESS(get, reference, load_from<reference>)
JVMKIT_FIELD_ACCESS(put, boolean, store_into<bool>)
JVMKIT_FIELD_ACCESS(put, 8, store_into<std::uint8_t>)
JVMKIT_FIELD_ACCESS(put, 16, store_into<std::uint16_t>)
JVMKIT_FIELD_ACCESS(put, 32, store_into<std::uint32_t>)
JVMKIT_FIELD_ACCESS(put, 64, store_into<word>)
JVMKIT_FIELD_ACCESS(put, reference, store_into<reference>)
#undef JVMKIT_FIELD_ACCESS

JVMKIT_STEP const field& resolved_field(const registers& m) {
    return *resolved_entry<field>(*m.top().code->owner->holder, m.pc->c);
}

JVMKIT_STEP void get_static_volatile(registers& m) {
    m.yield(read_field(m.thread, {}, resolved_field(m)));
}

JVMKIT_STEP void get_field_volatile(registers& m) {
    if (check_not_null(m, b<reference>(m)))
        m.yield(read_field(m.thread, b<reference>(m), resolved_field(m)));
}

JVMKIT_STEP void put_static_volatile(registers& m) {
    write_field(m.thread, {}, resolved_field(m), a<slot>(m));
    m.next();
}

JVMKIT_STEP void put_field_volatile(registers& m) {
    if (!check_not_null(m, b<reference>(m)))
        return;
    write_field(m.thread, b<reference>(m), resolved_field(m), a<slot>(m));
    m.next();
}

// Arrays.

JVMKIT_STEP std::uint32_t length_of(auto& m, reference array) {
    return *reinterpret_cast<const std::uint32_t*>(m.body(array) + layout::length_offset);
}

JVMKIT_STEP void array_length(auto& m) {
    if (check_not_null(m, b<reference>(m)))
        m.yield(length_of(m, b<reference>(m)));
}

/// Calls `access(array, offset)` if the instruction's element exists, and throws if not.
template <class Stored, class Machine>
JVMKIT_STEP void with_element(Machine& m, auto access) {
    constexpr word size = std::is_same_v<Stored, reference> ? 1U << Machine::reference_shift : sizeof(Stored);
    const auto array = b<reference>(m);
    const auto index = c<std::uint32_t>(m);
    if (array && index < length_of(m, array)) [[likely]]
        access(array, layout::elements_offset + index * size);
    else
        m.divert(raise_bad_element, array, static_cast<std::int32_t>(index));
}

template <class Stored>
JVMKIT_STEP void load_element(auto& m) {
    with_element<Stored>(m, [&](reference array, word at) JVMKIT_INLINE_LAMBDA { load_from<Stored>(m, array, at); });
}

template <class Stored>
JVMKIT_STEP void store_element(auto& m) {
    with_element<Stored>(m, [&](reference array, word at) JVMKIT_INLINE_LAMBDA { store_into<Stored>(m, array, at); });
}

// clang-format off
JVMKIT_STEP void load_byte_element(auto& m) { load_element<std::int8_t>(m); }
JVMKIT_STEP void load_char_element(auto& m) { load_element<std::uint16_t>(m); }
JVMKIT_STEP void load_short_element(auto& m) { load_element<std::int16_t>(m); }
JVMKIT_STEP void load_int_element(auto& m) { load_element<std::uint32_t>(m); }
JVMKIT_STEP void load_long_element(auto& m) { load_element<word>(m); }
JVMKIT_STEP void load_float_element(auto& m) { load_element<std::uint32_t>(m); }
JVMKIT_STEP void load_double_element(auto& m) { load_element<word>(m); }
JVMKIT_STEP void load_reference_element(auto& m) { load_element<reference>(m); }
JVMKIT_STEP void store_char_element(auto& m) { store_element<std::uint16_t>(m); }
JVMKIT_STEP void store_short_element(auto& m) { store_element<std::uint16_t>(m); }
JVMKIT_STEP void store_int_element(auto& m) { store_element<std::uint32_t>(m); }
JVMKIT_STEP void store_long_element(auto& m) { store_element<word>(m); }
JVMKIT_STEP void store_float_element(auto& m) { store_element<std::uint32_t>(m); }
JVMKIT_STEP void store_double_element(auto& m) { store_element<word>(m); }
// clang-format on

JVMKIT_STEP void store_byte_element(auto& m) {
    with_element<std::uint8_t>(m, [&](reference array, word at) JVMKIT_INLINE_LAMBDA {
        if (from_id<java_class>(m.class_of(array))->element_type == value_type::boolean)
            store_into<bool>(m, array, at);
        else
            store_into<std::uint8_t>(m, array, at);
    });
}

JVMKIT_STEP void store_reference_element(auto& m) {
    with_element<reference>(m, [&](reference array, word at) JVMKIT_INLINE_LAMBDA {
        executing_ops o{m.thread};
        const auto value = a<reference>(m);
        if (!value || is_subtype(o, m.class_of(value), id_of(from_id<java_class>(m.class_of(array))->component)))
            [[likely]]
            return store_into<reference>(m, array, at);
        m.publish();
        throw_array_store(m.thread, *from_id<java_class>(m.class_of(value)));
        m.go(unwind(m.thread));
    });
}

} // namespace jvmkit::interpreter::instructions
