#include <jvmkit/code/translator.hpp>
#include <jvmkit/dispatch/transitions.hpp>
#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <fmt/core.h>

#include <limits>

namespace jvmkit::interpreter {
namespace {

constexpr std::int32_t endless_fuel = std::numeric_limits<std::int32_t>::max();

position position_of(frame& at) {
    return {at.pc, at.slots()};
}

/// Null, with an exception pending, for a method that has no usable bytecode.
[[gnu::noinline]] register_code* first_code_of(java_thread& thread, method& target) {
    if (target.flags.is_abstract()) {
        throw_abstract_method(thread, target);
        return nullptr;
    }
    const compiler* jit = thread.vm->compiler;
    const auto code = translate(target, jit != nullptr ? jit->initial_fuel() : endless_fuel);
    if (code)
        return *code;
    throw_new(thread, "java/lang/VerifyError",
              fmt::format("(class: {}, method: {} signature: {}) {}", target.holder->name, target.name(),
                          target.descriptor(), code.error().message));
    return nullptr;
}

void copy_arguments(const method& target, const slot* from, slot* to) {
    for (unsigned i = 0; i < target.argument_count; ++i)
        to[i] = from[i];
}

/// With the arguments that are in `thread.arguments`.
slot call_compiled(java_thread& thread, method& target) {
    // Code that calls nothing checks no stack, yet it may trap to the interpreter, and so recurse through here. The
    // frames that a trap pushes are not checked either.
    if (!check_native_stack(thread))
        return {};
    if (thread.frames_top > thread.frames_limit) [[unlikely]] {
        throw_stack_overflow(thread);
        return {};
    }
    return thread.vm->compiler->call(thread, target.entry.load(std::memory_order_acquire), target);
}

slot call_compiled(java_thread& thread, method& target, const slot* arguments) {
    copy_arguments(target, arguments, thread.arguments.data());
    return call_compiled(thread, target);
}

/// Runs the top frame's callee outside the interpreter, and carries on from its outcome.
position call_outside(java_thread& thread, auto&& call) {
    activation& frames = *thread.newest;
    frames.calling = true;
    const slot result = call();
    if (thread.failed()) [[unlikely]]
        return unwind(thread);
    frames.calling = false;
    frame* caller = top_frame(thread);
    const bool wanted = caller == nullptr || caller->pc->site->result != value_type::void_;
    return return_to(thread, caller, wanted ? &result : nullptr);
}

/// Nothing here reaches a safepoint before the arguments are in their frame, except to throw.
position call_interpreted(java_thread& thread, method& target, const slot* arguments) {
    register_code* code = target.code.load(std::memory_order_acquire);
    if (code == nullptr && (code = first_code_of(thread, target)) == nullptr)
        return unwind(thread);
    frame& callee = *reinterpret_cast<frame*>(thread.frames_top);
    if (!open_frame(thread, callee, top_frame(thread), *code)) {
        throw_stack_overflow(thread);
        return unwind(thread);
    }
    make_newest(thread, callee);
    copy_arguments(target, arguments, callee.slots());
    callee.pc = code->start();
    const bool hot = thread.vm->compiler != nullptr && burn_fuel(*code, compiler::call_cost);
    return hot || thread.poll_requested() ? method_entered(thread) : position_of(callee);
}

/// Whether to tell a compiler about this code. Without one, the fuel is simply refilled.
bool is_hot(java_thread& thread, register_code& code) {
    if (code.fuel.load(std::memory_order_relaxed) > 0)
        return false;
    if (thread.vm->compiler == nullptr)
        code.fuel.store(endless_fuel, std::memory_order_relaxed);
    return thread.vm->compiler != nullptr;
}

bool catches(java_thread& thread, java_class& holder, std::uint16_t catch_type) {
    java_class* type = resolved_entry<java_class>(holder, catch_type);
    if (type == nullptr) {
        const rooted thrown(thread, take_exception(thread));
        type = resolve_class(thread, holder, catch_type);
        if (type == nullptr)
            return false;
        thread.exception = *thrown;
    }
    return is_instance(thread, thread.exception, *type);
}

class interpreting_engine final : public engine {
public:
    explicit interpreting_engine(dispatch_loop loop) : loop_(loop) {}

    slot call(java_thread& thread, method& target, const slot* arguments) override {
        if (is_native(target))
            return call_native(thread, target, arguments);
        if (target.compiled.load(std::memory_order_acquire))
            return call_compiled(thread, target, arguments);
        if (!check_native_stack(thread))
            return {};
        const activation_scope frames(thread, activation::kinds::interpreted, nullptr);
        return run(thread, call_interpreted(thread, target, arguments));
    }

    slot resume(java_thread& thread, frame& top) override {
        const activation_scope frames(thread, activation::kinds::interpreted, &top);
        return run(thread, thread.failed() ? unwind(thread) : position_of(top));
    }

private:
    slot run(java_thread& thread, position start) const {
        loop_(thread, start);
        return thread.arguments[0];
    }

    dispatch_loop loop_;
};

} // namespace

position call_from_site(java_thread& thread, method* target) {
    frame& top = *top_frame(thread);
    const call_site& site = *top.pc->site;
    slot* const arguments = thread.arguments.data();
    pass_arguments(site, top.slots(), arguments);
    if (site.appendix.load(std::memory_order_relaxed) != 0)
        pass_appendix(site, arguments);
    if (is_native(*target))
        return call_outside(thread, [&] { return call_native(thread, *target, arguments); });
    if (target->compiled.load(std::memory_order_acquire))
        return call_outside(thread, [&] { return call_compiled(thread, *target); });
    return call_interpreted(thread, *target, arguments);
}

std::size_t admit_receiver(call_site& site, metadata_id type) {
    std::size_t row = 0;
    for (; row < site.receivers.size(); ++row) {
        metadata_id seen = 0;
        if (site.receivers[row].compare_exchange_strong(seen, type) || seen == type)
            break;
    }
    return row;
}

position method_entered(java_thread& thread) {
    frame& top = *top_frame(thread);
    method& running = *top.code->owner;
    poll(thread);
    if (!is_hot(thread, *top.code))
        return position_of(top);
    thread.vm->compiler->method_is_hot(thread, *top.code);
    if (!running.compiled.load(std::memory_order_acquire))
        return position_of(top);
    pop_frame(thread, top);
    return call_outside(thread, [&] { return call_compiled(thread, running, top.slots()); });
}

position loop_entered(java_thread& thread) {
    frame& top = *top_frame(thread);
    poll(thread);
    const void* replacement = is_hot(thread, *top.code) ? thread.vm->compiler->loop_is_hot(thread, top) : nullptr;
    if (replacement == nullptr)
        return position_of(top);
    pop_frame(thread, top);
    thread.arguments[0] = slot::of(top.slots());
    return call_outside(thread, [&] { return thread.vm->compiler->call(thread, replacement, *top.code->owner); });
}

handler_range* find_handler(java_thread& thread, register_code& code, std::uint32_t index) {
    for (handler_range& handler : code.handlers) {
        if (index >= handler.begin && index < handler.end &&
            (handler.catch_type == 0 || catches(thread, *code.owner->holder, handler.catch_type))) {
            handler.entered.store(true, std::memory_order_relaxed);
            return &handler;
        }
    }
    return nullptr;
}

position unwind(java_thread& thread) {
    // The instruction that threw will not run again, so its operands are no longer roots.
    activation& frames = *thread.newest;
    frames.calling = true;
    for (frame* top = top_frame(thread); top != nullptr; top = pop_frame(thread, *top)) {
        register_code& code = *top->code;
        if (const handler_range* handler = find_handler(thread, code, code.index_of(top->pc))) {
            top->pc = &code.instructions[handler->target];
            top->slots()[code.exception_slot] = slot::of(take_exception(thread));
            frames.calling = false;
            poll(thread); // A loop can be made of handlers alone.
            return position_of(*top);
        }
    }
    return return_to(thread, nullptr, nullptr);
}

position raise_null_pointer(java_thread& thread) {
    throw_null_pointer(thread);
    return unwind(thread);
}

position raise_division_by_zero(java_thread& thread) {
    throw_division_by_zero(thread);
    return unwind(thread);
}

position raise_bad_element(java_thread& thread, reference array, std::int32_t index) {
    if (!array)
        return raise_null_pointer(thread);
    throw_index_out_of_bounds(thread, index, array_length(thread, array));
    return unwind(thread);
}

std::unique_ptr<engine> make_engine(dispatch_loop loop) {
    return std::make_unique<interpreting_engine>(loop);
}

} // namespace jvmkit::interpreter
