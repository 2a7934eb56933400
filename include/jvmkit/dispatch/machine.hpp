#pragma once

#include <jvmkit/dispatch/transitions.hpp>
#include <jvmkit/ops/executing_ops.hpp>

namespace jvmkit::interpreter {

/// What the interpreter keeps in registers. Nothing that is not inlined may see its address.
///
/// An instruction's meaning is a function in `instructions`, named after its opcode, that takes a machine and leaves it
/// at whatever is to run next.
struct registers {
    const instruction* pc;
    slot* slots;
    java_thread& thread;

    JVMKIT_INLINE frame& top() const { return frame_of(slots); }
    JVMKIT_INLINE void next() { ++pc; }
    JVMKIT_INLINE void go(position to) {
        pc = to.pc;
        slots = to.slots;
    }

    /// Needed before anything that may throw, call or stop.
    JVMKIT_INLINE void save_pc() const { top().pc = pc; }
    /// Carries on wherever a function of `transitions.hpp` or `quickening.hpp` says.
    JVMKIT_INLINE void divert(auto transition, auto... arguments) {
        save_pc();
        go(transition(thread, arguments...));
    }
    JVMKIT_INLINE void next_unless_failed() {
        if (thread.failed()) [[unlikely]]
            go(unwind(thread));
        else
            next();
    }

    /// Writes the destination, and steps on.
    JVMKIT_INLINE void yield(auto value) {
        slots[pc->a] = slot::of(value);
        next();
    }
};

template <class Heap, bool Profiles>
struct machine : registers {
    static constexpr bool profiles = Profiles;
    static constexpr unsigned reference_shift = Heap::stored_reference_shift;

    Heap& heap;

    JVMKIT_INLINE static machine at(java_thread& thread, position start) {
        return {{start.pc, start.slots, thread}, static_cast<Heap&>(*thread.vm->heap)};
    }

    JVMKIT_INLINE address body(reference object) const {
        executing_ops o{thread};
        return heap.body(o, object);
    }
    JVMKIT_INLINE metadata_id class_of(reference object) const {
        executing_ops o{thread};
        return heap.class_of(o, object);
    }
    JVMKIT_INLINE reference load_reference(reference holder, word offset) const {
        executing_ops o{thread};
        return heap.load(o, holder, offset);
    }
    JVMKIT_INLINE void store_reference(reference holder, word offset, reference value) const {
        executing_ops o{thread};
        heap.store(o, holder, offset, value);
    }
};

// The current instruction's operands.
template <class Value>
JVMKIT_INLINE Value a(const registers& m) {
    return m.slots[m.pc->a].as<Value>();
}
template <class Value>
JVMKIT_INLINE Value b(const registers& m) {
    return m.slots[m.pc->b].as<Value>();
}
template <class Value>
JVMKIT_INLINE Value c(const registers& m) {
    return m.slots[m.pc->c].as<Value>();
}

/// Whether the instruction can go on. If not, it has thrown `NullPointerException`.
JVMKIT_INLINE bool check_not_null(registers& m, reference object) {
    if (object) [[likely]]
        return true;
    m.divert(raise_null_pointer);
    return false;
}

} // namespace jvmkit::interpreter
