#pragma once

#include <jvmkit/dispatch/instructions/control.hpp>
#include <jvmkit/runtime/selection.hpp>

// Calls. One between interpreted methods pushes a frame and carries on in the same dispatch loop.

namespace jvmkit::interpreter::instructions {

/// How the callee's arguments differ from the site's.
enum class passing : std::uint8_t { all, all_and_appendix, all_but_last };

template <passing Which>
JVMKIT_INLINE void pass_arguments(const registers& m, slot* to) {
    const call_site& site = *m.pc->site;
    const std::span<const slot_index> arguments = site.arguments();
    for (const slot_index argument : arguments.first(arguments.size() - (Which == passing::all_but_last)))
        *to++ = m.slots[argument];
    if constexpr (Which == passing::all_and_appendix)
        *to = slot::of(*from_id<reference>(site.appendix.load(std::memory_order_relaxed)));
}

template <passing Which = passing::all, class Machine>
JVMKIT_INLINE void invoke(Machine& m, method& target) {
    m.save_pc();
    register_code* code = target.code.load(std::memory_order_acquire);
    const bool interpreted = code != nullptr && target.native.load(std::memory_order_relaxed) == nullptr &&
                             !(Machine::profiles && target.compiled.load(std::memory_order_relaxed));
    frame* callee = interpreted ? push_frame(m.thread, &m.top(), *code) : nullptr;
    if (callee == nullptr) [[unlikely]] {
        pass_arguments<Which>(m, m.thread.arguments.data());
        return m.go(call_slowly(m.thread, target, m.thread.arguments.data()));
    }
    pass_arguments<Which>(m, callee->slots());
    m.go({code->instructions.data(), callee->slots()});
    if (must_pause(m, *code, compiler::call_cost)) [[unlikely]]
        m.divert(method_entered);
}

JVMKIT_INLINE method& resolved_target(const registers& m) {
    return *from_id<method>(m.pc->site->target.load(std::memory_order_relaxed));
}

JVMKIT_INLINE reference receiver(const registers& m) {
    return m.slots[m.pc->site->arguments().front()].as<reference>();
}

template <class Machine>
JVMKIT_INLINE metadata_id observed_receiver_class(Machine& m) {
    const metadata_id type = m.class_of(receiver(m));
    if constexpr (Machine::profiles)
        count_receiver(*m.pc->site, type);
    return type;
}

JVMKIT_INLINE void call_static(auto& m) {
    invoke(m, resolved_target(m));
}

JVMKIT_INLINE void call_with_appendix(auto& m) {
    invoke<passing::all_and_appendix>(m, resolved_target(m));
}

JVMKIT_INLINE void call_direct(auto& m) {
    if (check_not_null(m, receiver(m)))
        invoke(m, resolved_target(m));
}

JVMKIT_INLINE void call_virtual(auto& m) {
    executing_ops o{m.thread};
    if (check_not_null(m, receiver(m)))
        invoke(m, *from_id<method>(select_virtual(o, observed_receiver_class(m), resolved_target(m).vtable_index)));
}

JVMKIT_INLINE void call_interface(auto& m) {
    executing_ops o{m.thread};
    const method& resolved = resolved_target(m);
    if (check_not_null(m, receiver(m)))
        invoke(m,
               *from_id<method>(select_interface(o, observed_receiver_class(m), id_of(&resolved), resolved.selector)));
}

// Method handles. Their library resolves a member name before it lets a call reach it.

JVMKIT_INLINE method& method_named_by(auto& m, reference member_name) {
    return **reinterpret_cast<method**>(m.body(member_name) + m.thread.vm->library.handle_layout.target);
}

JVMKIT_INLINE method& method_named_last(auto& m) {
    const slot member_name = m.slots[m.pc->site->arguments().back()];
    return method_named_by(m, member_name.as<reference>());
}

JVMKIT_INLINE void call_handle(auto& m) {
    const method_handle_layout& offsets = m.thread.vm->library.handle_layout;
    if (check_not_null(m, receiver(m)))
        invoke(m, method_named_by(m, m.load_reference(m.load_reference(receiver(m), offsets.form), offsets.entry)));
}

JVMKIT_INLINE void call_member_direct(auto& m) {
    method& target = method_named_last(m);
    if (target.flags.is_static() || check_not_null(m, receiver(m)))
        invoke<passing::all_but_last>(m, target);
}

JVMKIT_INLINE void call_member_virtual(auto& m) {
    if (check_not_null(m, receiver(m)))
        invoke<passing::all_but_last>(
            m, select_method(*m.thread.vm, *from_id<java_class>(m.class_of(receiver(m))), method_named_last(m)));
}

} // namespace jvmkit::interpreter::instructions
