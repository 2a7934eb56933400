#include <jvmkit/runtime/initialization.hpp>

#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

/// Waits until no other thread is initializing the class, and gives the state that it is then in. If that is `linked`,
/// this thread has become its initializer.
class_state claim(java_thread& thread, java_class& type) {
    class_registry& registry = *thread.vm->classes;
    const auto busy = [&] { return type.state == class_state::initializing && type.initializer != &thread; };
    std::unique_lock lock(registry.initialization_mutex);
    if (busy()) {
        // The mutex is not held on the way back into the managed state, where this thread may be stopped.
        lock.unlock();
        const safe_region blocked(thread);
        std::unique_lock waiting(registry.initialization_mutex);
        registry.initialization_ended.wait(waiting, [&] { return !busy(); });
        return type.state;
    }
    if (type.state != class_state::linked)
        return type.state;
    type.initializer = &thread;
    return type.state.exchange(class_state::initializing);
}

void finish(java_thread& thread, java_class& type, class_state outcome) {
    class_registry& registry = *thread.vm->classes;
    const std::lock_guard lock(registry.initialization_mutex);
    type.state = outcome;
    type.initializer = nullptr;
    registry.initialization_ended.notify_all();
}

slot constant_value(java_thread& thread, const field& target, std::uint16_t index) {
    const classfile::constant_pool& pool = target.holder->file.pool;
    switch (target.type) {
    case value_type::reference: return slot::of(intern(thread, pool.string(index)));
    case value_type::long_:
    case value_type::double_: return slot::of(pool.long_(index));
    case value_type::boolean: return slot::of(pool.integer(index) & 1);
    default: return slot::of(pool.integer(index)); // A float's bits too.
    }
}

bool set_constant_values(java_thread& thread, java_class& type) {
    auto target = type.fields.begin();
    for (const classfile::member declared : type.file.fields) {
        if (const std::uint16_t index = classfile::constant_value_index(type.file.pool, declared)) {
            const slot value = constant_value(thread, *target, index);
            if (thread.failed())
                return false;
            write_field(thread, {}, *target, value);
        }
        ++target;
    }
    return true;
}

/// Those with default methods, each after its own superinterfaces.
bool initialize_superinterfaces(java_thread& thread, const java_class& type) {
    const auto is_due = [&](const java_class* interface) {
        return interface->has_default_methods && !interface->is_initialized() && interface->initializer != &thread;
    };
    for (java_class* interface : type.interfaces) {
        if (std::ranges::none_of(interface->all_interfaces, is_due))
            continue;
        if (!check_native_stack(thread) || !initialize_superinterfaces(thread, *interface) ||
            (is_due(interface) && !initialize_class(thread, *interface)))
            return false;
    }
    return true;
}

bool initialize_supertypes(java_thread& thread, const java_class& type) {
    return type.is_interface() || type.super == nullptr ||
           (initialize_class(thread, *type.super) && initialize_superinterfaces(thread, type));
}

bool run_initializer(java_thread& thread, java_class& type) {
    if (method* initializer = find_declared_method(type, "<clinit>", "()V"))
        call(thread, *initializer);
    if (thread.failed() && !is_pending(thread, "java/lang/Error"))
        throw_with_cause(thread, "java/lang/ExceptionInInitializerError", {}, take_exception(thread));
    return !thread.failed();
}

void throw_erroneous(java_thread& thread, const java_class& type) {
    const std::string message = "Could not initialize class " + external_name(type);
    throw_with_cause(thread, "java/lang/NoClassDefFoundError", message, *type.initialization_error);
}

} // namespace

bool initialize_class_slowly(java_thread& thread, java_class& type) {
    if (type.initializer == &thread)
        return true;
    if (!check_native_stack(thread) || !link_class(thread, type))
        return false;
    const class_state found = claim(thread, type);
    if (found == class_state::erroneous)
        throw_erroneous(thread, type);
    if (found != class_state::linked)
        return found != class_state::erroneous;

    const bool succeeded =
        set_constant_values(thread, type) && initialize_supertypes(thread, type) && run_initializer(thread, type);
    if (!succeeded)
        type.initialization_error = type.home->roots.acquire(thread.exception);
    finish(thread, type, succeeded ? class_state::initialized : class_state::erroneous);
    return succeeded;
}

} // namespace jvmkit
