#pragma once

#include <jvmkit/dispatch/frames.hpp>

// The `resolve_` instructions. Each function resolves the top frame's instruction, makes the linkage checks of JVMS 6.5
// and quickens it, and then has it run again. While its class is being initialized the instruction stays as it is, and
// the function does its work instead.
//
// Another thread may quicken it meanwhile, so what it was is passed in, and not read.

namespace jvmkit::interpreter {

[[gnu::cold]] position quicken_constant(java_thread& thread);
[[gnu::cold]] position quicken_field_access(java_thread& thread, opcode unresolved);
[[gnu::cold]] position quicken_class_use(java_thread& thread, opcode unresolved);
[[gnu::cold]] position quicken_call(java_thread& thread, opcode unresolved);
[[gnu::cold]] position quicken_dynamic_call(java_thread& thread);

} // namespace jvmkit::interpreter
