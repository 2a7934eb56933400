#pragma once

#include <jvmkit/code/form.hpp>
#include <jvmkit/concepts/engine.hpp>
#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/support/compiler.hpp>

// The interpreter's stack. A dispatch loop keeps its place in registers. Before anything that may throw, stop or leave
// the loop, it brings `frames_top`, its activation's `top` and the newest frame's `pc` up to date, as the functions
// here expect and leave them.

namespace jvmkit::interpreter {

/// Where to carry on. It fits the two registers in which a function returns.
struct position {
    const instruction* pc;
    slot* slots;
};

/// Leaves the dispatch loop.
inline constexpr instruction stop_instruction{form::none, 0, 0, 0, {}};

JVMKIT_INLINE frame& frame_of(slot* slots) {
    return reinterpret_cast<frame*>(slots)[-1];
}

JVMKIT_INLINE frame* top_frame(java_thread& thread) {
    return static_cast<frame*>(thread.newest->top);
}

JVMKIT_INLINE address end_of(frame& at, const register_code& code) {
    return reinterpret_cast<address>(at.slots() + code.slot_count);
}

/// Starts a frame whose slots and `pc` are yet to be set. False if the stack is full.
JVMKIT_INLINE bool open_frame(const java_thread& thread, frame& opened, frame* caller, register_code& code) {
    if (end_of(opened, code) > thread.frames_limit) [[unlikely]]
        return false;
    opened.caller = caller;
    opened.code = &code;
    return true;
}

JVMKIT_INLINE void make_newest(java_thread& thread, frame& top) {
    thread.frames_top = end_of(top, *top.code);
    thread.newest->top = &top;
}

/// May write up to two slots more than the site has arguments, which both a frame and `thread.arguments` have room for.
JVMKIT_INLINE void pass_arguments(const call_site& site, const slot* from, slot* to) {
    const slot_index* const sources = site.arguments().data();
    const auto pass_pair = [&](std::size_t first) JVMKIT_INLINE_LAMBDA {
        to[first] = from[sources[first]];
        to[first + 1] = from[sources[first + 1]];
    };
    pass_pair(0);
    if (site.argument_count > 2) [[unlikely]]
        for (std::size_t first = 2; first < site.argument_count; first += 2)
            pass_pair(first);
}

JVMKIT_INLINE void pass_appendix(const call_site& site, slot* to) {
    to[site.argument_count] = slot::of(*from_id<reference>(site.appendix.load(std::memory_order_relaxed)));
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
