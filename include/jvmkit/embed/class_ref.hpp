#pragma once

#include <jvmkit/embed/calls.hpp>

#include <memory>

namespace jvmkit::embed {

template <class Signature>
class static_method;
template <class Signature>
class instance_method;

/// A loaded class. Methods are chosen by their exact types, since C++ cannot see Java's subtypes.
class class_ref : public instance<"java.lang.Class"> {
public:
    /// Takes a JNI reference to a class.
    explicit class_ref(jclass type) : instance(type) {}

    jclass get() const { return static_cast<jclass>(object::get()); }

    /// Looks a method up once, for many calls: `find_static<long(int)>("fibonacci")`.
    template <class Signature>
    outcome<static_method<Signature>> find_static(std::string_view name) const {
        return find<static_method<Signature>>(name, true);
    }

    template <class Signature>
    outcome<instance_method<Signature>> find_method(std::string_view name) const {
        return find<instance_method<Signature>>(name, false);
    }

    template <class Result = void, class... Arguments>
    outcome<Result> call_static(std::string_view name, const Arguments&... arguments) const {
        const auto id = find_id(name, detail::method_descriptor<Result, Arguments...>(), true);
        if (!id)
            return id.error();
        return invoke_static<Result>(*id, arguments...);
    }

    /// Java's `new`.
    template <class... Arguments>
    outcome<object> construct(const Arguments&... arguments) const {
        const auto id = find_id("<init>", detail::method_descriptor<void, Arguments...>(), false);
        if (!id)
            return id.error();
        JNIEnv& env = jni();
        return detail::call_java<object>(
            env, [&](const jvalue* values) { return env.NewObjectA(get(), *id, values); }, arguments...);
    }

    /// Makes `function` the body of the static native method that has its types. It may return an `outcome`, to throw.
    /// Any Java thread may be running it at any time, so it is kept until the process ends.
    template <class Function>
    outcome<> define_static(std::string_view name, Function function) const {
        return define_static(name, std::move(function), signature_of<Function>());
    }

    /// The same for an instance method. The function's first parameter is an `object`: the receiver.
    template <class Function>
    outcome<> define_method(std::string_view name, Function function) const {
        return define_method(name, std::move(function), signature_of<Function>());
    }

private:
    friend object;
    template <class>
    friend class static_method;
    template <class>
    friend class instance_method;

    template <class Function>
    using signature_of = std::add_pointer_t<decltype(std::function(std::declval<Function>()))>;

    outcome<jmethodID> find_id(std::string_view name, const std::string& descriptor, bool is_static) const;
    outcome<> register_closure(std::string_view name, const std::string& descriptor, bool is_static, void* function,
                               void* closure) const;

    template <class Method>
    outcome<Method> find(std::string_view name, bool is_static) const {
        const auto id = find_id(name, Method::descriptor(), is_static);
        if (!id)
            return id.error();
        return Method(*this, *id);
    }

    template <class Result, class... Arguments>
    outcome<Result> invoke_static(jmethodID id, const Arguments&... arguments) const {
        constexpr auto form = detail::jni_forms<raw_type<Result>>::call_static;
        JNIEnv& env = jni();
        return detail::call_java<Result>(
            env, [&](const jvalue* values) { return (env.*form)(get(), id, values); }, arguments...);
    }

    template <class Result, class... Arguments>
    outcome<Result> invoke(const object& receiver, jmethodID id, const Arguments&... arguments) const {
        constexpr auto form = detail::jni_forms<raw_type<Result>>::call;
        JNIEnv& env = jni();
        if (!detail::check_not_null(env, receiver.get()) || !detail::check_cast(env, receiver.get(), get()))
            return java_exception::take(env);
        return detail::call_java<Result>(
            env, [&](const jvalue* values) { return (env.*form)(receiver.get(), id, values); }, arguments...);
    }

    template <class Returned, class... Parameters>
    outcome<> define_static(std::string_view name, auto function, std::function<Returned(Parameters...)>*) const {
        return define<Returned, std::decay_t<Parameters>...>(
            name, true, [body = std::move(function)](JNIEnv& env, jobject, auto... arguments) mutable {
                return detail::call_cpp<Returned, std::decay_t<Parameters>...>(env, body, arguments...);
            });
    }

    template <class Returned, class Receiver, class... Parameters>
    outcome<> define_method(std::string_view name, auto function,
                            std::function<Returned(Receiver, Parameters...)>*) const {
        return define<Returned, std::decay_t<Parameters>...>(
            name, false, [body = std::move(function)](JNIEnv& env, jobject self, auto... arguments) mutable {
                return detail::call_cpp<Returned, object, std::decay_t<Parameters>...>(env, body, self, arguments...);
            });
    }

    template <class Returned, class... Parameters>
    outcome<> define(std::string_view name, bool is_static, auto function) const {
        using value = typename detail::native_result<Returned>::value;
        using body = detail::native_body<raw_type<value>, raw_type<Parameters>...>;
        auto closure = std::make_unique<typename body::closure>(std::move(function));
        outcome<> registered = register_closure(name, detail::method_descriptor<value, Parameters...>(), is_static,
                                                reinterpret_cast<void*>(&body::enter), closure.get());
        if (registered)
            std::ignore = closure.release();
        return registered;
    }
};

template <>
struct java_type<class_ref> : detail::reference_type<class_ref, "java.lang.Class"> {
    static class_ref from_java(JNIEnv& env, jobject value) {
        if (!env.ExceptionCheck())
            detail::check_not_null(env, value);
        return class_ref(static_cast<jclass>(value));
    }
};

/// Loads and initializes a class such as "java.util.Map$Entry": from the class path or, within a native method, by the
/// loader of that method's class.
outcome<class_ref> find_class(std::string_view name);

/// A `java.lang.String`, for a parameter whose type is `Object`.
outcome<object> make_string(std::string_view text);

template <class Result, class... Parameters>
class static_method<Result(Parameters...)> {
public:
    outcome<Result> operator()(const Parameters&... arguments) const {
        return holder_.invoke_static<Result>(id_, arguments...);
    }

private:
    friend class_ref;
    static_method(class_ref holder, jmethodID id) : holder_(std::move(holder)), id_(id) {}
    static std::string descriptor() { return detail::method_descriptor<Result, Parameters...>(); }

    class_ref holder_;
    jmethodID id_;
};

template <class Result, class... Parameters>
class instance_method<Result(Parameters...)> {
public:
    /// Dispatches on `receiver`. One that is null or of another class gives Java's exception for that.
    outcome<Result> operator()(const object& receiver, const Parameters&... arguments) const {
        return holder_.invoke<Result>(receiver, id_, arguments...);
    }

private:
    friend class_ref;
    instance_method(class_ref holder, jmethodID id) : holder_(std::move(holder)), id_(id) {}
    static std::string descriptor() { return detail::method_descriptor<Result, Parameters...>(); }

    class_ref holder_;
    jmethodID id_;
};

template <class Result, class... Arguments>
outcome<Result> object::call(std::string_view name, const Arguments&... arguments) const {
    const outcome<class_ref> holder = type();
    if (!holder)
        return holder.error();
    const auto id = holder->find_id(name, detail::method_descriptor<Result, Arguments...>(), false);
    if (!id)
        return id.error();
    return holder->invoke<Result>(*this, *id, arguments...);
}

template <class Target>
outcome<Target> object::as() const {
    JNIEnv& env = jni();
    const detail::local_frame frame(env);
    const jclass target = detail::find_described_class(env, java_type<Target>::descriptor());
    if (!target || !detail::check_cast(env, handle_, target))
        return java_exception::take(env);
    return detail::unless_thrown<Target>(env, java_type<Target>::from_java(env, handle_));
}

} // namespace jvmkit::embed
