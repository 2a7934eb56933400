#pragma once

#include <jvmkit/support/result.hpp>

#include <jni.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>

namespace jvmkit::embed {

class class_ref;
class java_exception;

/// What Java returned, or what it threw.
template <class Value = void>
using outcome = result<std::conditional_t<std::is_void_v<Value>, std::monostate, Value>, java_exception>;

/// A name such as "java.util.List", as a template argument.
template <std::size_t Size>
struct class_name {
    constexpr class_name(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }

    char text[Size];
};

template <class_name Name>
class instance;

/// A reference to a Java object, or null. It keeps the object alive, and is valid on every thread.
class object {
public:
    object() = default;
    /// Makes a reference of its own from any JNI reference.
    explicit object(jobject other);
    object(const object& other) : object(other.handle_) {}
    object(object&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    object& operator=(object other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~object();

    explicit operator bool() const { return handle_ != nullptr; }
    /// Java's `==`.
    bool operator==(const object& other) const;
    /// A global JNI reference, which stays this object's.
    jobject get() const { return handle_; }

    /// Calls the method whose parameters and result have exactly these types.
    template <class Result = void, class... Arguments>
    outcome<Result> call(std::string_view name, const Arguments&... arguments) const;

    /// A checked cast, to an `instance`, a string or a vector.
    template <class Target>
    outcome<Target> as() const;

    outcome<class_ref> type() const;

private:
    jobject handle_ = nullptr;
};

template <class Value>
struct java_type;

/// An object that is known to be of the named class, which stands for that class in a method's signature.
template <class_name Name>
class instance : public object {
public:
    instance() = default;

protected:
    friend java_type<instance>;
    explicit instance(jobject checked) : object(checked) {}
};

/// A Java exception, as a value.
class java_exception {
public:
    /// A new exception of the named class, or the error that making it caused.
    java_exception(std::string_view class_name, std::string_view message);
    /// Takes the thread's pending exception, which must exist.
    static java_exception take(JNIEnv& env);

    const object& throwable() const { return throwable_; }
    /// Java's `instanceof`.
    bool is(std::string_view class_name) const;
    /// `getMessage`; empty if it has none.
    std::string message() const;
    /// `toString`: the class and the message.
    std::string describe() const;

private:
    explicit java_exception(object throwable) : throwable_(std::move(throwable)) {}

    object throwable_;
};

} // namespace jvmkit::embed
