#pragma once

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/concepts/engine.hpp>
#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/support/compiler.hpp>

// The interpreter's stack. While it runs, `frames_top` and its activation's `top` are always up to date, and the newest
// frame's `pc` is stored before anything that may throw, call or stop.

namespace jvmkit::interpreter {

/// Where to carry on. It fits the two registers in which a function returns.
struct position {
    const instruction* pc;
    slot* slots;
};

/// Follows the last real opcode in every dispatch table, and leaves the dispatch loop.
inline constexpr auto stop_opcode = static_cast<opcode>(std::size(opcode_table));
inline constexpr instruction stop_instruction{stop_opcode, 0, 0, 0, {}};

JVMKIT_INLINE frame& frame_of(slot* slots) {
    return reinterpret_cast<frame*>(slots)[-1];
}

JVMKIT_INLINE frame* top_frame(java_thread& thread) {
    return static_cast<frame*>(thread.newest->top);
}

/// Pushes a frame whose slots and `pc` are yet to be set. Null if the stack is full.
JVMKIT_INLINE frame* push_frame(java_thread& thread, frame* caller, register_code& code) {
    auto* pushed = reinterpret_cast<frame*>(thread.frames_top);
    const auto end = reinterpret_cast<address>(pushed->slots() + code.slot_count);
    if (end > thread.frames_limit) [[unlikely]]
        return nullptr;
    pushed->caller = caller;
    pushed->code = &code;
    thread.frames_top = end;
    thread.newest->top = pushed;
    return pushed;
}

/// Gives the caller.
JVMKIT_INLINE frame* pop_frame(java_thread& thread, frame& top) {
    frame* caller = top.caller;
    thread.frames_top = reinterpret_cast<address>(&top);
    thread.newest->top = caller;
    return caller;
}

/// Ends the call that `caller` is in. With no caller the activation ends, and leaves its result as the thread's first
/// argument.
JVMKIT_INLINE position return_to(java_thread& thread, frame* caller, const slot* result) {
    if (caller == nullptr) [[unlikely]] {
        thread.arguments[0] = result != nullptr ? *result : slot{};
        return {&stop_instruction, nullptr};
    }
    const instruction* call = caller->pc;
    if (result != nullptr)
        caller->slots()[call->a] = *result;
    return {call + 1, caller->slots()};
}

/// True if the fuel has run out.
JVMKIT_INLINE bool burn_fuel(register_code& code, std::int32_t cost) {
    const std::int32_t left = code.fuel.load(std::memory_order_relaxed) - cost;
    code.fuel.store(left, std::memory_order_relaxed);
    return left <= 0;
}

} // namespace jvmkit::interpreter
