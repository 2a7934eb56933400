// Questions about who is on the stack. Reflection's and method handles' own frames do not count.

#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/natives/entry.hpp>

namespace jvmkit::openjdk {
namespace {

/// The stack holds `getCallerClass`, then the method that asks, then the answer.
reference caller_class(java_thread& thread) {
    const method* asking = nullptr;
    const java_class* caller = nullptr;
    unsigned depth = 0;
    walk_stack(thread, [&](const stack_frame& frame) {
        if (depth == 1)
            asking = frame.running;
        else if (depth > 1 && !frame.running->plumbing)
            caller = frame.running->holder;
        ++depth;
        return caller == nullptr;
    });
    if (asking != nullptr && !asking->caller_sensitive) {
        throw_new(thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
        return {};
    }
    return mirror_or_null(caller);
}

constexpr builtin builtins[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", "", native<caller_class>},
};

} // namespace

std::span<const builtin> caller_builtins() {
    return builtins;
}

JVMKIT_ENTRY jclass JVM_GetCallerClass(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return jni::local<jclass>(scope, caller_class(scope));
}

JVMKIT_ENTRY jobjectArray JVM_GetClassContext(JNIEnv* env) {
    const jni::managed_scope scope{env};
    std::vector<java_class*> classes;
    walk_stack(scope, [&](const stack_frame& frame) {
        if (!frame.running->plumbing && !frame.running->flags.is_native())
            classes.push_back(frame.running->holder);
        return true;
    });
    return jni::local<jobjectArray>(scope, new_mirror_array(scope, classes));
}

JVMKIT_ENTRY jobject JVM_LatestUserDefinedLoader(JNIEnv* env) {
    const jni::managed_scope scope{env};
    reference found;
    walk_stack(scope, [&](const stack_frame& frame) {
        // Privileged classes are the accessors that reflection generates, each with a loader of its own.
        if (const java_class& holder = *frame.running->holder; !holder.loader->trusted && !holder.privileged)
            found = loader_object(holder);
        return !found;
    });
    return jni::local(scope, found);
}

} // namespace jvmkit::openjdk
