// What the JDK's classes mean to the VM beyond their bytecode, worked out as each is defined.

#include <jvmkit/classfile/annotations.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <openjdk/intrinsics.hpp>
#include <openjdk/invoke/linkage.hpp>
#include <openjdk/known.hpp>
#include <openjdk/library.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>
#include <openjdk/native_binding.hpp>
#include <openjdk/reflection/classes.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

const known_class accessor_loader{"jdk/internal/reflect/DelegatingClassLoader"};

void apply_annotation(method& target, std::string_view annotation) {
    if (annotation == "Ljdk/internal/vm/annotation/ForceInline;")
        target.force_inline = true;
    else if (annotation == "Ljdk/internal/vm/annotation/DontInline;")
        target.dont_inline = true;
    else if (annotation == "Ljdk/internal/vm/annotation/Hidden;")
        target.hidden = true;
    else if (annotation == "Ljdk/internal/reflect/CallerSensitive;")
        target.caller_sensitive = true;
    else if (annotation == "Ljava/lang/invoke/LambdaForm$Compiled;" ||
             annotation == "Ljava/lang/invoke/MethodHandle$PolymorphicSignature;")
        target.plumbing = true;
}

void apply_annotation(field& target, std::string_view annotation) {
    if (annotation == "Ljdk/internal/vm/annotation/Stable;")
        target.stable = true;
}

void apply_annotations(const java_class& type, auto members) {
    for (auto& each : members) {
        classfile::for_each_annotation_type(type.file.pool, each.attributes,
                                            [&](std::string_view annotation) { apply_annotation(each, annotation); });
    }
}

/// Whether nothing rewrites the final instance fields of this class, as reflection may elsewhere.
bool has_trusted_finals(const java_class& type) {
    if (type.hidden || is_record(type))
        return true;
    if (!type.loader->is_boot())
        return false;
    const std::string_view package = classfile::package_of(type.name);
    if (package == "java/util/concurrent/atomic")
        return type.name.find("FieldUpdater$") != std::string_view::npos;
    // A call site's target is declared final, and set through Unsafe.
    return (package == "java/lang" || package == "java/lang/invoke") && type.name != "java/lang/invoke/CallSite";
}

void mark_constants(java_class& type) {
    const bool trusted = has_trusted_finals(type);
    // Natives rewrite System.in, out and err.
    const bool is_system = type.loader->is_boot() && type.name == "java/lang/System";
    for (field& each : type.fields) {
        if (each.flags.is_final())
            each.constant =
                each.flags.is_static() ? !(is_system && each.descriptor().starts_with("Ljava/io/")) : trusted;
    }
}

void mark_reference_class(java_class& type, weak_holder_layout& layout) {
    const auto offset_of = [&](std::string_view name) { return find_declared_field(type, name)->offset; };
    if (type.name == "java/lang/ref/Reference") {
        type.kind = object_kind::weak_holder;
        layout.referent = offset_of("referent");
        layout.next = offset_of("next");
        layout.discovered = offset_of("discovered");
    } else if (type.name == "java/lang/ref/SoftReference") {
        layout.timestamp = offset_of("timestamp");
        type.strength = reference_strength::soft;
    } else if (type.name == "java/lang/ref/WeakReference") {
        type.strength = reference_strength::weak;
    } else if (type.name == "java/lang/ref/FinalReference") {
        type.strength = reference_strength::final;
    } else if (type.name == "java/lang/ref/PhantomReference") {
        type.strength = reference_strength::phantom;
    }
}

void mark_boot_class(library& library, java_class& type) {
    if (type.name.starts_with("java/lang/ref/"))
        mark_reference_class(type, library.vm->weak_layout);
    else if (type.name == "java/lang/Class")
        learn_mirror_layout(type);
    else if (type.name == "jdk/internal/reflect/MagicAccessorImpl")
        type.privileged = true;
    else if (type.name == "java/lang/reflect/Method")
        std::ranges::find(type.methods, "invoke", &method::name)->plumbing = true;
    update_handle_layout(library.handle_layout, type);
    bind_builtins(type);
    mark_intrinsics(type);
}

bool is_method_accessor(const java_class& type) {
    for (const java_class* super = &type; super != nullptr; super = super->super) {
        if (super->loader->is_boot() && super->name == "jdk/internal/reflect/MethodAccessorImpl")
            return true;
    }
    return false;
}

} // namespace

void library::prepare(java_class& type, bool trust_annotations) {
    if (type.is_array() || type.is_primitive())
        return;
    type.module = &modules->module_of(*type.loader, classfile::package_of(type.name));
    if (type.loader->is_boot())
        mark_boot_class(*this, type);
    else if (type.privileged) // Only the accessors that reflection generates inherit that.
        type.privileged = accessor_loader.is_super_of(vm->heap->class_of(*type.loader->object));
    if (trust_annotations) {
        apply_annotations(type, type.methods);
        apply_annotations(type, type.fields);
    }
    mark_constants(type);
    if (const bool accessor = is_method_accessor(type); accessor || type.hidden) {
        for (method& each : type.methods) {
            each.plumbing |= accessor;
            each.hidden |= type.hidden;
        }
    }
}

} // namespace jvmkit::openjdk
