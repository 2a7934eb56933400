// The process's one VM: its function tables, its threads' environments, and the invocation interface.

#include <jni/function_table.hpp>

#include <algorithm>
#include <array>

namespace jvmkit::jni {

namespace {

runtime* the_vm = nullptr;
host* the_host = nullptr;
function_table functions{};
std::atomic<bool> destroyed = false;
thread_local java_thread* this_thread = nullptr;

jint get_env(JavaVM*, void** env, jint version) {
    *env = the_host->other_interface(version);
    if (*env != nullptr)
        return JNI_OK;
    if (this_thread == nullptr || destroyed)
        return JNI_EDETACHED;
    if (!is_supported_version(version))
        return JNI_EVERSION;
    *env = env_of(*this_thread);
    return JNI_OK;
}

bool attach_this_thread(const JavaVMAttachArgs* options, bool daemon) {
    java_thread& thread = attach_thread(*the_vm);
    env_of(thread);
    const bool described = options != nullptr && is_supported_version(options->version);
    if (!the_host->adopt_thread(thread, described ? options->name : nullptr,
                                described ? resolve(options->group) : reference{}, daemon)) {
        detach_thread(thread);
        return false;
    }
    leave_managed(thread);
    return true;
}

template <bool Daemon>
jint attach_current_thread(JavaVM*, void** env, void* options) {
    if (destroyed || (this_thread == nullptr && !attach_this_thread(static_cast<JavaVMAttachArgs*>(options), Daemon)))
        return JNI_ERR;
    *env = env_of(*this_thread);
    return JNI_OK;
}

jint detach_current_thread(JavaVM*) {
    if (this_thread == nullptr || destroyed)
        return JNI_OK;
    java_thread& thread = *this_thread;
    if (thread.newest != nullptr)
        return JNI_ERR;
    enter_managed(thread);
    the_host->retire_thread(thread);
    detach_thread(thread);
    return JNI_OK;
}

jint destroy_java_vm(JavaVM* vm) {
    char name[] = "DestroyJavaVM";
    JavaVMAttachArgs options{JNI_VERSION_1_2, name, nullptr};
    void* env = nullptr;
    if (attach_current_thread<false>(vm, &env, &options) != JNI_OK)
        return JNI_ERR;
    the_host->destroy_vm(managed_scope(*this_thread));
    destroyed = true;
    return JNI_OK;
}

constexpr JNIInvokeInterface_ invocation_functions{
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread<false>,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_current_thread<true>,
};

JavaVM invocation_interface{&invocation_functions};

jint get_version(JNIEnv*) {
    return JNI_VERSION_10;
}

jint get_java_vm(JNIEnv*, JavaVM** vm) {
    *vm = java_vm();
    return JNI_OK;
}

} // namespace

void install(runtime& vm, host& library) {
    the_vm = &vm;
    the_host = &library;
    functions.GetVersion = get_version;
    functions.GetJavaVM = get_java_vm;
    add_array_functions(functions);
    add_call_functions(functions);
    add_class_functions(functions);
    add_exception_functions(functions);
    add_field_functions(functions);
    add_object_functions(functions);
    add_reference_functions(functions);
    add_string_functions(functions);
}

function_table& installed_functions() {
    return functions;
}

host& installed_host() {
    return *the_host;
}

JavaVM* java_vm() {
    return &invocation_interface;
}

bool is_supported_version(jint version) {
    constexpr std::array versions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                  JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};
    return std::ranges::find(versions, version) != versions.end();
}

JNIEnv* detail::make_environment(java_thread& thread) {
    auto* env = new environment{{&functions}, thread};
    thread.context->environment = env;
    thread.context->free_environment = [](void* owned) {
        delete static_cast<environment*>(owned);
        this_thread = nullptr;
    };
    this_thread = &thread;
    return env;
}

java_thread* current_thread() {
    return this_thread;
}

} // namespace jvmkit::jni
