#pragma once

#include <jni/environment.hpp>

#include <cstdarg>

// Each file of JNI functions enters its own in the table. They are called in the safe state.

/// Applies `X(Name, C type, value_type)` to each primitive type, since only a macro can spell the table's members.
#define JVMKIT_JNI_PRIMITIVES(X)                                                                                       \
    X(Boolean, jboolean, boolean)                                                                                      \
    X(Byte, jbyte, byte)                                                                                               \
    X(Char, jchar, char_)                                                                                              \
    X(Short, jshort, short_)                                                                                           \
    X(Int, jint, int_)                                                                                                 \
    X(Long, jlong, long_)                                                                                              \
    X(Float, jfloat, float_)                                                                                           \
    X(Double, jdouble, double_)

namespace jvmkit::jni {

using function_table = JNINativeInterface_;

/// The table that every `JNIEnv` points at.
function_table& installed_functions();

void add_array_functions(function_table& table);
void add_call_functions(function_table& table);
void add_class_functions(function_table& table);
void add_exception_functions(function_table& table);
void add_field_functions(function_table& table);
void add_object_functions(function_table& table);
void add_reference_functions(function_table& table);
void add_string_functions(function_table& table);

inline method& method_from(jmethodID id) {
    return *reinterpret_cast<method*>(id);
}

inline field& field_from(jfieldID id) {
    return *reinterpret_cast<field*>(id);
}

template <class Value>
slot to_slot(Value value) {
    if constexpr (std::is_same_v<Value, jobject>)
        return slot::of(resolve(value));
    else
        return slot::of(value);
}

template <class Value>
Value from_slot(java_thread& thread, slot value) {
    if constexpr (std::is_same_v<Value, jobject>)
        return local(thread, value.as<reference>());
    else
        return value.as<Value>();
}

/// A value as a slot must hold it, from a register or `jvalue` whose bits beyond the type's width mean nothing.
inline slot normalized(value_type type, word bits) {
    switch (type) {
    case value_type::void_: return {};
    case value_type::boolean: return slot::of(static_cast<jboolean>(bits) != 0);
    case value_type::byte: return slot::of(static_cast<jbyte>(bits));
    case value_type::char_: return slot::of(static_cast<jchar>(bits));
    case value_type::short_: return slot::of(static_cast<jshort>(bits));
    case value_type::int_:
    case value_type::float_: return slot::of(static_cast<jint>(bits));
    case value_type::reference: return to_slot(reinterpret_cast<jobject>(bits));
    default: return {bits};
    }
}

/// Undoes C's promotions, but leaves a narrow integer for `normalized` to cut down.
inline jvalue next_argument(value_type type, va_list values) {
    jvalue value{.j = 0};
    switch (type) {
    case value_type::long_: value.j = va_arg(values, jlong); break;
    case value_type::float_: value.f = static_cast<jfloat>(va_arg(values, jdouble)); break;
    case value_type::double_: value.d = va_arg(values, jdouble); break;
    case value_type::reference: value.l = va_arg(values, jobject); break;
    default: value.i = va_arg(values, jint);
    }
    return value;
}

/// Makes the `...` form of a function out of its `va_list` form. `Targets` are the parameters before the method.
template <class Result, class... Targets>
struct variadic {
    template <Result (*WithList)(JNIEnv*, Targets..., jmethodID, va_list)>
    static Result call(JNIEnv* env, Targets... targets, jmethodID id, ...) {
        va_list arguments;
        va_start(arguments, id);
        if constexpr (std::is_void_v<Result>) {
            WithList(env, targets..., id, arguments);
            va_end(arguments);
        } else {
            const Result result = WithList(env, targets..., id, arguments);
            va_end(arguments);
            return result;
        }
    }
};

inline void report_copy(jboolean* is_copy, bool copied) {
    if (is_copy != nullptr)
        *is_copy = copied;
}

} // namespace jvmkit::jni
