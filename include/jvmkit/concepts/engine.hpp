#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/model/roots.hpp>

#include <optional>

namespace jvmkit {

/// Runs Java methods. Where a call ends with an exception pending, its result means nothing.
class engine {
public:
    virtual ~engine() = default;

    /// Runs exactly this method, be it bytecode, compiled or native; an abstract one throws `AbstractMethodError`. It
    /// neither selects nor initializes. `arguments` may be the thread's own, and are read before the first safepoint.
    virtual slot call(java_thread& thread, method& target, const slot* arguments) = 0;

    /// Runs frames that a compiler has pushed on the interpreter stack, until the oldest returns, and pops them. `top`
    /// continues at its `pc`, where it throws if an exception is pending; the others are in the call at theirs.
    virtual slot resume(java_thread& thread, frame& top) = 0;
};

/// One method on a stack.
struct stack_frame {
    static constexpr std::int32_t native_index = -1;

    method* running;
    std::int32_t bytecode_index;
};

/// Receives frames, newest first, until it returns false.
using frame_visitor = function_ref<bool(const stack_frame&)>;

/// A just-in-time compiler, as the runtime and the interpreter see it.
class compiler {
public:
    /// What a call and a backward branch take from `register_code::fuel`.
    static constexpr std::int32_t call_cost = 16;
    static constexpr std::int32_t loop_cost = 1;

    virtual ~compiler() = default;

    /// The `method::entry` of everything that is not compiled.
    virtual const void* adapter() const = 0;
    /// The `register_code::fuel` to start with.
    virtual std::int32_t initial_fuel() const = 0;

    /// The fuel ran out on entry to the newest frame. Refills it, and may reach a safepoint.
    virtual void method_is_hot(java_thread& thread, register_code& code) = 0;
    /// The fuel ran out at `top.pc`, the target of a backward branch. Refills it, and reaches no safepoint. If it gives
    /// code, the interpreter pops the frame and calls that instead, with `top.slots()` as its one argument.
    virtual const void* loop_is_hot(java_thread& thread, frame& top) = 0;
    /// Calls compiled code with the thread's `arguments`.
    virtual slot call(java_thread& thread, const void* code, method& target) = 0;

    /// These take a compiled activation of the current thread or of a stopped one.
    virtual void visit_roots(const activation& frames, root_visitor visit) = 0;
    virtual bool walk(const activation& frames, frame_visitor visit) = 0;

    /// A class has set `overridden` or `has_subclasses` somewhere. Called before the class can have instances, with no
    /// lock held; may stop the world.
    virtual void hierarchy_changed(java_thread& thread) = 0;
    /// Methods have new bodies: drops all code, and the compilation in progress. The world is stopped.
    virtual void methods_redefined() = 0;

    // Class unloading; the world is stopped.
    /// Sets `class_home::reached` for all that running code and unfinished compilations rely on.
    virtual void reach_classes() = 0;
    /// Drops all code and records that involve a class that `is_unloading`.
    virtual void forget_unloading_classes() = 0;

    /// Names the compiled method that holds `pc`, for crash reports; null if none does.
    virtual const method* method_at(const void* pc) const = 0;
    /// Ends background work. Compiled code stays valid.
    virtual void shut_down() = 0;
};

} // namespace jvmkit
