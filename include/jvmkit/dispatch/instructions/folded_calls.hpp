#pragma once

#include <jvmkit/dispatch/folding.hpp>
#include <jvmkit/dispatch/instructions/calls.hpp>
#include <jvmkit/dispatch/instructions/memory.hpp>

#include <cmath>

// Calls that do their target's work in the caller's frame. Wherever the target would throw, it is called after all, so
// that it is in the stack trace.

namespace jvmkit::interpreter::instructions {

JVMKIT_STEP void examine_static(registers& m) {
    m.divert(examine_call);
}
JVMKIT_STEP void examine_direct(registers& m) {
    if (check_not_null(m, receiver(m)))
        m.divert(examine_call);
}

JVMKIT_STEP void call_unfolded(registers& m) {
    m.divert(call_from_site, &resolved_target(m));
}

template <class Stored>
JVMKIT_STEP void fold_getter(auto& m) {
    if (check_not_null(m, receiver(m)))
        load_from<Stored>(m, receiver(m), shortcut(m));
}
JVMKIT_STEP void fold_getter_32(auto& m) {
    fold_getter<std::uint32_t>(m);
}
JVMKIT_STEP void fold_getter_64(auto& m) {
    fold_getter<word>(m);
}
JVMKIT_STEP void fold_getter_reference(auto& m) {
    fold_getter<reference>(m);
}

JVMKIT_STEP void fold_empty_static(registers& m) {
    m.next();
}
JVMKIT_STEP void fold_empty_direct(registers& m) {
    if (check_not_null(m, receiver(m)))
        m.next();
}
JVMKIT_STEP void fold_empty_constructor(auto& m) {
    if (!check_not_null(m, receiver(m)))
        return;
    if (from_id<java_class>(m.class_of(receiver(m)))->has_finalizer) [[unlikely]]
        return call_unfolded(m);
    m.next();
}

JVMKIT_STEP void fold_get_class(auto& m) {
    if (check_not_null(m, receiver(m)))
        m.yield(*from_id<java_class>(m.class_of(receiver(m)))->mirror);
}
JVMKIT_STEP void fold_current_thread(registers& m) {
    m.yield(m.thread.object);
}
JVMKIT_STEP void fold_bit_cast(registers& m) {
    m.yield(argument<word>(m, 0));
}
JVMKIT_STEP void fold_square_root(registers& m) {
    m.yield(std::sqrt(argument<double>(m, 0)));
}

/// Calls `access(address)` for the character that the first two arguments name: a byte array and an index.
JVMKIT_STEP void with_utf16_char(auto& m, auto access) {
    const auto bytes = argument<reference>(m, 0);
    const auto index = argument<std::uint32_t>(m, 1);
    if (bytes && index < length_of(m, bytes) / sizeof(char16_t)) [[likely]]
        access(m.body(bytes) + layout::elements_offset + index * sizeof(char16_t));
    else
        call_unfolded(m);
}
JVMKIT_STEP void fold_get_utf16_char(auto& m) {
    with_utf16_char(m, [&](address at) JVMKIT_INLINE_LAMBDA { m.yield(executing_ops::load<std::uint16_t>(at)); });
}
JVMKIT_STEP void fold_put_utf16_char(auto& m) {
    with_utf16_char(m, [&](address at) JVMKIT_INLINE_LAMBDA {
        executing_ops::store<std::uint16_t>(at, argument<std::uint16_t>(m, 2));
        m.next();
    });
}

JVMKIT_STEP void fold_routine(auto& m) {
    const call_site& site = *m.pc->site;
    slot* const passed = m.thread.arguments.data();
    for (std::size_t i = 0; i < site.argument_count; ++i) {
        passed[i] = argument<slot>(m, i);
        if (site.argument_types()[i] != value_type::reference)
            continue;
        if (!passed[i].as<reference>()) [[unlikely]]
            return call_unfolded(m);
        passed[i] = slot::of(m.body(passed[i].as<reference>()));
    }
    const std::optional<slot> outcome = call_routine(resolved_target(m), passed);
    if (!outcome) [[unlikely]]
        call_unfolded(m);
    else if (site.result == value_type::void_)
        m.next();
    else
        m.yield(*outcome);
}

} // namespace jvmkit::interpreter::instructions
