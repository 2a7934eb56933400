#pragma once

#include <jit/runtime/compiled_method.hpp>
#include <jvmkit/model/java_thread.hpp>

#include <span>

namespace jvmkit::jit {

/// Where a stub goes on after C++ has looked at the stack.
struct continuation {
    const void* target;
    void* stack_pointer;
};

/// The C++ functions that the stubs call. A `return_slot` is where the return address into compiled code lies.
struct stub_handlers {
    slot (*call_engine)(java_thread&, method&);
    /// Gives the code that takes the pending exception.
    continuation (*find_handler)(java_thread&, void* return_slot);
    /// Gives the newest of the rebuilt frames, and the return slot of the compiled frame's caller.
    continuation (*deoptimize)(java_thread&, void* return_slot, const word* registers);
    slot (*resume)(java_thread&, frame&);
};

/// The fixed code between compiled methods and the rest of the VM.
struct stubs {
    stubs(std::span<std::byte> space, const stub_handlers& handlers);

    /// Whether this processor has the instructions that compiled code uses: those of x86-64-v3.
    static bool is_supported();

    /// Makes every frame of this code deoptimize when its call returns. The world must be stopped.
    void redirect_returns(const compiled_method& invalid) const;

    std::int32_t offset_of(const std::byte* stub) const { return static_cast<std::int32_t>(stub - base); }

    const std::byte* base;
    /// From C++ into compiled code.
    slot (*enter)(java_thread&, const void* code, method&);
    /// From compiled code into the engine: the entry of every method that is not compiled.
    const std::byte* adapter;
    /// From compiled code to the C++ function in the method register, which may stop or throw.
    const std::byte* call_runtime;
    /// Jumped to in place of a return, with an exception pending.
    const std::byte* unwind;
    /// Called from a deoptimization exit; or jumped to, with the return address of a call on the stack.
    const std::byte* deoptimize;
    /// Called from where a call returns to.
    const std::byte* deoptimize_on_return;
};

/// The size of the call that `redirect_returns` writes; no two return sites are closer.
inline constexpr std::size_t call_size = 5;

} // namespace jvmkit::jit
