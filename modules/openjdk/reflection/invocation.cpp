// Method.invoke and Constructor.newInstance, until the JDK has generated an accessor for the member.

#include <openjdk/reflection/invocation.hpp>

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/selection.hpp>
#include <openjdk/library.hpp>
#include <openjdk/reflection/conversion.hpp>
#include <openjdk/reflection/members.hpp>

#include <boost/container/small_vector.hpp>

namespace jvmkit::openjdk {
namespace {

const known_method new_target_exception{"java/lang/reflect/InvocationTargetException", "<init>",
                                        "(Ljava/lang/Throwable;)V"};

/// Converts boxed arguments to the parameter types of `executable`, and calls `target` with them.
slot call_with_boxes(java_thread& thread, method& target, reference executable, reference receiver, reference boxes) {
    const reference types = reflected_parameter_types(thread, executable);
    const std::int32_t count = array_length(thread, types);
    if (count != (boxes ? array_length(thread, boxes) : 0)) {
        throw_illegal_argument(thread, "wrong number of arguments");
        return {};
    }

    boost::container::small_vector<slot, 16> arguments;
    if (!target.flags.is_static())
        arguments.push_back(slot::of(receiver));
    for (std::int32_t i = 0; i < count; ++i) {
        const java_class& type = reflected_class(*thread.vm, read_element(thread, types, i));
        arguments.push_back(convert_argument(thread, read_element(thread, boxes, i), type));
        if (thread.failed())
            return {};
    }

    const slot outcome = thread.vm->engine->call(thread, target, arguments.data());
    if (thread.failed())
        if (const reference wrapper = new_target_exception.construct(thread, take_exception(thread)))
            thread.exception = wrapper;
    return outcome;
}

/// Null, with an exception, if the receiver does not suit the method.
method* select_for(java_thread& thread, method& declared, reference receiver) {
    if (declared.flags.is_static())
        return &declared;
    if (is_instance(thread, receiver, *declared.holder))
        return &select_method(*thread.vm, class_of(thread, receiver), declared);
    if (receiver)
        throw_illegal_argument(thread, "object is not an instance of declaring class");
    else
        throw_null_pointer(thread);
    return nullptr;
}

} // namespace

reference allocate_checked(java_thread& thread, java_class& type) {
    if (type.is_primitive())
        throw_new(thread, "java/lang/InstantiationException");
    else if (type.is_array() || type.flags.has_any(access_flags::abstract | access_flags::interface))
        throw_new(thread, "java/lang/InstantiationException", external_name(type));
    else if (&type == thread.vm->core.class_)
        throw_new(thread, "java/lang/IllegalAccessException", external_name(type));
    else if (initialize_class(thread, type))
        return new_instance(thread, type);
    return {};
}

JVMKIT_ENTRY jobject JVM_InvokeMethod(JNIEnv* env, jobject executable, jobject receiver, jobjectArray boxes) {
    const jni::managed_scope scope{env};
    method& declared = reflected_method(scope, jni::resolve(executable));
    if (!initialize_class(scope, *declared.holder))
        return nullptr;
    method* target = select_for(scope, declared, jni::resolve(receiver));
    if (target == nullptr)
        return nullptr;
    const slot outcome =
        call_with_boxes(scope, *target, jni::resolve(executable), jni::resolve(receiver), jni::resolve(boxes));
    return scope.thread.failed() ? nullptr : jni::local(scope, box(scope, outcome, declared.type));
}

JVMKIT_ENTRY jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject executable, jobjectArray boxes) {
    const jni::managed_scope scope{env};
    method& constructor = reflected_method(scope, jni::resolve(executable));
    const rooted object{scope, allocate_checked(scope, *constructor.holder)};
    if (object)
        call_with_boxes(scope, constructor, jni::resolve(executable), *object, jni::resolve(boxes));
    return scope.thread.failed() ? nullptr : jni::local(scope, *object);
}

} // namespace jvmkit::openjdk
