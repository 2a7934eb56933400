#pragma once

#include <jni/checks.hpp>
#include <jni/function_table.hpp>

namespace jvmkit::jni {

/// What a function may be called in spite of. Each level includes those before it.
enum class tolerance : std::uint8_t { nothing, exception, critical_section };

/// What native code is handed and must give back.
enum class loan : std::uint8_t { elements, utf16, utf8, critical_array, critical_string, weak_reference };

/// Checks one call of a JNI function, and keeps its thread managed meanwhile. A misuse that the VM would survive gets a
/// warning, and any other aborts the process.
class call_checker {
public:
    static inline stack_printer print_stack = nullptr;

    call_checker(JNIEnv* env, const char* function, tolerance tolerated);

    // What an argument's C type promises. Only a plain `jobject` may be null.
    void argument(jobject handle) const;
    void argument(jclass mirror) const;
    void argument(jstring string) const;
    void argument(jthrowable exception) const;
    void argument(jarray array) const;
    void argument(jobjectArray array) const { array_of(array, value_type::reference); }
#define JVMKIT_CHECK_ARRAY(Type, Element, type)                                                                        \
    void argument(Element##Array array) const { array_of(array, value_type::type); }
    JVMKIT_JNI_PRIMITIVES(JVMKIT_CHECK_ARRAY)
#undef JVMKIT_CHECK_ARRAY
    void argument(jfieldID id) const { require(id != nullptr, "the field ID is null"); }
    void argument(jmethodID id) const { require(id != nullptr, "the method ID is null"); }
    void argument(const auto& /*plain_data*/) const {}

    /// The class of an object that must not be null.
    java_class& type_of(jobject handle) const;
    void primitive_array(jarray array) const;
    void throwable_class(jclass mirror) const;
    void deletion(jobject handle, jobjectRefType expected) const;

    void field_access(jobject holder, jfieldID id, value_type type) const;
    void field_access(jclass holder, jfieldID id, value_type type) const;

    /// One of `receiver` and `mirror` may be null.
    void method_call(jobject receiver, jclass mirror, jmethodID id, bool is_static, value_type result) const;
    void construction(jclass mirror, jmethodID id) const;
    void method_arguments(jmethodID id, const jvalue* values) const;
    void method_arguments(jmethodID id, va_list values) const;

    /// Ignores null, which is how a function fails.
    static void lend(loan kind, const void* pointer);
    void take_back(loan kind, const void* pointer, jint mode = 0) const;

private:
    static java_thread& owner_of(JNIEnv* env, const char* function);

    jobjectRefType kind_of(jobject handle) const;
    void array_of(jarray array, value_type element) const;
    void member_of(const java_class& type, const member& used, bool is_static) const;
    void field_of(const java_class& holder, jfieldID id, bool is_static, value_type type) const;
    void expect(bool holds, std::string_view expected, const java_class& found) const;
    void require(bool holds, std::string_view cause) const;
    void warn(std::string_view cause) const;

    const char* function_;
    managed_scope scope_;
};

} // namespace jvmkit::jni
