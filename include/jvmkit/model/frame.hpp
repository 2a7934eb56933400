#pragma once

#include <jvmkit/model/value.hpp>

namespace jvmkit {

struct instruction;
struct method;
struct register_code;

/// An interpreted method's state, on its thread's interpreter stack. Its slots follow it, arguments first.
struct frame {
    frame* caller; ///< Null in the oldest frame of an activation.
    register_code* code;
    const instruction* pc; ///< Up to date whenever the thread can throw, call or stop.

    slot* slots() { return reinterpret_cast<slot*>(this + 1); }
};

/// A run of consecutive frames of one kind. A thread's activations are linked through its native stack.
struct activation {
    enum class kinds : std::uint8_t {
        interpreted, ///< `top` is the newest `frame`, or null when it has none.
        compiled,    ///< `top` points at the return address into the newest compiled frame.
        native,      ///< `top` is the `method`.
    };

    activation* previous = nullptr;
    void* top = nullptr;
    kinds kind = kinds::interpreted;
    /// The newest interpreted frame has handed its arguments to a callee, so they are no longer its roots. That always
    /// holds for the older ones.
    bool calling = false;
};

} // namespace jvmkit
