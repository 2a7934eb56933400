#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <jni.h>

#include <optional>

namespace jvmkit::jni {

/// A string's own storage, until the next safepoint.
struct string_contents {
    const void* units = nullptr; ///< Bytes if `latin1`, else `char16_t`.
    std::int32_t length = 0;     ///< In units.
    bool latin1 = false;
};

struct direct_buffer {
    void* start = nullptr;
    jlong capacity = 0;
};

/// What JNI must ask the class library. Threads are managed, and failure leaves an exception pending.
class host {
public:
    /// The loader that `FindClass` uses on this thread now.
    virtual class_loader& caller_loader(java_thread& thread) = 0;
    /// The VM's side of a `ClassLoader`; null stands for the boot loader.
    virtual class_loader& loader_of(java_thread& thread, reference loader) = 0;
    virtual reference module_of(java_thread& thread, java_class& type) = 0;

    // Members, from and to `java.lang.reflect` objects.
    virtual method* reflected_method(java_thread& thread, reference executable) = 0;
    virtual field* reflected_field(java_thread& thread, reference field_object) = 0;
    virtual reference reflect(java_thread& thread, method& target) = 0;
    virtual reference reflect(java_thread& thread, field& target) = 0;

    /// Reaches no safepoint.
    virtual string_contents contents_of(java_thread& thread, reference string) = 0;

    virtual reference new_direct_buffer(java_thread& thread, direct_buffer memory) = 0;
    /// None unless the object, which is not null, is a direct buffer.
    virtual std::optional<direct_buffer> direct_buffer_of(java_thread& thread, reference object) = 0;

    /// Prints an exception, which is no longer pending, with its stack trace.
    virtual void describe_exception(java_thread& thread, reference exception) = 0;

    /// Gives a thread that has just attached its `java.lang.Thread`. `name` and `group` may be null.
    virtual bool adopt_thread(java_thread& thread, const char* name, reference group, bool daemon) = 0;
    /// Ends a thread's life in Java, uncaught exception included. JNI then detaches it.
    virtual void retire_thread(java_thread& thread) = 0;
    /// Waits for the other non-daemon threads, and shuts down. JNI attaches the caller first if need be, and afterwards
    /// leaves the managed state for good, without detaching it.
    virtual void destroy_vm(java_thread& thread) = 0;

    /// Answers `GetEnv` for a version that is not JNI's; null if there is no such interface. The thread is not managed.
    virtual void* other_interface(jint /*version*/) { return nullptr; }

protected:
    ~host() = default;
};

} // namespace jvmkit::jni
