#pragma once

#include <jvmkit/dispatch/frames.hpp>

#include <optional>

// Chooses among `JVMKIT_CALL_FORMS` for calls whose target is known.

namespace jvmkit::interpreter {

/// The best form so far for a `call_static` or `call_direct` whose site has its target. Sets the site's shortcut.
form choose_call_form(call_site& site, opcode op);

/// Chooses again for the top frame's call, and makes that call.
position examine_call(java_thread& thread);

/// Runs the C++ function of an `intrinsic::routine` or `partial_routine`. Gives nothing if it declines.
std::optional<slot> call_routine(const method& target, const slot* arguments);

} // namespace jvmkit::interpreter
