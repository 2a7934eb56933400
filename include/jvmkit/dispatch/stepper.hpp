#pragma once

#include <jvmkit/concepts/dispatch.hpp>
#include <jvmkit/dispatch/instructions.hpp>

namespace jvmkit::interpreter {

/// Runs an activation one instruction at a time: all that a dispatch loop of one's own needs. It deals only in the
/// opcodes of `opcode_table`, never in superinstructions.
template <class Heap>
class stepper {
public:
    JVMKIT_INLINE stepper(java_thread& thread, position start) : machine_(machine<Heap, false>::at(thread, start)) {}

    /// Whether the activation has returned, or has let an exception out.
    JVMKIT_INLINE bool done() const { return machine_.pc == &stop_instruction; }
    /// The instruction that runs next. Those of a method lie in one array.
    JVMKIT_INLINE const instruction* pc() const { return machine_.pc; }
    /// Its opcode, which another thread may quicken at any time.
    JVMKIT_INLINE opcode fetch() const { return machine_.pc->load_opcode(); }

    /// Gives the instruction at `pc()` the meaning of `op`. May reach a safepoint.
    JVMKIT_INLINE void execute(opcode op) {
        switch (op) {
#define JVMKIT_CASE(name, ...)                                                                                         \
    case opcode::name: return instructions::name(machine_);
            JVMKIT_OPCODES(JVMKIT_CASE)
#undef JVMKIT_CASE
        }
    }

private:
    machine<Heap, false> machine_;
};

} // namespace jvmkit::interpreter
