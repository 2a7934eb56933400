// Arrays.

#include <jni/function_table.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace jvmkit::jni {

namespace {

bool check_index(java_thread& thread, jarray array, jsize index) {
    const jsize length = array_length(thread, resolve(array));
    if (index >= 0 && index < length)
        return true;
    throw_index_out_of_bounds(thread, index, length);
    return false;
}

bool check_region(java_thread& thread, jarray array, jsize start, jsize count) {
    const jsize length = array_length(thread, resolve(array));
    if (count >= 0 && start >= 0 && start <= length - count)
        return true;
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
              count < 0 ? fmt::format("Length {} is negative", count)
                        : fmt::format("Array region {}..{} out of bounds for length {}", start, jlong{start} + count,
                                      length));
    return false;
}

jsize get_length(JNIEnv* env, jarray array) {
    const managed_scope scope(env);
    return array_length(scope, resolve(array));
}

jobjectArray new_object_array(JNIEnv* env, jsize length, jclass mirror, jobject initial) {
    const managed_scope scope(env);
    java_class& component = class_from(scope, mirror);
    java_class* type = initialize_class(scope, component) ? array_class_of(scope, component) : nullptr;
    const reference array = type != nullptr ? new_array(scope, *type, length) : reference{};
    if (array && initial != nullptr)
        for (jsize i = 0; i < length; ++i)
            write_element(scope, array, i, resolve(initial));
    return local<jobjectArray>(scope, array);
}

jobject get_element(JNIEnv* env, jobjectArray array, jsize index) {
    const managed_scope scope(env);
    return check_index(scope, array, index) ? local(scope, read_element(scope, resolve(array), index)) : nullptr;
}

void set_element(JNIEnv* env, jobjectArray array, jsize index, jobject handle) {
    const managed_scope scope(env);
    if (!check_index(scope, array, index))
        return;
    const reference value = resolve(handle);
    const java_class& component = *class_of(scope, resolve(array)).component;
    if (!value || is_instance(scope, value, component))
        return write_element(scope, resolve(array), index, value);
    throw_new(scope, "java/lang/ArrayStoreException",
              fmt::format("type mismatch: can not store {} to {}[{}]", external_name(class_of(scope, value)),
                          external_name(component), index));
}

template <class Array, value_type Type>
Array new_primitive_array(JNIEnv* env, jsize length) {
    const managed_scope scope(env);
    return local<Array>(scope, new_array(scope, Type, length));
}

template <class Element, class Array>
Element* get_elements(JNIEnv* env, Array array, jboolean* is_copy) {
    const managed_scope scope(env);
    const std::span original = elements<Element>(scope, resolve(array));
    auto* copy = static_cast<Element*>(std::malloc(std::max<std::size_t>(original.size_bytes(), 1)));
    if (copy != nullptr)
        std::ranges::copy(original, copy);
    report_copy(is_copy, true);
    return copy;
}

template <class Element, class Array>
void release_elements(JNIEnv* env, Array array, Element* copy, jint mode) {
    if (mode != JNI_ABORT) {
        const managed_scope scope(env);
        const std::span original = elements<Element>(scope, resolve(array));
        std::copy_n(copy, original.size(), original.data());
    }
    if (mode != JNI_COMMIT)
        std::free(copy);
}

template <class Element, class Array>
void get_region(JNIEnv* env, Array array, jsize start, jsize count, Element* out) {
    const managed_scope scope(env);
    if (check_region(scope, array, start, count))
        std::copy_n(elements<Element>(scope, resolve(array)).data() + start, count, out);
}

template <class Element, class Array>
void set_region(JNIEnv* env, Array array, jsize start, jsize count, const Element* in) {
    const managed_scope scope(env);
    if (check_region(scope, array, start, count))
        std::copy_n(in, count, elements<Element>(scope, resolve(array)).data() + start);
}

// A critical section keeps its thread managed, so no collection can start until it ends.

void* enter_critical(JNIEnv* env, jarray array, jboolean* is_copy) {
    environment& state = environment::of(env);
    if (state.critical_depth++ == 0)
        enter_managed(state.thread);
    report_copy(is_copy, false);
    return state.thread.vm->heap->body(resolve(array)) + layout::elements_offset;
}

void leave_critical(JNIEnv* env, jarray, void*, jint) {
    environment& state = environment::of(env);
    if (--state.critical_depth == 0)
        leave_managed(state.thread);
}

} // namespace

void add_array_functions(function_table& table) {
    table.GetArrayLength = get_length;
    table.NewObjectArray = new_object_array;
    table.GetObjectArrayElement = get_element;
    table.SetObjectArrayElement = set_element;
    table.GetPrimitiveArrayCritical = enter_critical;
    table.ReleasePrimitiveArrayCritical = leave_critical;

#define JVMKIT_ADD_ARRAY(Type, Element, type)                                                                          \
    table.New##Type##Array = new_primitive_array<Element##Array, value_type::type>;                                    \
    table.Get##Type##ArrayElements = get_elements<Element>;                                                            \
    table.Release##Type##ArrayElements = release_elements<Element>;                                                    \
    table.Get##Type##ArrayRegion = get_region<Element>;                                                                \
    table.Set##Type##ArrayRegion = set_region<Element>;
    JVMKIT_JNI_PRIMITIVES(JVMKIT_ADD_ARRAY)
#undef JVMKIT_ADD_ARRAY
}

} // namespace jvmkit::jni
