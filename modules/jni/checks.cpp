// The checking function table. Each entry checks its arguments by their C types, applies a rule for what the types do
// not say, and calls the plain function.

#include <jni/call_checker.hpp>

namespace jvmkit::jni {

namespace {

function_table plain{};

template <auto Entry>
const char* name_of = nullptr;

/// The base of all rules, which hide what they change.
struct by_types {
    static constexpr tolerance tolerated = tolerance::nothing;
    static void before(const call_checker&, auto...) {}
    static void after(auto) {}
};

struct cleans_up : by_types {
    static constexpr tolerance tolerated = tolerance::exception;
};

struct needs_object : by_types {
    static void before(const call_checker& check, jobject object) { check.type_of(object); }
};

struct throws_class : by_types {
    static void before(const call_checker& check, jclass type, const char*) { check.throwable_class(type); }
};

template <jobjectRefType Kind>
struct deletes : cleans_up {
    static void before(const call_checker& check, jobject handle) { check.deletion(handle, Kind); }
};

template <loan Kind, tolerance Tolerated = tolerance::nothing>
struct lends : by_types {
    static constexpr tolerance tolerated = Tolerated;
    static void after(const void* pointer) { call_checker::lend(Kind, pointer); }
};

struct enters_array : lends<loan::critical_array, tolerance::critical_section> {
    static void before(const call_checker& check, jarray array, jboolean*) { check.primitive_array(array); }
};
using enters_string = lends<loan::critical_string, tolerance::critical_section>;

template <loan Kind, tolerance Tolerated = tolerance::exception>
struct releases : by_types {
    static constexpr tolerance tolerated = Tolerated;
    static void before(const call_checker& check, jarray, const void* pointer, jint mode) {
        check.take_back(Kind, pointer, mode);
    }
    static void before(const call_checker& check, jstring, const void* pointer) {
        if (pointer != nullptr)
            check.take_back(Kind, pointer);
    }
};

template <value_type Type>
struct accesses : by_types {
    static void before(const call_checker& check, auto holder, jfieldID id, auto...) {
        check.field_access(holder, id, Type);
    }
};

template <value_type Type>
struct calls : by_types {
    static void before(const call_checker& check, jobject receiver, jmethodID id, auto arguments) {
        before(check, receiver, nullptr, id, arguments);
    }
    static void before(const call_checker& check, jobject receiver, jclass type, jmethodID id, auto arguments) {
        check.method_call(receiver, type, id, false, Type);
        check.method_arguments(id, arguments);
    }
    static void before(const call_checker& check, jclass type, jmethodID id, auto arguments) {
        check.method_call(nullptr, type, id, true, Type);
        check.method_arguments(id, arguments);
    }
};

struct constructs : by_types {
    static void before(const call_checker& check, jclass type, jmethodID id, auto arguments) {
        check.construction(type, id);
        check.method_arguments(id, arguments);
    }
};

/// Calls the plain `Entry`, and reports under the name of `Named`.
template <auto Entry, auto Named, class Rule, class Result, class... Parameters>
Result checked(JNIEnv* env, Parameters... arguments) {
    {
        const call_checker check(env, name_of<Named>, Rule::tolerated);
        (check.argument(arguments), ...);
        Rule::before(check, arguments...);
    }
    if constexpr (std::is_void_v<Result>) {
        (plain.*Entry)(env, arguments...);
    } else {
        const Result result = (plain.*Entry)(env, arguments...);
        Rule::after(result);
        return result;
    }
}

template <auto Entry, class Rule>
void wrap(function_table& table, const char* name) {
    name_of<Entry> = name;
    table.*Entry = checked<Entry, Entry, Rule>;
}

template <auto Entry, auto WithList, class Rule, class Result, class... Targets>
void wrap_variadic(function_table& table, const char* name) {
    name_of<Entry> = name;
    table.*Entry = variadic<Result, Targets...>::template call<checked<WithList, Entry, Rule>>;
}

#define JVMKIT_WRAP(Name, ...) wrap<&function_table::Name, __VA_ARGS__>(table, #Name)
#define JVMKIT_WRAP_FORMS(Name, Rule, ...)                                                                             \
    wrap_variadic<&function_table::Name, &function_table::Name##V, Rule, __VA_ARGS__>(table, #Name);                   \
    JVMKIT_WRAP(Name##V, Rule);                                                                                        \
    JVMKIT_WRAP(Name##A, Rule)

void wrap_members(function_table& table) {
#define JVMKIT_WRAP_CALLS(Type, Result, type)                                                                          \
    JVMKIT_WRAP_FORMS(Call##Type##Method, calls<value_type::type>, Result, jobject);                                   \
    JVMKIT_WRAP_FORMS(CallNonvirtual##Type##Method, calls<value_type::type>, Result, jobject, jclass);                 \
    JVMKIT_WRAP_FORMS(CallStatic##Type##Method, calls<value_type::type>, Result, jclass);
#define JVMKIT_WRAP_MEMBERS(Type, Value, type)                                                                         \
    JVMKIT_WRAP_CALLS(Type, Value, type)                                                                               \
    JVMKIT_WRAP(Get##Type##Field, accesses<value_type::type>);                                                         \
    JVMKIT_WRAP(Set##Type##Field, accesses<value_type::type>);                                                         \
    JVMKIT_WRAP(GetStatic##Type##Field, accesses<value_type::type>);                                                   \
    JVMKIT_WRAP(SetStatic##Type##Field, accesses<value_type::type>);
    JVMKIT_JNI_PRIMITIVES(JVMKIT_WRAP_MEMBERS)
    JVMKIT_WRAP_MEMBERS(Object, jobject, reference)
    JVMKIT_WRAP_CALLS(Void, void, void_)
    JVMKIT_WRAP_FORMS(NewObject, constructs, jobject, jclass);
    JVMKIT_WRAP(GetFieldID, by_types);
    JVMKIT_WRAP(GetStaticFieldID, by_types);
    JVMKIT_WRAP(GetMethodID, by_types);
    JVMKIT_WRAP(GetStaticMethodID, by_types);
    JVMKIT_WRAP(FromReflectedField, needs_object);
    JVMKIT_WRAP(FromReflectedMethod, needs_object);
    JVMKIT_WRAP(ToReflectedField, by_types);
    JVMKIT_WRAP(ToReflectedMethod, by_types);
}

void wrap_arrays(function_table& table) {
#define JVMKIT_WRAP_ARRAY(Type, Element, type)                                                                         \
    JVMKIT_WRAP(New##Type##Array, by_types);                                                                           \
    JVMKIT_WRAP(Get##Type##ArrayElements, lends<loan::elements>);                                                      \
    JVMKIT_WRAP(Release##Type##ArrayElements, releases<loan::elements>);                                               \
    JVMKIT_WRAP(Get##Type##ArrayRegion, by_types);                                                                     \
    JVMKIT_WRAP(Set##Type##ArrayRegion, by_types);
    JVMKIT_JNI_PRIMITIVES(JVMKIT_WRAP_ARRAY)
    JVMKIT_WRAP(GetArrayLength, by_types);
    JVMKIT_WRAP(NewObjectArray, by_types);
    JVMKIT_WRAP(GetObjectArrayElement, by_types);
    JVMKIT_WRAP(SetObjectArrayElement, by_types);
    JVMKIT_WRAP(GetPrimitiveArrayCritical, enters_array);
    JVMKIT_WRAP(ReleasePrimitiveArrayCritical, releases<loan::critical_array, tolerance::critical_section>);
}

void wrap_strings(function_table& table) {
    JVMKIT_WRAP(NewString, by_types);
    JVMKIT_WRAP(NewStringUTF, by_types);
    JVMKIT_WRAP(GetStringLength, by_types);
    JVMKIT_WRAP(GetStringUTFLength, by_types);
    JVMKIT_WRAP(GetStringRegion, by_types);
    JVMKIT_WRAP(GetStringUTFRegion, by_types);
    JVMKIT_WRAP(GetStringChars, lends<loan::utf16>);
    JVMKIT_WRAP(ReleaseStringChars, releases<loan::utf16>);
    JVMKIT_WRAP(GetStringUTFChars, lends<loan::utf8>);
    JVMKIT_WRAP(ReleaseStringUTFChars, releases<loan::utf8>);
    JVMKIT_WRAP(GetStringCritical, enters_string);
    JVMKIT_WRAP(ReleaseStringCritical, releases<loan::critical_string, tolerance::critical_section>);
}

/// `GetObjectRefType` stays plain, since it is the way to ask about an invalid reference.
void wrap_references(function_table& table) {
    JVMKIT_WRAP(NewLocalRef, by_types);
    JVMKIT_WRAP(DeleteLocalRef, deletes<JNILocalRefType>);
    JVMKIT_WRAP(NewGlobalRef, by_types);
    JVMKIT_WRAP(DeleteGlobalRef, deletes<JNIGlobalRefType>);
    JVMKIT_WRAP(NewWeakGlobalRef, lends<loan::weak_reference>);
    JVMKIT_WRAP(DeleteWeakGlobalRef, deletes<JNIWeakGlobalRefType>);
    JVMKIT_WRAP(EnsureLocalCapacity, by_types);
    JVMKIT_WRAP(PushLocalFrame, cleans_up);
    JVMKIT_WRAP(PopLocalFrame, cleans_up);
    JVMKIT_WRAP(IsSameObject, cleans_up);
}

void wrap_classes_and_objects(function_table& table) {
    JVMKIT_WRAP(GetVersion, by_types);
    JVMKIT_WRAP(GetJavaVM, by_types);
    JVMKIT_WRAP(DefineClass, by_types);
    JVMKIT_WRAP(FindClass, by_types);
    JVMKIT_WRAP(GetSuperclass, by_types);
    JVMKIT_WRAP(IsAssignableFrom, by_types);
    JVMKIT_WRAP(GetModule, by_types);
    JVMKIT_WRAP(RegisterNatives, by_types);
    JVMKIT_WRAP(UnregisterNatives, by_types);
    JVMKIT_WRAP(AllocObject, by_types);
    JVMKIT_WRAP(GetObjectClass, needs_object);
    JVMKIT_WRAP(IsInstanceOf, by_types);
    JVMKIT_WRAP(MonitorEnter, by_types);
    JVMKIT_WRAP(MonitorExit, cleans_up);
    JVMKIT_WRAP(NewDirectByteBuffer, by_types);
    JVMKIT_WRAP(GetDirectBufferAddress, by_types);
    JVMKIT_WRAP(GetDirectBufferCapacity, by_types);
}

void wrap_exceptions(function_table& table) {
    JVMKIT_WRAP(Throw, by_types);
    JVMKIT_WRAP(ThrowNew, throws_class);
    JVMKIT_WRAP(ExceptionCheck, cleans_up);
    JVMKIT_WRAP(ExceptionOccurred, cleans_up);
    JVMKIT_WRAP(ExceptionClear, cleans_up);
    JVMKIT_WRAP(ExceptionDescribe, cleans_up);
    JVMKIT_WRAP(FatalError, cleans_up);
}

} // namespace

void enable_checks(stack_printer print_stack) {
    call_checker::print_stack = print_stack;
    function_table& table = installed_functions();
    plain = table;
    wrap_members(table);
    wrap_arrays(table);
    wrap_strings(table);
    wrap_references(table);
    wrap_classes_and_objects(table);
    wrap_exceptions(table);
}

} // namespace jvmkit::jni
