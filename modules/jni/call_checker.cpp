#include <jni/call_checker.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <set>

namespace jvmkit::jni {

namespace {

/// The loans that are out. One array may be in several critical sections at once.
struct ledger {
    std::mutex mutex;
    std::multiset<std::pair<loan, const void*>> loans;
};

/// Never destroyed: daemon threads go on calling JNI while the process exits.
ledger& the_ledger() {
    static ledger& made = *new ledger;
    return made;
}

bool is_lent(loan kind, const void* pointer) {
    const std::lock_guard lock(the_ledger().mutex);
    return the_ledger().loans.contains({kind, pointer});
}

thread_local int critical_sections = 0;

bool is_critical(loan kind) {
    return kind == loan::critical_array || kind == loan::critical_string;
}

void report(std::string_view severity, const char* function, std::string_view cause) {
    std::fputs(fmt::format("{} in native method: {}: {}\n", severity, function, cause).c_str(), stderr);
    if (java_thread* const thread = current_thread())
        call_checker::print_stack(managed_scope(*thread));
}

[[noreturn]] void fail(const char* function, std::string_view cause) {
    report("FATAL ERROR", function, cause);
    std::signal(SIGABRT, SIG_DFL); // This is no crash of the VM, to be reported again.
    std::abort();
}

bool is_throwable(const java_class& type) {
    return type.name == "java/lang/Throwable" || (type.super != nullptr && is_throwable(*type.super));
}

std::string_view name_of(value_type type) {
    constexpr std::array<std::string_view, value_type_count> names{"void", "boolean", "byte",  "char",   "short",
                                                                   "int",  "long",    "float", "double", "object"};
    return names[static_cast<std::size_t>(type)];
}

std::string_view name_of(jobjectRefType kind) {
    return kind == JNILocalRefType ? "local" : kind == JNIGlobalRefType ? "global" : "weak global";
}

std::string name_of(const member& used) {
    return fmt::format("{}.{}", external_name(*used.holder), used.name());
}

} // namespace

call_checker::call_checker(JNIEnv* env, const char* function, tolerance tolerated)
    : function_(function), scope_(owner_of(env, function)) {
    if (tolerated < tolerance::critical_section && critical_sections > 0)
        warn("called inside a critical section");
    if (tolerated < tolerance::exception && scope_.thread.failed())
        warn(fmt::format("called with {} pending", external_name(class_of(scope_, scope_.thread.exception))));
}

/// Does not look into `env`, which is gone if its thread has ended.
java_thread& call_checker::owner_of(JNIEnv* env, const char* function) {
    java_thread* const thread = current_thread();
    if (thread == nullptr || env_of(*thread) != env)
        fail(function, "the JNIEnv belongs to another thread");
    return *thread;
}

void call_checker::argument(jobject handle) const {
    if (handle != nullptr)
        kind_of(handle);
}

void call_checker::argument(jclass mirror) const {
    const java_class& type = type_of(mirror);
    expect(type.kind == object_kind::mirror, "a class", type);
}

void call_checker::argument(jstring string) const {
    const java_class& type = type_of(string);
    expect(type.name == "java/lang/String", "a string", type);
}

void call_checker::argument(jthrowable exception) const {
    const java_class& type = type_of(exception);
    expect(is_throwable(type), "a Throwable", type);
}

void call_checker::argument(jarray array) const {
    const java_class& type = type_of(array);
    expect(type.is_array(), "an array", type);
}

java_class& call_checker::type_of(jobject handle) const {
    argument(handle);
    const reference object = resolve(handle);
    require(static_cast<bool>(object), "the reference is null");
    return class_of(scope_, object);
}

void call_checker::primitive_array(jarray array) const {
    const java_class& type = type_of(array);
    expect(is_primitive(type.element_type), "an array of primitives", type);
}

void call_checker::throwable_class(jclass mirror) const {
    const java_class& type = class_from(scope_, mirror);
    expect(is_throwable(type), "a subclass of Throwable", type);
}

void call_checker::deletion(jobject handle, jobjectRefType expected) const {
    if (handle == nullptr)
        return;
    if (const jobjectRefType kind = kind_of(handle); kind != expected)
        fail(function_, fmt::format("the reference is {}, not {}", name_of(kind), name_of(expected)));
    if (expected == JNIWeakGlobalRefType)
        take_back(loan::weak_reference, handle);
}

void call_checker::field_access(jobject holder, jfieldID id, value_type type) const {
    field_of(type_of(holder), id, false, type);
}

void call_checker::field_access(jclass holder, jfieldID id, value_type type) const {
    field_of(class_from(scope_, holder), id, true, type);
}

void call_checker::method_call(jobject receiver, jclass mirror, jmethodID id, bool is_static, value_type result) const {
    const method& target = method_from(id);
    member_of(mirror != nullptr ? class_from(scope_, mirror) : *target.holder, target, is_static);
    // A null receiver is a `NullPointerException`.
    if (resolve(receiver))
        member_of(type_of(receiver), target, is_static);
    // Dropping a result is harmless, and common.
    if (result != target.type && result != value_type::void_)
        warn(fmt::format("{} returns {}, not {}", name_of(target), name_of(target.type), name_of(result)));
}

void call_checker::construction(jclass mirror, jmethodID id) const {
    member_of(class_from(scope_, mirror), method_from(id), false);
    if (method_from(id).name() != "<init>")
        warn(fmt::format("{} is not a constructor", name_of(method_from(id))));
}

void call_checker::method_arguments(jmethodID id, const jvalue* values) const {
    for (const classfile::described_type parameter : classfile::method_descriptor(method_from(id).descriptor())) {
        require(values != nullptr, "the array of arguments is null");
        if (parameter.type == value_type::reference)
            argument(values->l);
        ++values;
    }
}

void call_checker::method_arguments(jmethodID id, va_list values) const {
    va_list copy;
    va_copy(copy, values);
    for (const classfile::described_type parameter : classfile::method_descriptor(method_from(id).descriptor())) {
        const jvalue value = next_argument(parameter.type, copy);
        if (parameter.type == value_type::reference)
            argument(value.l);
    }
    va_end(copy);
}

void call_checker::lend(loan kind, const void* pointer) {
    if (pointer == nullptr)
        return;
    critical_sections += is_critical(kind);
    const std::lock_guard lock(the_ledger().mutex);
    the_ledger().loans.emplace(kind, pointer);
}

void call_checker::take_back(loan kind, const void* pointer, jint mode) const {
    require(mode == 0 || mode == JNI_COMMIT || mode == JNI_ABORT, "the mode is not 0, JNI_COMMIT or JNI_ABORT");
    require(is_lent(kind, pointer), "the pointer was not handed out by the matching function, or was released before");
    if (kind == loan::elements && mode == JNI_COMMIT)
        return;
    critical_sections -= is_critical(kind);
    const std::lock_guard lock(the_ledger().mutex);
    the_ledger().loans.extract({kind, pointer});
}

/// A slot that was freed holds null. So may a weak one that is in use, hence the ledger.
jobjectRefType call_checker::kind_of(jobject handle) const {
    const auto* const root = reinterpret_cast<const reference*>(handle);
    if (scope_.thread.context->locals.contains(root) && *root)
        return JNILocalRefType;
    if (scope_.thread.vm->global_roots.contains(root) && *root)
        return JNIGlobalRefType;
    require(is_lent(loan::weak_reference, handle),
            "the reference is invalid: deleted, or local to another thread or to a call that has returned");
    return JNIWeakGlobalRefType;
}

void call_checker::array_of(jarray array, value_type element) const {
    if (const java_class& type = type_of(array); type.element_type != element)
        expect(false, fmt::format("an array of {}", name_of(element)), type);
}

void call_checker::member_of(const java_class& type, const member& used, bool is_static) const {
    if (used.flags.is_static() != is_static)
        fail(function_, fmt::format("{} is {}static", name_of(used), is_static ? "not " : ""));
    if (!is_subtype(type, *used.holder))
        fail(function_, fmt::format("{} is not a member of {}", name_of(used), external_name(type)));
}

void call_checker::field_of(const java_class& holder, jfieldID id, bool is_static, value_type type) const {
    const field& used = field_from(id);
    member_of(holder, used, is_static);
    if (used.type != type)
        fail(function_, fmt::format("{} has the type {}, not {}", name_of(used), name_of(used.type), name_of(type)));
}

void call_checker::expect(bool holds, std::string_view expected, const java_class& found) const {
    if (!holds)
        fail(function_, fmt::format("expected {}, but got {}", expected, external_name(found)));
}

void call_checker::require(bool holds, std::string_view cause) const {
    if (!holds)
        fail(function_, cause);
}

void call_checker::warn(std::string_view cause) const {
    report("WARNING", function_, cause);
}

} // namespace jvmkit::jni
