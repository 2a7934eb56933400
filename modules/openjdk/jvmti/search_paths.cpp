// Adding to where the boot and system loaders look.

#include <archive/boot_class_path.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/jvmti/environment.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/library.hpp>

namespace jvmkit::openjdk::jvmti {
namespace {

const known_field<reference> system_loader{"java/lang/ClassLoader", "scl"};

std::string early_additions;

jvmtiError add_to_boot_search(jvmtiEnv*, const char* path) {
    if (path == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    if (!jdk().boot_path->append(path))
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    if (!is_live())
        early_additions.append(":").append(path);
    return JVMTI_ERROR_NONE;
}

jvmtiError add_to_system_search(jvmtiEnv*, const char* path) {
    if (path == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    return with_thread([&](java_thread& thread) {
        const local_frame frame{thread};
        const jobject loader = jni::local(thread, system_loader.get_static(thread));
        const safe_region in_jni{thread};
        JNIEnv& java = *jni::env_of(thread);
        const jmethodID append = java.GetMethodID(java.GetObjectClass(loader), "appendToClassPathForInstrumentation",
                                                  "(Ljava/lang/String;)V");
        const jstring text = append != nullptr ? java.NewStringUTF(modified_utf8::from_utf8(path).c_str()) : nullptr;
        if (text != nullptr)
            java.CallVoidMethod(loader, append, text);
        if (!java.ExceptionCheck())
            return JVMTI_ERROR_NONE;
        java.ExceptionClear();
        return append == nullptr ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED : JVMTI_ERROR_INTERNAL;
    });
}

} // namespace

const std::string& early_boot_path() {
    return early_additions;
}

void add_search_path_functions(function_table& table) {
    table.AddToBootstrapClassLoaderSearch = add_to_boot_search;
    table.AddToSystemClassLoaderSearch = add_to_system_search;
}

} // namespace jvmkit::openjdk::jvmti
