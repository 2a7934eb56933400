// java.lang.Module tells the VM of each module, and of each change to what it reads and exports.

#include <jvmkit/runtime/strings.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>
#include <openjdk/natives/entry.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

const known_field<module_record*> module_pointer{"java/lang/Module", "vmRecord"};
const known_field<reference> module_name{"java/lang/Module", "name"};
const known_field<reference> module_loader{"java/lang/Module", "loader"};

std::string text_or_empty(java_thread& thread, reference string) {
    return string ? string_text(thread, string) : std::string{};
}

std::string package_name(java_thread& thread, reference string) {
    return classfile::internal_name(text_or_empty(thread, string));
}

module_record& record_of(java_thread& thread, jobject module) {
    if (module_record* const named = module_pointer.get(thread, jni::resolve(module)))
        return *named;
    return jdk().modules->module_of(loader_of(thread, module_loader.get(thread, jni::resolve(module))), {});
}

void add_exports(java_thread& thread, jobject module, jstring package, const auto& to) {
    const module_record& from = record_of(thread, module);
    const std::string name = package_name(thread, jni::resolve(package));
    if (from.is_named() && !from.open && !jdk().modules->add_exports(from, name, to))
        throw_new(thread, "java/lang/IllegalArgumentException",
                  fmt::format("Package {} not found in module {}", name, from.name));
}

} // namespace

JVMKIT_ENTRY void JVM_DefineModule(JNIEnv* env, jobject module, jboolean open, jstring version, jstring location,
                                   jobjectArray packages) {
    const jni::managed_scope scope{env};
    const reference object = jni::resolve(module);
    std::vector<std::string> names(packages != nullptr ? array_length(scope, jni::resolve(packages)) : 0);
    for (std::int32_t i = 0; i < std::ssize(names); ++i)
        names[i] = package_name(scope, read_element(scope, jni::resolve(packages), i));

    module_record record{.name = string_text(scope, module_name.get(scope, object)),
                         .version = text_or_empty(scope, jni::resolve(version)),
                         .location = text_or_empty(scope, jni::resolve(location)),
                         .open = open != JNI_FALSE,
                         .loader = &loader_of(scope, module_loader.get(scope, object))};
    const bool is_base = record.name == jdk().modules->java_base().name;
    if (is_base && !record.loader->is_boot())
        return throw_new(scope, "java/lang/IllegalArgumentException", "Class loader must be the boot class loader");
    const result<module_record*> defined = jdk().modules->define(std::move(record), object, names);
    if (!defined)
        return throw_new(scope, "java/lang/IllegalStateException", defined.error().message);
    module_pointer.set(scope, object, *defined);
    if (is_base)
        patch_early_mirrors(scope);
}

JVMKIT_ENTRY void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
    const jni::managed_scope scope{env};
    jdk().modules->set_unnamed_module(boot_loader(*scope.thread.vm), jni::resolve(module));
}

JVMKIT_ENTRY void JVM_AddReadsModule(JNIEnv* env, jobject from, jobject to) {
    const jni::managed_scope scope{env};
    jdk().modules->add_reads(record_of(scope, from), to != nullptr ? &record_of(scope, to) : nullptr);
}

JVMKIT_ENTRY void JVM_AddModuleExports(JNIEnv* env, jobject from, jstring package, jobject to) {
    const jni::managed_scope scope{env};
    add_exports(scope, from, package, record_of(scope, to));
}

JVMKIT_ENTRY void JVM_AddModuleExportsToAll(JNIEnv* env, jobject from, jstring package) {
    add_exports(jni::managed_scope{env}, from, package, module_graph::audience::everyone);
}

JVMKIT_ENTRY void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject from, jstring package) {
    add_exports(jni::managed_scope{env}, from, package, module_graph::audience::unnamed_modules);
}

} // namespace jvmkit::openjdk
