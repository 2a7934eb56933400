#pragma once

#include <jvmkit/embed/closures.hpp>
#include <jvmkit/embed/java_type.hpp>
#include <jvmkit/embed/vm.hpp>

#include <array>
#include <cstring>
#include <functional>
#include <tuple>

// The crossings, in both directions.

namespace jvmkit::embed::detail {

/// Frees the local references that a scope makes.
class local_frame {
public:
    explicit local_frame(JNIEnv& env, bool needed = true)
        : env_(needed && env.PushLocalFrame(0) == 0 ? &env : nullptr) {}
    ~local_frame() {
        if (env_)
            env_->PopLocalFrame(nullptr);
    }
    local_frame(const local_frame&) = delete;
    local_frame& operator=(const local_frame&) = delete;

private:
    JNIEnv* const env_;
};

template <class Result, class... Parameters>
std::string method_descriptor() {
    return (std::string("(") + ... + java_type<Parameters>::descriptor()) + ')' + java_type<Result>::descriptor();
}

template <class Raw>
jvalue to_jvalue(Raw raw) {
    jvalue value{};
    std::memcpy(&value, &raw, sizeof(Raw));
    return value;
}

/// The value, unless making it left an exception.
template <class Value>
outcome<Value> unless_thrown(JNIEnv& env, Value value) {
    if (env.ExceptionCheck())
        return java_exception::take(env);
    return value;
}

/// Converts the arguments, gives them to `invoke`, which is a JNI call, and converts its result.
template <class Result, class... Arguments>
outcome<Result> call_java(JNIEnv& env, auto invoke, const Arguments&... arguments) {
    constexpr bool makes_references = (... || (java_reference<Arguments> && !std::derived_from<Arguments, object>));
    const local_frame frame(env, makes_references || java_reference<Result>);
    const std::array<jvalue, sizeof...(Arguments)> values{to_jvalue(java_type<Arguments>::to_java(env, arguments))...};
    if (makes_references && env.ExceptionCheck())
        return java_exception::take(env);
    if constexpr (std::is_void_v<Result>) {
        invoke(values.data());
        return unless_thrown(env, std::monostate{});
    } else {
        return unless_thrown<Result>(env, java_type<Result>::from_java(env, invoke(values.data())));
    }
}

/// What a native method's function gives back: a value, or an `outcome` that may hold an exception to throw.
template <class Returned>
struct native_result {
    using value = Returned;

    static raw_type<value> deliver(JNIEnv& env, auto function) {
        if constexpr (std::is_void_v<value>)
            function();
        else if constexpr (std::derived_from<value, object>)
            return env.NewLocalRef(function().get());
        else
            return java_type<value>::to_java(env, function());
    }
};

template <class Value>
struct native_result<result<Value, java_exception>> {
    using value = std::conditional_t<std::same_as<Value, std::monostate>, void, Value>;

    static raw_type<value> deliver(JNIEnv& env, auto function) {
        auto returned = function();
        if (returned)
            return native_result<value>::deliver(env, [&] { return static_cast<value>(std::move(*returned)); });
        env.Throw(static_cast<jthrowable>(returned.error().throwable().get()));
        return raw_type<value>();
    }
};

/// Turns the C++ exception that is being handled into a pending RuntimeException.
void rethrow_in_java(JNIEnv& env);

/// Converts the arguments of a native method, calls `function`, and converts its result.
template <class Returned, class... Parameters>
auto call_cpp(JNIEnv& env, auto& function, raw_type<Parameters>... raw_arguments) {
    using raw_result = raw_type<typename native_result<Returned>::value>;
    try {
        std::tuple arguments{java_type<Parameters>::from_java(env, raw_arguments)...};
        if ((... || java_reference<Parameters>) && env.ExceptionCheck())
            return raw_result();
        return native_result<Returned>::deliver(env, [&] { return std::apply(function, std::move(arguments)); });
    } catch (...) {
        rethrow_in_java(env);
        return raw_result();
    }
}

/// The body of every native method with these JNI types. As it depends on nothing else, a method's closure can be
/// replaced while other threads call it.
template <class Result, class... Parameters>
struct native_body {
    using closure = std::function<Result(JNIEnv&, jobject, Parameters...)>;

    static Result enter(JNIEnv* env, jobject self, Parameters... arguments) {
        return (*static_cast<closure*>(jvmkit_current_closure(env)))(*env, self, arguments...);
    }
};

} // namespace jvmkit::embed::detail
