#pragma once

#include <jvmkit/concepts/dispatch.hpp>
#include <jvmkit/dispatch/instructions.hpp>

namespace jvmkit {
namespace interpreter {

#ifdef __clang__

/// Clang merges computed gotos into one jump, so here each handler is a function that ends in a guaranteed tail call.
template <class Machine>
class threaded_loop {
public:
    static void run(java_thread& thread, position start) {
        const Machine m = Machine::at(thread, start);
        handler_for(m.pc)(m.pc, m.slots, thread, m.heap);
    }

private:
    using heap_reference = decltype(Machine::heap);
    using handler = void (*)(const instruction*, slot*, java_thread&, heap_reference);

#define JVMKIT_HANDLER(name, ...)                                                                                      \
    static void name(const instruction* pc, slot* slots, java_thread& thread, heap_reference heap) {                   \
        Machine m{{pc, slots, thread}, heap};                                                                          \
        instructions::name(m);                                                                                         \
        [[clang::musttail]] return handler_for(m.pc)(m.pc, m.slots, thread, heap);                                     \
    }
    JVMKIT_FORMS(JVMKIT_HANDLER)
#undef JVMKIT_HANDLER
    static void stop(const instruction*, slot*, java_thread&, heap_reference) {}

    JVMKIT_INLINE static handler handler_for(const instruction* pc) {
#define JVMKIT_ADDRESS(name, ...) name,
        static constexpr handler handlers[] = {JVMKIT_FORMS(JVMKIT_ADDRESS) stop};
#undef JVMKIT_ADDRESS
        return handlers[static_cast<std::size_t>(pc->load_form())];
    }
};

#else

/// GCC guarantees no tail call, so here each handler is a label that ends in a computed goto.
template <class Machine>
class threaded_loop {
public:
    // Left to itself, GCC may keep `pc` and `slots` in one vector register, and merge the handlers' tails.
    [[gnu::optimize("no-tree-slp-vectorize", "no-crossjumping")]] static void run(java_thread& thread, position start) {
#define JVMKIT_ADDRESS(name, ...) &&name,
        static const void* const handlers[] = {JVMKIT_FORMS(JVMKIT_ADDRESS) && stop};
#undef JVMKIT_ADDRESS
        Machine m = Machine::at(thread, start);
#define JVMKIT_DISPATCH goto* handlers[static_cast<std::size_t>(m.pc->load_form())];
#define JVMKIT_HANDLER(name, ...)                                                                                      \
    name:                                                                                                              \
    instructions::name(m);                                                                                             \
    JVMKIT_DISPATCH
        JVMKIT_DISPATCH
        JVMKIT_FORMS(JVMKIT_HANDLER)
#undef JVMKIT_HANDLER
#undef JVMKIT_DISPATCH
    stop:;
    }
};

#endif

} // namespace interpreter

/// An interpreter in which each instruction jumps straight to the next, so that the processor predicts each jump apart.
struct threaded_dispatch {
    template <class Heap>
    static std::unique_ptr<engine> make_engine(runtime&, Heap&) {
        return interpreter::make_engine(interpreter::threaded_loop<interpreter::machine<Heap, false>>::run);
    }
    static std::unique_ptr<compiler> make_compiler(runtime&) { return nullptr; }
};

} // namespace jvmkit
