// What the JDK's native libraries get from the VM in place of the C library.

#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/natives/entry.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

namespace jvmkit::openjdk {

JVMKIT_ENTRY void* JVM_LoadLibrary(const char* path, jboolean throw_on_failure) {
    void* const handle = dlopen(path, RTLD_LAZY);
    if (handle == nullptr && throw_on_failure) {
        const std::string message = modified_utf8::from_utf8(fmt::format("{}: {}", path, dlerror()));
        throw_new(jni::managed_scope{*jni::current_thread()}, "java/lang/UnsatisfiedLinkError", message);
    }
    return handle;
}

JVMKIT_ENTRY void JVM_UnloadLibrary(void* handle) {
    dlclose(handle);
}

JVMKIT_ENTRY void* JVM_FindLibraryEntry(void* handle, const char* symbol) {
    return dlsym(handle, symbol);
}

JVMKIT_ENTRY jboolean JVM_IsSupportedJNIVersion(jint version) {
    return jni::is_supported_version(version);
}

JVMKIT_ENTRY char* JVM_NativePath(char* path) {
    return path;
}

JVMKIT_ENTRY void* JVM_RawMonitorCreate() {
    return new std::recursive_mutex;
}

JVMKIT_ENTRY void JVM_RawMonitorDestroy(void* monitor) {
    delete static_cast<std::recursive_mutex*>(monitor);
}

JVMKIT_ENTRY jint JVM_RawMonitorEnter(void* monitor) {
    static_cast<std::recursive_mutex*>(monitor)->lock();
    return 0;
}

JVMKIT_ENTRY void JVM_RawMonitorExit(void* monitor) {
    static_cast<std::recursive_mutex*>(monitor)->unlock();
}

/// Unlike `vsnprintf`, gives -1 if the text does not fit.
JVMKIT_ENTRY int jio_vsnprintf(char* buffer, std::size_t size, const char* format, std::va_list arguments) {
    const int length = std::vsnprintf(buffer, size, format, arguments);
    return static_cast<std::size_t>(length) < size ? length : -1;
}

JVMKIT_ENTRY int jio_snprintf(char* buffer, std::size_t size, const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

JVMKIT_ENTRY int jio_vfprintf(std::FILE* stream, const char* format, std::va_list arguments) {
    return std::vfprintf(stream, format, arguments);
}

JVMKIT_ENTRY int jio_fprintf(std::FILE* stream, const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int length = jio_vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

} // namespace jvmkit::openjdk
