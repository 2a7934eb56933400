#pragma once

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/code/superinstructions.hpp>

// Forms: the ways in which an interpreter runs an instruction. Each opcode is one. The others are faster ways to the
// same effect, which `instruction::load_opcode()` hides from everything but dispatch.

// Calls whose target is known: X(name, opcode).
#define JVMKIT_CALL_FORMS(X)                                                                                           \
    /* The target has yet to run, so the best form is not known */                                                     \
    X(examine_static, call_static)                                                                                     \
    X(examine_direct, call_direct)                                                                                     \
    /* The site's shortcut is the target's code */                                                                     \
    X(enter_static, call_static)                                                                                       \
    X(enter_direct, call_direct)                                                                                       \
    /* These do the target's work without a frame; for a getter, the site's shortcut is the field's offset */          \
    X(fold_getter_32, call_direct)                                                                                     \
    X(fold_getter_64, call_direct)                                                                                     \
    X(fold_getter_reference, call_direct)                                                                              \
    X(fold_empty_static, call_static)                                                                                  \
    X(fold_empty_direct, call_direct)                                                                                  \
    X(fold_empty_constructor, call_direct)                                                                             \
    X(fold_get_class, call_direct)                                                                                     \
    X(fold_current_thread, call_static)                                                                                \
    X(fold_bit_cast, call_static)                                                                                      \
    X(fold_square_root, call_static)                                                                                   \
    X(fold_get_utf16_char, call_static)                                                                                \
    X(fold_put_utf16_char, call_static)                                                                                \
    X(fold_routine, call_static)

/// Every form that has a handler: X(name, ...).
#define JVMKIT_FORMS(X) JVMKIT_OPCODES(X) JVMKIT_CALL_FORMS(X) JVMKIT_SUPERINSTRUCTIONS(X)

namespace jvmkit {

enum class form : std::uint16_t {
#define JVMKIT_ENUMERATE(name, ...) name,
    JVMKIT_FORMS(JVMKIT_ENUMERATE)
#undef JVMKIT_ENUMERATE
    /// Leaves a dispatch loop, and fills up a short superinstruction.
    none
};

/// How a part of a superinstruction follows the one before: in any way, or taking its result as that operand, or as
/// the first argument of a call.
enum class part_link : std::uint8_t { then, into_a, into_b, into_c, into_call };

/// How the instruction would run by itself: for a superinstruction, the first part.
form single_form(const instruction& at);

/// Gives each instruction of new code the longest superinstruction that starts there.
void fuse(register_code& code);

/// Changes an instruction that threads may be running, and fuses it with its neighbours. Whatever the new form reads
/// must be written first.
void change_form(register_code& code, instruction& at, form single);

} // namespace jvmkit
