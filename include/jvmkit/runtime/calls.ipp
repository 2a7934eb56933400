#include <jvmkit/runtime/calls.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/threads.hpp>

namespace jvmkit {

namespace {

/// For a call that may reach a safepoint before the body has read its arguments.
[[gnu::noinline]] slot call_native_slowly(java_thread& thread, method& target, const slot* arguments) {
    if (!check_native_stack(thread))
        return {};
    const rooted_arguments kept(thread, target, arguments);
    poll(thread);

    native_function body;
    while ((body = target.native.load(std::memory_order_acquire)) == nullptr) {
        thread.vm->library.bind_native(thread, target);
        if (thread.failed())
            return {};
    }
    if (!target.flags.is_synchronized())
        return body(thread, target, kept.get());
    const synchronized lock(thread, target.flags.is_static() ? *target.holder->mirror : kept.get()->as<reference>());
    return body(thread, target, kept.get());
}

} // namespace

slot call_native(java_thread& thread, method& target, const slot* arguments) {
    const activation_scope shown(thread, activation::kinds::native, &target);
    const native_function body = target.native.load(std::memory_order_acquire);
    const auto stack_pointer = reinterpret_cast<word>(__builtin_frame_address(0));
    if (body == nullptr || target.flags.is_synchronized() ||
        stack_pointer < thread.stack_guard.load(std::memory_order_relaxed)) [[unlikely]]
        return call_native_slowly(thread, target, arguments);
    return body(thread, target, arguments);
}

rooted_arguments::rooted_arguments(java_thread& thread, const method& target, const slot* arguments)
    : thread_(thread),
      target_(target),
      previous_(std::exchange(thread.context->newest_arguments, this)),
      slots_(arguments, arguments + target.argument_count) {}

rooted_arguments::~rooted_arguments() {
    thread_.context->newest_arguments = previous_;
}

void rooted_arguments::visit_all(java_thread& thread, root_visitor visit) {
    for (rooted_arguments* kept = thread.context->newest_arguments; kept != nullptr; kept = kept->previous_) {
        auto* argument = reinterpret_cast<reference*>(kept->slots_.data());
        if (!kept->target_.flags.is_static())
            visit({argument++, 1});
        for (const classfile::described_type parameter : classfile::method_descriptor(kept->target_.descriptor())) {
            if (parameter.type == value_type::reference)
                visit({argument, 1});
            ++argument;
        }
    }
}

} // namespace jvmkit
