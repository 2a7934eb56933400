#pragma once

#include <jvmkit/dispatch/instructions/arithmetic.hpp>
#include <jvmkit/dispatch/instructions/calls.hpp>
#include <jvmkit/dispatch/instructions/control.hpp>
#include <jvmkit/dispatch/instructions/folded_calls.hpp>
#include <jvmkit/dispatch/instructions/memory.hpp>
#include <jvmkit/dispatch/instructions/objects.hpp>
#include <jvmkit/dispatch/quickening.hpp>

// The meaning of every form, for any dispatch loop to string together. Those that are not yet resolved are here, and
// the superinstructions.

namespace jvmkit::interpreter::instructions {

JVMKIT_STEP void resolve_constant(registers& m) {
    m.divert(quicken_constant);
}
JVMKIT_STEP void resolve_call_dynamic(registers& m) {
    m.divert(quicken_dynamic_call);
}

#define JVMKIT_UNRESOLVED(name, quicken)                                                                               \
    JVMKIT_STEP void name(registers& m) {                                                                              \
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

JVMKIT_STEP void none(registers& /*m*/) {}

/// Whether to go on to a superinstruction's next part.
JVMKIT_STEP bool follow(registers& m, part_link link) {
    m.link = link;
    return m.in_sequence;
}

#define JVMKIT_SEQUENCE(name, first, to_second, second, to_third, third, to_fourth, fourth)                            \
    JVMKIT_STEP void name(auto& m) {                                                                                   \
        m.in_sequence = true;                                                                                          \
        first(m);                                                                                                      \
        if (follow(m, part_link::to_second))                                                                           \
            second(m);                                                                                                 \
        if (follow(m, part_link::to_third))                                                                            \
            third(m);                                                                                                  \
        if (follow(m, part_link::to_fourth))                                                                           \
            fourth(m);                                                                                                 \
        m.link = part_link::then;                                                                                      \
    }
JVMKIT_SUPERINSTRUCTIONS(JVMKIT_SEQUENCE)
#undef JVMKIT_SEQUENCE

} // namespace jvmkit::interpreter::instructions
