#pragma once

#include <jvmkit/embed/object.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

// `java_type<Value>` says how a C++ type crosses into Java: the `raw` JNI type, the `descriptor`, `to_java` and
// `from_java`. A conversion that fails leaves an exception pending, and one that finds an exception pending does
// nothing.

namespace jvmkit::embed {

namespace detail {

/// The members of `JNIEnv` that have one form for each type.
template <class Raw>
struct jni_forms;

#define JVMKIT_JNI_CALLS(Name)                                                                                         \
    static constexpr auto call = &JNIEnv::Call##Name##MethodA;                                                         \
    static constexpr auto call_static = &JNIEnv::CallStatic##Name##MethodA;
#define JVMKIT_JNI_PRIMITIVE(Name, Raw, code)                                                                          \
    template <>                                                                                                        \
    struct jni_forms<Raw> {                                                                                            \
        JVMKIT_JNI_CALLS(Name)                                                                                         \
        static constexpr char letter = code;                                                                           \
        using array = Raw##Array;                                                                                      \
        static constexpr auto new_array = &JNIEnv::New##Name##Array;                                                   \
        static constexpr auto read_array = &JNIEnv::Get##Name##ArrayRegion;                                            \
        static constexpr auto write_array = &JNIEnv::Set##Name##ArrayRegion;                                           \
    };
JVMKIT_JNI_PRIMITIVE(Boolean, jboolean, 'Z')
JVMKIT_JNI_PRIMITIVE(Byte, jbyte, 'B')
JVMKIT_JNI_PRIMITIVE(Char, jchar, 'C')
JVMKIT_JNI_PRIMITIVE(Short, jshort, 'S')
JVMKIT_JNI_PRIMITIVE(Int, jint, 'I')
JVMKIT_JNI_PRIMITIVE(Long, jlong, 'J')
JVMKIT_JNI_PRIMITIVE(Float, jfloat, 'F')
JVMKIT_JNI_PRIMITIVE(Double, jdouble, 'D')
template <>
struct jni_forms<jobject> {
    JVMKIT_JNI_CALLS(Object)
};
template <>
struct jni_forms<void> {
    JVMKIT_JNI_CALLS(Void)
};
#undef JVMKIT_JNI_PRIMITIVE
#undef JVMKIT_JNI_CALLS

template <class Value, class Raw>
struct primitive_type {
    using raw = Raw;
    static std::string descriptor() { return {jni_forms<Raw>::letter}; }
    static Raw to_java(JNIEnv&, Value value) { return static_cast<Raw>(value); }
    static Value from_java(JNIEnv&, Raw value) { return static_cast<Value>(value); }
};

std::string class_descriptor(std::string_view class_name);
/// A local reference to the class that a descriptor of a reference type names, or null with an exception pending.
jclass find_described_class(JNIEnv& env, std::string_view descriptor);
/// Both are false with an exception pending.
bool check_not_null(JNIEnv& env, jobject value);
bool check_cast(JNIEnv& env, jobject value, jclass type);
/// False, with an exception pending, if no Java array is this long.
bool check_length(JNIEnv& env, std::size_t length);

template <class Object, class_name Name>
struct reference_type {
    using raw = jobject;
    static std::string descriptor() { return class_descriptor(Name.text); }
    static jobject to_java(JNIEnv&, const Object& value) { return value.get(); }
};

} // namespace detail

template <>
struct java_type<void> {
    using raw = void;
    static std::string descriptor() { return "V"; }
};
template <>
struct java_type<bool> : detail::primitive_type<bool, jboolean> {};
template <>
struct java_type<std::int8_t> : detail::primitive_type<std::int8_t, jbyte> {};
template <>
struct java_type<char16_t> : detail::primitive_type<char16_t, jchar> {};
template <>
struct java_type<short> : detail::primitive_type<short, jshort> {};
template <>
struct java_type<int> : detail::primitive_type<int, jint> {};
template <>
struct java_type<long> : detail::primitive_type<long, jlong> {};
template <>
struct java_type<long long> : detail::primitive_type<long long, jlong> {};
template <>
struct java_type<float> : detail::primitive_type<float, jfloat> {};
template <>
struct java_type<double> : detail::primitive_type<double, jdouble> {};

template <>
struct java_type<object> : detail::reference_type<object, "java.lang.Object"> {
    static object from_java(JNIEnv&, jobject value) { return object(value); }
};

template <class_name Name>
struct java_type<instance<Name>> : detail::reference_type<instance<Name>, Name> {
    static instance<Name> from_java(JNIEnv&, jobject value) { return instance<Name>(value); }
};

/// Text is UTF-8. A null string from Java is a NullPointerException.
template <>
struct java_type<std::string> {
    using raw = jobject;
    static std::string descriptor() { return "Ljava/lang/String;"; }
    static jobject to_java(JNIEnv& env, std::string_view text);
    static std::string from_java(JNIEnv& env, jobject string);
};
template <>
struct java_type<std::string_view> : java_type<std::string> {};
template <>
struct java_type<const char*> : java_type<std::string> {};
template <std::size_t Size>
struct java_type<char[Size]> : java_type<std::string> {};

template <class Value>
using raw_type = typename java_type<Value>::raw;

template <class Value>
concept java_reference = std::same_as<raw_type<Value>, jobject>;

/// A string or an array that may be null.
template <java_reference Value>
struct java_type<std::optional<Value>> : java_type<Value> {
    static jobject to_java(JNIEnv& env, const std::optional<Value>& value) {
        return value ? java_type<Value>::to_java(env, *value) : nullptr;
    }
    static std::optional<Value> from_java(JNIEnv& env, jobject value) {
        return value ? std::optional<Value>(java_type<Value>::from_java(env, value)) : std::nullopt;
    }
};

/// An array is copied.
template <class Element>
struct java_type<std::vector<Element>> {
    static_assert(!std::same_as<Element, bool>, "std::vector<bool> has no array of elements to copy");

    using raw = jobject;
    static std::string descriptor() { return '[' + java_type<Element>::descriptor(); }

    static jobject to_java(JNIEnv& env, const std::vector<Element>& elements) {
        if (env.ExceptionCheck() || !detail::check_length(env, elements.size()))
            return nullptr;
        return write(env, elements, static_cast<jsize>(elements.size()));
    }

    static std::vector<Element> from_java(JNIEnv& env, jobject array) {
        if (env.ExceptionCheck() || !detail::check_not_null(env, array))
            return {};
        return read(env, array, env.GetArrayLength(static_cast<jarray>(array)));
    }

private:
    using forms = detail::jni_forms<raw_type<Element>>;

    static jobject write(JNIEnv& env, const std::vector<Element>& elements, jsize length) {
        const auto array = (env.*forms::new_array)(length);
        if (array)
            (env.*forms::write_array)(array, 0, length, reinterpret_cast<const raw_type<Element>*>(elements.data()));
        return array;
    }

    static jobject write(JNIEnv& env, const std::vector<Element>& elements, jsize length)
        requires java_reference<Element>
    {
        const jclass type = detail::find_described_class(env, java_type<Element>::descriptor());
        const jobjectArray array = type ? env.NewObjectArray(length, type, nullptr) : nullptr;
        for (jsize i = 0; i < length && !env.ExceptionCheck(); ++i) {
            if (const jobject element = java_type<Element>::to_java(env, elements[i]))
                env.SetObjectArrayElement(array, i, element);
        }
        return array;
    }

    static std::vector<Element> read(JNIEnv& env, jobject array, jsize length) {
        std::vector<Element> elements(length);
        (env.*forms::read_array)(static_cast<typename forms::array>(array), 0, length,
                                 reinterpret_cast<raw_type<Element>*>(elements.data()));
        return elements;
    }

    static std::vector<Element> read(JNIEnv& env, jobject array, jsize length)
        requires java_reference<Element>
    {
        std::vector<Element> elements;
        elements.reserve(length);
        for (jsize i = 0; i < length && !env.ExceptionCheck(); ++i) {
            const jobject element = env.GetObjectArrayElement(static_cast<jobjectArray>(array), i);
            elements.push_back(java_type<Element>::from_java(env, element));
            env.DeleteLocalRef(element);
        }
        return elements;
    }
};

} // namespace jvmkit::embed
