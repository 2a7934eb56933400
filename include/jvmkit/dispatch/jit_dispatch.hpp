#pragma once

#include <jvmkit/dispatch/make_compiler.hpp>
#include <jvmkit/dispatch/threaded_dispatch.hpp>

namespace jvmkit {

/// The threaded interpreter, keeping profiles and handing hot methods and loops to a compiler.
struct jit_dispatch {
    template <class Heap>
    static std::unique_ptr<engine> make_engine(runtime&, Heap&) {
        return interpreter::make_engine(interpreter::threaded_loop<interpreter::machine<Heap, true>>::run);
    }
    static std::unique_ptr<compiler> make_compiler(runtime& vm) {
        return vm.options.compiler.mode == execution_mode::interpreted ? nullptr : jvmkit::make_compiler(vm);
    }
};

} // namespace jvmkit
