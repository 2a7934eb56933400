#pragma once

#include <jvmkit/dispatch/instructions/control.hpp>
#include <jvmkit/runtime/selection.hpp>

// Calls. One between interpreted methods pushes a frame and carries on in the same dispatch loop.

namespace jvmkit::interpreter::instructions {

template <class Value>
JVMKIT_STEP Value argument(const registers& m, std::size_t index) {
    return operand<Value>(m, m.pc->site->arguments().data()[index], index == 0 && m.link == part_link::into_call);
}

JVMKIT_STEP reference receiver(const registers& m) {
    return argument<reference>(m, 0);
}

JVMKIT_STEP method& resolved_target(const registers& m) {
    return *from_id<method>(m.pc->site->target.load(std::memory_order_relaxed));
}

JVMKIT_STEP std::uint32_t shortcut(const registers& m) {
    return m.pc->site->shortcuts[0].load(std::memory_order_relaxed);
}

/// Pushes a frame for `code` and goes to its start. False if the stack is full.
template <bool WithAppendix = false>
JVMKIT_STEP bool enter(auto& m, register_code& code) {
    const call_site& site = *m.pc->site;
    frame& callee = *reinterpret_cast<frame*>(m.slots + m.pc->caller_slot_count());
    if (!open_frame(m.thread, callee, &m.top(), code)) [[unlikely]]
        return false;
    m.top().pc = m.pc;
    pass_arguments(site, m.slots, callee.slots());
    if constexpr (WithAppendix)
        pass_appendix(site, callee.slots());
    m.go({code.start(), callee.slots()});
    if (must_pause(m, code, compiler::call_cost)) [[unlikely]]
        m.divert(method_entered);
    return true;
}

/// Only a compiler gives code to a method that the VM replaces.
template <class Machine>
JVMKIT_STEP bool runs_elsewhere(const method& target) {
    return Machine::profiles && (target.compiled.load(std::memory_order_relaxed) ||
                                 target.native.load(std::memory_order_relaxed) != nullptr);
}

template <bool WithAppendix = false, class Machine>
JVMKIT_STEP void invoke(Machine& m, method& target) {
    register_code* code = target.code.load(std::memory_order_acquire);
    if (code == nullptr || runs_elsewhere<Machine>(target) || !enter<WithAppendix>(m, *code)) [[unlikely]]
        m.divert(call_from_site, &target);
}

template <class Machine>
JVMKIT_STEP void enter_static(Machine& m) {
    const bool compiled = Machine::profiles && resolved_target(m).compiled.load(std::memory_order_relaxed);
    if (compiled || !enter(m, *from_id<register_code>(shortcut(m)))) [[unlikely]]
        m.divert(call_from_site, &resolved_target(m));
}

JVMKIT_STEP void enter_direct(auto& m) {
    if (check_not_null(m, receiver(m)))
        enter_static(m);
}

/// The place of a class among a site's `receivers`, or their number.
JVMKIT_STEP std::size_t row_of(call_site& site, metadata_id type) {
    if (site.receivers[0].load(std::memory_order_relaxed) == type) [[likely]]
        return 0;
    const metadata_id second = site.receivers[1].load(std::memory_order_relaxed);
    if (second == type) [[likely]]
        return 1;
    return second == 0 ? admit_receiver(site, type) : site.receivers.size();
}

/// Calls the method whose id is `select(receiver's class)`. Selecting is a chain of loads that the whole callee would
/// wait for, so the site caches the outcome behind a branch, which the processor predicts.
template <class Machine>
JVMKIT_STEP void invoke_selected(Machine& m, auto select) {
    if (!check_not_null(m, receiver(m)))
        return;
    call_site& site = *m.pc->site;
    const metadata_id type = m.class_of(receiver(m));
    const std::size_t row = row_of(site, type);
    if constexpr (Machine::profiles)
        count_saturating(site.receiver_counts[row]);

    const bool cached = row < site.shortcuts.size();
    auto* code = from_id<register_code>(cached ? site.shortcuts[row].load(std::memory_order_acquire) : 0);
    if (code == nullptr) {
        method& target = *from_id<method>(select(type));
        code = target.code.load(std::memory_order_acquire);
        if (code == nullptr) [[unlikely]]
            return m.divert(call_from_site, &target);
        if (cached) [[unlikely]]
            site.shortcuts[row].store(id_of(code), std::memory_order_release);
    }
    if (runs_elsewhere<Machine>(*code->owner) || !enter(m, *code)) [[unlikely]]
        m.divert(call_from_site, code->owner);
}

JVMKIT_STEP void call_static(auto& m) {
    invoke(m, resolved_target(m));
}

JVMKIT_STEP void call_with_appendix(auto& m) {
    invoke<true>(m, resolved_target(m));
}

JVMKIT_STEP void call_direct(auto& m) {
    if (check_not_null(m, receiver(m)))
        invoke(m, resolved_target(m));
}

JVMKIT_STEP void call_virtual(auto& m) {
    invoke_selected(m, [&](metadata_id type) JVMKIT_INLINE_LAMBDA {
        executing_ops o{m.thread};
        return select_virtual(o, type, resolved_target(m).vtable_index);
    });
}

JVMKIT_STEP void call_interface(auto& m) {
    invoke_selected(m, [&](metadata_id type) JVMKIT_INLINE_LAMBDA {
        executing_ops o{m.thread};
        const method& resolved = resolved_target(m);
        return select_interface(o, type, id_of(&resolved), resolved.selector);
    });
}

// Method handles. Their library resolves a member name before it lets a call reach it. The member name is
// passed on with the other arguments, to a target that does not look at it.

JVMKIT_STEP method& method_named_by(auto& m, reference member_name) {
    return **reinterpret_cast<method**>(m.body(member_name) + m.thread.vm->library.handle_layout.target);
}

JVMKIT_STEP method& method_named_last(auto& m) {
    const slot member_name = m.slots[m.pc->site->arguments().back()];
    return method_named_by(m, member_name.as<reference>());
}

JVMKIT_STEP void call_handle(auto& m) {
    const method_handle_layout& offsets = m.thread.vm->library.handle_layout;
    if (check_not_null(m, receiver(m)))
        invoke(m, method_named_by(m, m.load_reference(m.load_reference(receiver(m), offsets.form), offsets.entry)));
}

JVMKIT_STEP void call_member_direct(auto& m) {
    method& target = method_named_last(m);
    if (target.flags.is_static() || check_not_null(m, receiver(m)))
        invoke(m, target);
}

JVMKIT_STEP void call_member_virtual(auto& m) {
    if (check_not_null(m, receiver(m)))
        invoke(m, select_method(*m.thread.vm, *from_id<java_class>(m.class_of(receiver(m))), method_named_last(m)));
}

} // namespace jvmkit::interpreter::instructions
