#include <jvmkit/embed/class_ref.hpp>

#include <jvmkit/support/modified_utf8.hpp>

#include <exception>
#include <limits>

namespace jvmkit::embed {
namespace {

/// As JNI spells it.
std::string internal_name(std::string_view class_name) {
    std::string name = modified_utf8::from_utf8(class_name);
    std::ranges::replace(name, '.', '/');
    return name;
}

void throw_new(JNIEnv& env, std::string_view class_name, std::string_view message) {
    const detail::local_frame frame(env);
    const jclass type = env.FindClass(internal_name(class_name).c_str());
    if (type == nullptr)
        return;
    if (env.IsAssignableFrom(type, env.FindClass("java/lang/Throwable")))
        env.ThrowNew(type, modified_utf8::from_utf8(message).c_str());
    else
        throw_new(env, "java.lang.IllegalArgumentException", std::string(class_name) + " is not a Throwable");
}

std::string text_from(const object& throwable, std::string_view getter) {
    const auto text = throwable.call<std::string>(getter);
    return text ? *text : std::string();
}

} // namespace

object::object(jobject other) : handle_(other ? jni().NewGlobalRef(other) : nullptr) {}

object::~object() {
    if (handle_ && is_running())
        jni().DeleteGlobalRef(handle_);
}

bool object::operator==(const object& other) const {
    return jni().IsSameObject(handle_, other.handle_);
}

outcome<class_ref> object::type() const {
    JNIEnv& env = jni();
    if (!detail::check_not_null(env, handle_))
        return java_exception::take(env);
    const detail::local_frame frame(env);
    return class_ref(env.GetObjectClass(handle_));
}

java_exception::java_exception(std::string_view class_name, std::string_view message) {
    JNIEnv& env = jni();
    throw_new(env, class_name, message);
    *this = take(env);
}

java_exception java_exception::take(JNIEnv& env) {
    const detail::local_frame frame(env);
    const jthrowable thrown = env.ExceptionOccurred();
    env.ExceptionClear();
    return java_exception(object(thrown));
}

bool java_exception::is(std::string_view class_name) const {
    const outcome<class_ref> type = find_class(class_name);
    return type && jni().IsInstanceOf(throwable_.get(), type->get());
}

std::string java_exception::message() const {
    return text_from(throwable_, "getMessage");
}

std::string java_exception::describe() const {
    return text_from(throwable_, "toString");
}

outcome<jmethodID> class_ref::find_id(std::string_view name, const std::string& descriptor, bool is_static) const {
    JNIEnv& env = jni();
    const auto look_up = is_static ? &JNIEnv::GetStaticMethodID : &JNIEnv::GetMethodID;
    return detail::unless_thrown(env,
                                 (env.*look_up)(get(), modified_utf8::from_utf8(name).c_str(), descriptor.c_str()));
}

outcome<class_ref> find_class(std::string_view name) {
    JNIEnv& env = jni();
    const detail::local_frame frame(env);
    return detail::unless_thrown(env, class_ref(env.FindClass(internal_name(name).c_str())));
}

outcome<object> make_string(std::string_view text) {
    JNIEnv& env = jni();
    const detail::local_frame frame(env);
    return detail::unless_thrown(env, object(java_type<std::string>::to_java(env, text)));
}

jobject java_type<std::string>::to_java(JNIEnv& env, std::string_view text) {
    if (env.ExceptionCheck() || !detail::check_length(env, text.size()))
        return nullptr;
    return env.NewStringUTF(modified_utf8::from_utf8(text).c_str());
}

std::string java_type<std::string>::from_java(JNIEnv& env, jobject string) {
    if (env.ExceptionCheck() || !detail::check_not_null(env, string))
        return {};
    const char* const encoded = env.GetStringUTFChars(static_cast<jstring>(string), nullptr);
    if (encoded == nullptr)
        return {};
    std::string text = modified_utf8::to_utf8(encoded);
    env.ReleaseStringUTFChars(static_cast<jstring>(string), encoded);
    return text;
}

std::string detail::class_descriptor(std::string_view class_name) {
    return 'L' + internal_name(class_name) + ';';
}

jclass detail::find_described_class(JNIEnv& env, std::string_view descriptor) {
    const std::string name(descriptor.starts_with('L') ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
    return env.FindClass(name.c_str());
}

bool detail::check_not_null(JNIEnv& env, jobject value) {
    if (value == nullptr)
        throw_new(env, "java.lang.NullPointerException", "C++ code needs an object, but has null");
    return value != nullptr;
}

bool detail::check_cast(JNIEnv& env, jobject value, jclass type) {
    if (env.IsInstanceOf(value, type))
        return true;
    // Class.cast words the message.
    env.Throw(static_cast<jthrowable>(class_ref(type).call<object>("cast", object(value)).error().throwable().get()));
    return false;
}

bool detail::check_length(JNIEnv& env, std::size_t length) {
    const bool fits = length <= std::numeric_limits<jsize>::max();
    if (!fits)
        throw_new(env, "java.lang.OutOfMemoryError", "Requested array size exceeds VM limit");
    return fits;
}

void detail::rethrow_in_java(JNIEnv& env) {
    env.ExceptionClear();
    try {
        throw;
    } catch (const std::exception& error) {
        throw_new(env, "java.lang.RuntimeException", error.what());
    } catch (...) {
        throw_new(env, "java.lang.RuntimeException", "a C++ exception that is no std::exception");
    }
}

} // namespace jvmkit::embed
