#pragma once

#include <jvmkit/concepts/dispatch.hpp>
#include <jvmkit/dispatch/instructions.hpp>

namespace jvmkit {

/// The plainest interpreter: one loop around one `switch`.
struct switch_dispatch {
    template <class Heap>
    static std::unique_ptr<engine> make_engine(runtime&, Heap&) {
        return interpreter::make_engine(run<interpreter::machine<Heap, false>>);
    }
    static std::unique_ptr<compiler> make_compiler(runtime&) { return nullptr; }

private:
    template <class Machine>
    static void run(java_thread& thread, interpreter::position start) {
        Machine m = Machine::at(thread, start);
        for (;;) {
            switch (m.pc->load_form()) {
#define JVMKIT_CASE(name, ...)                                                                                         \
    case form::name: interpreter::instructions::name(m); break;
                JVMKIT_FORMS(JVMKIT_CASE)
#undef JVMKIT_CASE
            default: return;
            }
        }
    }
};

} // namespace jvmkit
