// Finding and defining classes and packages.

#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/compact_strings.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>
#include <openjdk/natives/entry.hpp>

namespace jvmkit::openjdk {
namespace {

const known_field<reference> class_data{"java/lang/Class", "classData"};
const known_class builtin_loader{"jdk/internal/loader/BuiltinClassLoader"};

/// The flags of `ClassLoader.defineClass0`.
enum lookup_flag : jint { nestmate = 0x1, hidden = 0x2, strong = 0x4, vm_annotations = 0x8 };

jclass local_class(java_thread& thread, const java_class* type) {
    return jni::local<jclass>(thread, thread.failed() ? reference{} : mirror_or_null(type));
}

class_definition definition_of(const char* name, const jbyte* bytes, jsize size, const rooted& protection_domain) {
    return {.bytes = std::as_bytes(std::span{bytes, static_cast<std::size_t>(size)}),
            .name = name != nullptr ? name : "",
            .source = "__JVM_DefineClass__",
            .protection_domain = &protection_domain};
}

} // namespace

JVMKIT_ENTRY jclass JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
    const jni::managed_scope scope{env};
    for (const java_class* type : scope.thread.vm->core.primitives) {
        if (java_name(type->primitive_type) == name)
            return local_class(scope, type);
    }
    throw_new(scope, "java/lang/ClassNotFoundException", name);
    return nullptr;
}

JVMKIT_ENTRY jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
    const jni::managed_scope scope{env};
    return local_class(scope, try_load_class(scope, boot_loader(*scope.thread.vm), name));
}

JVMKIT_ENTRY jclass JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initialize, jobject loader,
                                            jclass /*caller*/) {
    const jni::managed_scope scope{env};
    java_class* const type = try_load_class(scope, loader_of(scope, jni::resolve(loader)), name);
    if (type == nullptr && !scope.thread.failed())
        throw_new(scope, "java/lang/ClassNotFoundException", name);
    if (type != nullptr && initialize)
        initialize_class(scope, *type);
    return local_class(scope, type);
}

JVMKIT_ENTRY jclass JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring name) {
    const jni::managed_scope scope{env};
    if (name == nullptr)
        return nullptr;
    return local_class(scope, find_loaded_class(loader_of(scope, jni::resolve(loader)),
                                                classfile::internal_name(string_text(scope, jni::resolve(name)))));
}

JVMKIT_ENTRY jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                              jsize size, jobject protection_domain, const char* source) {
    const jni::managed_scope scope{env};
    const rooted domain{scope, jni::resolve(protection_domain)};
    class_definition definition = definition_of(name, bytes, size, domain);
    if (source != nullptr)
        definition.source = source;
    // A patched module's classes have the patch as their source.
    definition.trusted =
        definition.source.starts_with("jrt:/") && builtin_loader.is_instance(scope, jni::resolve(loader));
    return local_class(scope, define_class(scope, loader_of(scope, jni::resolve(loader)), definition));
}

JVMKIT_ENTRY jclass JVM_LookupDefineClass(JNIEnv* env, jclass lookup, const char* name, const jbyte* bytes, jsize size,
                                          jobject protection_domain, jboolean initialize, jint flags, jobject data) {
    const jni::managed_scope scope{env};
    java_class& host = jni::class_from(scope, lookup);
    const rooted domain{scope, jni::resolve(protection_domain)};
    class_definition definition = definition_of(name, bytes, size, domain);
    definition.source = host.name;
    definition.hidden = (flags & hidden) != 0;
    definition.weak = definition.hidden && (flags & strong) == 0;
    definition.trust_annotations = (flags & vm_annotations) != 0;
    if ((flags & nestmate) != 0)
        definition.nest_host = &nest_host_of(scope, host);
    java_class* const type = scope.thread.failed() ? nullptr : define_class(scope, *host.loader, definition);
    if (type == nullptr)
        return nullptr;

    const rooted mirror{scope, *type->mirror};
    class_data.set(scope, *mirror, jni::resolve(data));
    if (initialize)
        initialize_class(scope, *type);
    else
        link_class(scope, *type);
    return local_class(scope, type);
}

JVMKIT_ENTRY jstring JVM_GetSystemPackage(JNIEnv* env, jstring name) {
    const jni::managed_scope scope{env};
    const std::string package = string_text(scope, jni::resolve(name));
    const std::optional<std::string> source = jdk().modules->boot_package_source(package);
    if (!source)
        return nullptr;
    const module_record& module = jdk().modules->module_of(boot_loader(*scope.thread.vm), package);
    return jni::local<jstring>(
        scope, new_string(scope, module.is_named() ? "jrt:/" + module.name : modified_utf8::from_utf8(*source)));
}

JVMKIT_ENTRY jobjectArray JVM_GetSystemPackages(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return jni::local<jobjectArray>(scope, new_string_array(scope, jdk().modules->boot_packages()));
}

} // namespace jvmkit::openjdk
