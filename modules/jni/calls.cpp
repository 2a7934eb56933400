// Calls from native code into Java, and the making of instances.

#include <jni/function_table.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/selection.hpp>

namespace jvmkit::jni {

namespace {

void read_arguments(const method& target, const jvalue* values, slot* out) {
    for (const classfile::described_type parameter : classfile::method_descriptor(target.descriptor()))
        *out++ = normalized(parameter.type, std::bit_cast<word>(*values++));
}

void read_arguments(const method& target, va_list values, slot* out) {
    for (const classfile::described_type parameter : classfile::method_descriptor(target.descriptor()))
        *out++ = normalized(parameter.type, std::bit_cast<word>(next_argument(parameter.type, values)));
}

/// `receiver` is ignored for a static method. Gives zero if the call throws.
template <class Arguments>
slot invoke(java_thread& thread, method& named, bool dispatch, jobject receiver, Arguments arguments) {
    // Java code cannot start with an exception pending.
    thread.exception = {};
    method* target = &named;
    slot* out = thread.arguments.data();
    if (!named.flags.is_static()) {
        const reference self = resolve(receiver);
        if (!self) {
            throw_null_pointer(thread);
            return {};
        }
        if (dispatch)
            target = &select_method(*thread.vm, class_of(thread, self), named);
        *out++ = slot::of(self);
    }
    read_arguments(named, arguments, out);
    const slot outcome = thread.vm->engine->call(thread, *target, thread.arguments.data());
    return thread.failed() || named.type == value_type::void_ ? slot{} : outcome;
}

template <class Result, class Arguments>
Result call_method(JNIEnv* env, jmethodID id, bool dispatch, jobject receiver, Arguments arguments) {
    const managed_scope scope(env);
    [[maybe_unused]] const slot outcome = invoke(scope, method_from(id), dispatch, receiver, arguments);
    if constexpr (!std::is_void_v<Result>)
        return from_slot<Result>(scope, outcome);
}

template <class Result, class Arguments>
Result call_virtual(JNIEnv* env, jobject receiver, jmethodID id, Arguments arguments) {
    return call_method<Result>(env, id, true, receiver, arguments);
}

template <class Result, class Arguments>
Result call_nonvirtual(JNIEnv* env, jobject receiver, jclass, jmethodID id, Arguments arguments) {
    return call_method<Result>(env, id, false, receiver, arguments);
}

template <class Result, class Arguments>
Result call_static(JNIEnv* env, jclass, jmethodID id, Arguments arguments) {
    return call_method<Result>(env, id, false, nullptr, arguments);
}

jobject allocate_object(JNIEnv* env, jclass mirror) {
    const managed_scope scope(env);
    java_class& type = class_from(scope, mirror);
    if (type.is_array() || type.is_primitive() || type.is_interface() || type.flags.is_abstract())
        throw_new(scope, "java/lang/InstantiationException", external_name(type));
    else if (type.kind == object_kind::mirror)
        throw_new(scope, "java/lang/IllegalAccessException", external_name(type));
    else if (initialize_class(scope, type))
        return local(scope, new_instance(scope, type));
    return nullptr;
}

template <class Arguments>
jobject new_object(JNIEnv* env, jclass mirror, jmethodID constructor, Arguments arguments) {
    const managed_scope scope(env);
    const jobject object = allocate_object(env, mirror);
    if (object == nullptr)
        return nullptr;
    invoke(scope, method_from(constructor), false, object, arguments);
    return scope.thread.failed() ? nullptr : object;
}

} // namespace

void add_call_functions(function_table& table) {
    table.AllocObject = allocate_object;
    table.NewObject = variadic<jobject, jclass>::call<new_object>;
    table.NewObjectV = new_object;
    table.NewObjectA = new_object;

#define JVMKIT_ADD_FORMS(Name, function, Result, ...)                                                                  \
    table.Name = variadic<Result, __VA_ARGS__>::call<function<Result>>;                                                \
    table.Name##V = function<Result>;                                                                                  \
    table.Name##A = function<Result>;
#define JVMKIT_ADD_CALLS(Type, Result, unused)                                                                         \
    JVMKIT_ADD_FORMS(Call##Type##Method, call_virtual, Result, jobject)                                                \
    JVMKIT_ADD_FORMS(CallNonvirtual##Type##Method, call_nonvirtual, Result, jobject, jclass)                           \
    JVMKIT_ADD_FORMS(CallStatic##Type##Method, call_static, Result, jclass)
    JVMKIT_JNI_PRIMITIVES(JVMKIT_ADD_CALLS)
    JVMKIT_ADD_CALLS(Object, jobject, reference)
    JVMKIT_ADD_CALLS(Void, void, void_)
#undef JVMKIT_ADD_CALLS
#undef JVMKIT_ADD_FORMS
}

} // namespace jvmkit::jni
