#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/selection.hpp>
#include <jvmkit/runtime/subtyping.hpp>
#include <openjdk/library.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

/// Runs `work` while the references among `arguments` are roots.
void keep_across(java_thread& thread, classfile::method_descriptor::iterator parameter, std::span<slot> arguments,
                 function_ref<void()> work) {
    if (arguments.empty())
        return work();
    const bool is_reference = (*parameter).type == value_type::reference;
    const rooted root{thread, is_reference ? arguments.front().as<reference>() : reference{}};
    keep_across(thread, std::next(parameter), arguments.subspan(1), work);
    if (is_reference)
        arguments.front() = slot::of(*root);
}

} // namespace

java_class* known_class::if_loaded() const {
    java_class* type = found_.load(std::memory_order_acquire);
    if (type == nullptr && (type = find_loaded_class(boot_loader(*jdk().vm), name_)) != nullptr)
        found_.store(type, std::memory_order_release);
    return type;
}

java_class* known_class::load(java_thread& thread) const {
    java_class* type = found_.load(std::memory_order_acquire);
    if (type == nullptr && (type = load_class(thread, boot_loader(*thread.vm), name_)) != nullptr)
        found_.store(type, std::memory_order_release);
    return type;
}

java_class* known_class::initialize(java_thread& thread) const {
    java_class* const type = load(thread);
    return type != nullptr && initialize_class(thread, *type) ? type : nullptr;
}

bool known_class::is_instance(java_thread& thread, reference object) const {
    return object && is_super_of(class_of(thread, object));
}

bool known_class::is_super_of(const java_class& type) const {
    const java_class* const super = if_loaded();
    return super != nullptr && is_subtype(type, *super);
}

reference known_class::allocate(java_thread& thread) const {
    java_class* const type = initialize(thread);
    return type != nullptr ? new_instance(thread, *type) : reference{};
}

reference known_class::new_array(java_thread& thread, std::int32_t length) const {
    java_class* const component = load(thread);
    java_class* const type = component != nullptr ? array_class_of(thread, *component) : nullptr;
    return type != nullptr ? jvmkit::new_array(thread, *type, length) : reference{};
}

field& require_field(std::string_view class_name, std::string_view name) {
    java_class* const holder = find_loaded_class(boot_loader(*jdk().vm), class_name);
    field* const found = holder != nullptr ? find_declared_field(*holder, name) : nullptr;
    if (found == nullptr)
        fatal_error(fmt::format("no loaded class of this JDK has the field {}.{}", class_name, name));
    return *found;
}

method* known_method::get(java_thread& thread) const {
    java_class* const holder = holder_.initialize(thread);
    if (holder == nullptr)
        return nullptr;
    method* found = found_.load(std::memory_order_acquire);
    if (found == nullptr) {
        found = find_declared_method(*holder, name_, descriptor_);
        if (found == nullptr)
            fatal_error(fmt::format("this JDK has no method {}.{}{}", holder_.name(), name_, descriptor_));
        found_.store(found, std::memory_order_release);
    }
    return found;
}

slot known_method::invoke(java_thread& thread, std::span<slot> arguments, bool constructing) const {
    if (thread.failed())
        return {};
    const classfile::method_descriptor parameters{descriptor_};
    method* target = found_.load(std::memory_order_acquire);
    const bool has_receiver =
        target != nullptr ? !target->flags.is_static() : arguments.size() > parameters.parameter_count();
    rooted receiver{thread, has_receiver ? arguments.front().as<reference>() : reference{}};
    if (constructing || target == nullptr || !target->holder->is_initialized()) {
        keep_across(thread, parameters.begin(), arguments.subspan(has_receiver), [&] {
            target = get(thread);
            if (target != nullptr && constructing)
                receiver.set(new_instance(thread, *target->holder));
        });
        if (thread.failed())
            return {};
    }
    if (has_receiver) {
        arguments.front() = slot::of(*receiver);
        if (target->vtable_index != method::no_vtable_index || target->holder->is_interface())
            target = &select_method(*thread.vm, class_of(thread, *receiver), *target);
    }
    const slot outcome = thread.vm->engine->call(thread, *target, arguments.data());
    return thread.failed() ? slot{} : constructing ? slot::of(*receiver) : outcome;
}

} // namespace jvmkit::openjdk
