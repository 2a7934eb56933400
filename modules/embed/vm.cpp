#include <jvmkit/embed/vm.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace jvmkit::embed {
namespace {

std::atomic<JavaVM*> running = nullptr;

/// Detaches a thread that `jni` attached, when the thread ends.
struct attachment {
    ~attachment() {
        if (JavaVM* const java = running)
            java->DetachCurrentThread();
    }
};

[[gnu::noinline]] JNIEnv& attach(JavaVM* java) {
    void* env = nullptr;
    if (java == nullptr || java->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) {
        std::fputs(java ? "jvmkit: this thread cannot join the VM\n" : "jvmkit: Java is used while no VM is running\n",
                   stderr);
        std::abort();
    }
    thread_local const attachment until_exit;
    return *static_cast<JNIEnv*>(env);
}

const char* explain(jint status) {
    switch (status) {
    case JNI_EEXIST: return "this process has already created a VM";
    case JNI_EINVAL: return "an option is not valid; standard error says which";
    default: return "the VM could not start; standard error says why";
    }
}

} // namespace

result<vm> vm::create(const std::vector<std::string>& options, decltype(JNI_CreateJavaVM)& create_java_vm) {
    std::vector<JavaVMOption> listed;
    listed.reserve(options.size());
    for (const std::string& option : options)
        listed.push_back({const_cast<char*>(option.c_str()), nullptr});
    JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(listed.size()), listed.data(), JNI_FALSE};
    JavaVM* java = nullptr;
    void* env = nullptr;
    if (const jint status = create_java_vm(&java, &env, &arguments); status != JNI_OK)
        return failure{explain(status)};
    running = java;
    // Otherwise a creator that has ended would keep the destructor waiting, on another thread.
    thread_local const attachment until_exit;
    return vm();
}

vm::~vm() {
    if (!owner_)
        return;
    JavaVM* const java = running;
    // The wait is for all non-daemon threads but one, so it must not be a daemon that waits.
    java->DetachCurrentThread();
    java->DestroyJavaVM();
    running = nullptr;
}

JNIEnv& jni() {
    JavaVM* const java = running;
    void* env = nullptr;
    if (java == nullptr || java->GetEnv(&env, JNI_VERSION_10) != JNI_OK) [[unlikely]]
        return attach(java);
    return *static_cast<JNIEnv*>(env);
}

bool is_running() {
    return running != nullptr;
}

} // namespace jvmkit::embed
