#pragma once

#include <jvmkit/dispatch/transitions.hpp>
#include <jvmkit/ops/executing_ops.hpp>

/// For instructions and their helpers. Unoptimized, a loop with all of them inlined would have an enormous frame.
#ifdef __OPTIMIZE__
#define JVMKIT_STEP JVMKIT_INLINE
#else
#define JVMKIT_STEP inline
#endif

namespace jvmkit::interpreter {

JVMKIT_INLINE void publish(java_thread& thread, frame& top, const instruction* pc) {
    top.pc = pc;
    make_newest(thread, top);
}

/// Out of line, since every handler has several ways to get here.
[[gnu::noinline]] position publish_and_take(java_thread& thread, frame& top, const instruction* pc, auto transition,
                                            auto... arguments) {
    publish(thread, top, pc);
    return transition(thread, arguments...);
}

/// What the interpreter keeps in registers. Nothing that is not inlined may see its address.
///
/// An instruction's meaning is a function in `instructions`, named after its form, that takes a machine and leaves it
/// at whatever is to run next.
struct registers {
    const instruction* pc;
    slot* slots;
    java_thread& thread;

    // These join the parts of a superinstruction. They take no register, since the path decides every test of them.
    bool in_sequence = true; ///< Whether the next part is what runs next.
    part_link link = part_link::then;
    slot yielded{};

    JVMKIT_INLINE frame& top() const { return frame_of(slots); }
    JVMKIT_INLINE void next() { ++pc; }
    JVMKIT_INLINE void go(position to) {
        pc = to.pc;
        slots = to.slots;
        in_sequence = false;
    }

    /// Needed before anything that may throw, call or stop.
    JVMKIT_INLINE void publish() const { interpreter::publish(thread, top(), pc); }
    /// Carries on wherever a function of `transitions.hpp` or `quickening.hpp` says.
    JVMKIT_INLINE void divert(auto transition, auto... arguments) {
        go(publish_and_take(thread, top(), pc, transition, arguments...));
    }
    JVMKIT_INLINE void next_unless_failed() {
        if (thread.failed()) [[unlikely]]
            go(unwind(thread));
        else
            next();
    }

    /// Writes the destination, and steps on.
    JVMKIT_INLINE void yield(auto value) {
        slots[pc->a] = yielded = slot::of(value);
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

/// What the previous part of a superinstruction has just written need not be read back.
template <class Value>
JVMKIT_INLINE Value operand(const registers& m, slot_index index, bool just_yielded) {
    return just_yielded ? m.yielded.as<Value>() : m.slots[index].as<Value>();
}

// The current instruction's operands.
template <class Value>
JVMKIT_INLINE Value a(const registers& m) {
    return operand<Value>(m, m.pc->a, m.link == part_link::into_a);
}
template <class Value>
JVMKIT_INLINE Value b(const registers& m) {
    return operand<Value>(m, m.pc->b, m.link == part_link::into_b);
}
template <class Value>
JVMKIT_INLINE Value c(const registers& m) {
    return operand<Value>(m, m.pc->c, m.link == part_link::into_c);
}

/// Whether the instruction can go on. If not, it has thrown `NullPointerException`.
JVMKIT_INLINE bool check_not_null(registers& m, reference object) {
    if (object) [[likely]]
        return true;
    m.divert(raise_null_pointer);
    return false;
}

} // namespace jvmkit::interpreter
