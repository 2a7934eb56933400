#pragma once

#include <jvmkit/dispatch/instructions/arithmetic.hpp>
#include <jvmkit/dispatch/instructions/calls.hpp>
#include <jvmkit/dispatch/instructions/control.hpp>
#include <jvmkit/dispatch/instructions/memory.hpp>
#include <jvmkit/dispatch/instructions/objects.hpp>
#include <jvmkit/dispatch/quickening.hpp>

// The meaning of every opcode, for any dispatch loop to string together. Those that are not yet resolved are here.

namespace jvmkit::interpreter::instructions {

JVMKIT_INLINE void resolve_constant(registers& m) {
    m.divert(quicken_constant);
}
JVMKIT_INLINE void resolve_call_dynamic(registers& m) {
    m.divert(quicken_dynamic_call);
}

#define JVMKIT_UNRESOLVED(name, quicken)                                                                               \
    JVMKIT_INLINE void name(registers& m) {                                                                            \
        m.divert(quicken, opcode::name);                                                                               \
    }
JVMKIT_UNRESOLVED(resolve_get_field, quicken_field_access)
JVMKIT_UNRESOLVED(resolve_put_field, quicken_field_access)
JVMKIT_UNRESOLVED(resolve_get_static, quicken_field_access)
JVMKIT_UNRESOLVED(resolve_put_static, quicken_field_access)
JVMKIT_UNRESOLVED(resolve_new_instance, quicken_class_use)
JVMKIT_UNRESOLVED(resolve_new_primitive_array, quicken_class_use)
JVMKIT_UNRESOLVED(resolve_new_reference_array, quicken_class_use)
JVMKIT_UNRESOLVED(resolve_check_cast, quicken_class_use)
JVMKIT_UNRESOLVED(resolve_instance_of, quicken_class_use)
JVMKIT_UNRESOLVED(resolve_call_static, quicken_call)
JVMKIT_UNRESOLVED(resolve_call_special, quicken_call)
JVMKIT_UNRESOLVED(resolve_call_virtual, quicken_call)
JVMKIT_UNRESOLVED(resolve_call_interface, quicken_call)
#undef JVMKIT_UNRESOLVED

} // namespace jvmkit::interpreter::instructions
