#include <jvmkit/runtime/exceptions.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/stack_limits.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/thread_context.hpp>

#include <fmt/core.h>

namespace jvmkit {

namespace {

constexpr std::string_view out_of_memory_error = "java/lang/OutOfMemoryError";
constexpr std::string_view stack_overflow_error = "java/lang/StackOverflowError";
constexpr std::string_view heap_exhausted = "Java heap space";

/// Runs the constructor that has this descriptor, if the class has one.
template <class... Roots>
bool try_constructor(java_thread& thread, const rooted& object, std::string_view descriptor,
                     const Roots&... arguments) {
    method* constructor = find_declared_method(class_of(thread, *object), "<init>", descriptor);
    if (constructor != nullptr)
        call(thread, *constructor, *object, *arguments...);
    return constructor != nullptr;
}

void construct(java_thread& thread, const rooted& object, const rooted& message) {
    const bool found = (!message && try_constructor(thread, object, "()V")) ||
                       try_constructor(thread, object, "(Ljava/lang/String;)V", message);
    if (!found)
        throw_new(thread, "java/lang/NoSuchMethodError",
                  external_name(class_of(thread, *object)) + ": method 'void <init>(java.lang.String)' not found");
}

/// Classes that take their cause as an argument often refuse `initCause`, so that comes last.
void construct_with_cause(java_thread& thread, const rooted& object, const rooted& message, const rooted& cause) {
    if (try_constructor(thread, object, "(Ljava/lang/String;Ljava/lang/Throwable;)V", message, cause) ||
        (!message && try_constructor(thread, object, "(Ljava/lang/Throwable;)V", cause)))
        return;
    construct(thread, object, message);
    method* init_cause =
        find_declared_method(*thread.vm->core.throwable, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;");
    if (!thread.failed() && init_cause != nullptr)
        call(thread, *init_cause, *object, *cause);
}

void make_and_throw(java_thread& thread, java_class& type, const rooted& message, const rooted& cause) {
    if (!initialize_class(thread, type))
        return;
    const rooted object(thread, new_instance(thread, type));
    if (!object)
        return;
    cause ? construct_with_cause(thread, object, message, cause) : construct(thread, object, message);
    if (!thread.failed())
        thread.exception = *object;
}

void load_and_throw(java_thread& thread, std::string_view class_name, std::string_view message, const rooted& cause) {
    java_class* type = try_load_class(thread, boot_loader(*thread.vm), class_name);
    if (thread.failed())
        return;
    if (type == nullptr)
        abort_vm(fmt::format("the class library has no {} to throw: {}", class_name, message));
    const rooted text(thread, message.empty() ? reference{} : new_string(thread, message));
    if (!thread.failed())
        make_and_throw(thread, *type, text, cause);
}

void throw_preallocated(java_thread& thread, const reference* root, std::string_view problem) {
    if (root == nullptr)
        abort_vm(fmt::format("{} while starting", problem));
    thread.exception = *root;
}

reference* preallocate(java_thread& thread, std::string_view class_name, std::string_view message) {
    throw_new(thread, class_name, message);
    return is_pending(thread, class_name) ? thread.vm->global_roots.acquire(take_exception(thread)) : nullptr;
}

} // namespace

void throw_new(java_thread& thread, std::string_view class_name, std::string_view message) {
    throw_with_cause(thread, class_name, message, {});
}

void throw_with_cause(java_thread& thread, std::string_view class_name, std::string_view message, reference cause) {
    // Making one exception may throw another, but only a broken class library makes that go on.
    constexpr unsigned deepest_nesting = 16;
    if (++thread.context->exceptions_under_way > deepest_nesting)
        abort_vm(fmt::format("cannot make a {} to throw: {}", class_name, message));
    thread.exception = {};
    load_and_throw(thread, class_name, message, rooted(thread, cause));
    --thread.context->exceptions_under_way;
}

void throw_instance_of(java_thread& thread, java_class& type, reference message) {
    thread.exception = {};
    const rooted text(thread, message);
    make_and_throw(thread, type, text, rooted(thread));
}

void throw_null_pointer(java_thread& thread) {
    throw_new(thread, "java/lang/NullPointerException");
}

void throw_division_by_zero(java_thread& thread) {
    throw_new(thread, "java/lang/ArithmeticException", "/ by zero");
}

void throw_index_out_of_bounds(java_thread& thread, std::int32_t index, std::int32_t length) {
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
              fmt::format("Index {} out of bounds for length {}", index, length));
}

void throw_class_cast(java_thread& thread, const java_class& from, const java_class& to) {
    const std::string from_name = external_name(from);
    const std::string to_name = external_name(to);
    const std::string from_origin = thread.vm->library.describe_origin(thread, from);
    const std::string to_origin = thread.vm->library.describe_origin(thread, to);
    std::string message = fmt::format("class {} cannot be cast to class {}", from_name, to_name);
    if (from_origin != to_origin)
        message += fmt::format(" ({} is in {}; {} is in {})", from_name, from_origin, to_name, to_origin);
    else if (!from_origin.empty())
        message += fmt::format(" ({} and {} are in {})", from_name, to_name, from_origin);
    throw_new(thread, "java/lang/ClassCastException", message);
}

void throw_array_store(java_thread& thread, const java_class& element) {
    throw_new(thread, "java/lang/ArrayStoreException", external_name(element));
}

void throw_negative_array_size(java_thread& thread, std::int32_t length) {
    throw_new(thread, "java/lang/NegativeArraySizeException", std::to_string(length));
}

void throw_abstract_method(java_thread& thread, const method& target) {
    throw_new(thread, "java/lang/AbstractMethodError",
              fmt::format("Missing implementation of resolved method 'abstract {}' of {} {}.",
                          classfile::java_method_name({}, target.name(), target.descriptor()),
                          target.holder->is_interface() ? "interface" : "abstract class",
                          external_name(*target.holder)));
}

void throw_stack_overflow(java_thread& thread) {
    if (std::exchange(thread.context->making_stack_overflow, true))
        return throw_preallocated(thread, thread.vm->errors.stack_overflow, "stack overflow");
    const borrowed_stack_reserve reserve(thread);
    throw_new(thread, stack_overflow_error);
    thread.context->making_stack_overflow = false;
}

void throw_heap_exhausted(java_thread& thread) {
    // A fresh error has a stack trace, but each failure to make one costs a full collection.
    constexpr std::uint32_t attempts = 4;
    thread.vm->library.allocation_failed(thread, heap_exhausted);
    error_reserve& errors = thread.vm->errors;
    bool& making = thread.context->making_out_of_memory;
    if (making)
        ++errors.failed_attempts;
    if (making || errors.out_of_memory == nullptr || errors.failed_attempts >= attempts)
        return throw_preallocated(thread, errors.out_of_memory, "out of heap space");

    std::atomic_ref(*errors.ballast).store({}, std::memory_order_relaxed);
    making = true;
    throw_new(thread, out_of_memory_error, heap_exhausted);
    making = false;
}

bool preallocate_errors(java_thread& thread) {
    constexpr std::int32_t ballast_size = 16 << 10;
    error_reserve& errors = thread.vm->errors;
    errors.ballast = thread.vm->global_roots.acquire(new_array(thread, value_type::byte, ballast_size));
    errors.out_of_memory = preallocate(thread, out_of_memory_error, heap_exhausted);
    if (!thread.failed())
        errors.stack_overflow = preallocate(thread, stack_overflow_error, {});
    return !thread.failed();
}

bool is_pending(java_thread& thread, std::string_view class_name) {
    if (!thread.failed())
        return false;
    for (const java_class* type = &class_of(thread, thread.exception); type != nullptr; type = type->super)
        if (type->name == class_name && type->loader->is_boot())
            return true;
    return false;
}

} // namespace jvmkit
