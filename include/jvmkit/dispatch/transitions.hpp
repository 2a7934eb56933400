#pragma once

#include <jvmkit/dispatch/frames.hpp>
#include <jvmkit/runtime/runtime.hpp>

// The rare ways from one instruction to another, compiled once for all policies. Each works on the newest activation,
// whose top frame, if any, has an up-to-date `pc`.

namespace jvmkit::interpreter {

inline bool is_native(const method& target) {
    return target.native.load(std::memory_order_relaxed) != nullptr || target.flags.is_native();
}

/// Calls any kind of method, with the arguments of the top frame's call.
position call_from_site(java_thread& thread, method* target);

/// Adds a class to a site's `receivers` if there is room. Gives its place there, or their number.
[[gnu::cold]] std::size_t admit_receiver(call_site& site, metadata_id type);

/// A poll was requested or the fuel ran out, on entry to the top frame or at the target of a backward branch in it.
position method_entered(java_thread& thread);
position loop_entered(java_thread& thread);

/// Takes the pending exception to its handler, or out of the activation.
position unwind(java_thread& thread);

/// The entry of the exception table that catches the pending exception at this instruction, or null. A catch type that
/// fails to resolve replaces the exception. May reach a safepoint.
handler_range* find_handler(java_thread& thread, register_code& code, std::uint32_t index);

// Each throws and unwinds.
[[gnu::cold]] position raise_null_pointer(java_thread& thread);
[[gnu::cold]] position raise_division_by_zero(java_thread& thread);
/// For a null array too.
[[gnu::cold]] position raise_bad_element(java_thread& thread, reference array, std::int32_t index);

/// Runs instructions from `start` until the activation ends.
using dispatch_loop = void (*)(java_thread& thread, position start);

/// The engine around a dispatch loop.
std::unique_ptr<engine> make_engine(dispatch_loop loop);

} // namespace jvmkit::interpreter
