// What java.lang.Class asks about a type, short of reflection on its members and attributes.

#include <jvmkit/runtime/subtyping.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/natives/entry.hpp>
#include <openjdk/reflection/arrays.hpp>
#include <openjdk/reflection/classes.hpp>

namespace jvmkit::openjdk {
namespace {

const known_field<reference> class_signers{"java/lang/Class", "signers"};
const known_field<std::int32_t> modifiers_plus_one{"java/lang/Class", "modifiersPlusOne"};

java_class& type_of(java_thread& thread, reference mirror) {
    return reflected_class(*thread.vm, mirror);
}

template <auto Query>
auto ask(java_thread& thread, reference mirror) {
    return std::invoke(Query, type_of(thread, mirror));
}

bool is_instance_of(java_thread& thread, reference mirror, reference object) {
    return is_instance(thread, object, type_of(thread, mirror));
}

bool is_assignable_from(java_thread& thread, reference mirror, reference other) {
    if (!require_non_null(thread, other))
        return false;
    const java_class &super = type_of(thread, mirror), &type = type_of(thread, other);
    return &type == &super || (!type.is_primitive() && !super.is_primitive() && is_subtype(type, super));
}

std::int32_t access_flags_of(java_thread& thread, reference mirror) {
    return require_non_null(thread, mirror) ? class_access_flags(type_of(thread, mirror)) : 0;
}

/// Finding them takes a search of the InnerClasses attribute, so the mirror remembers them.
std::int32_t modifiers_of(java_thread& thread, reference mirror) {
    if (modifiers_plus_one.get(thread, mirror) == 0)
        modifiers_plus_one.set(thread, mirror, class_modifiers(type_of(thread, mirror)) + 1);
    return modifiers_plus_one.get(thread, mirror) - 1;
}

bool is_hidden(const java_class& type) {
    return type.hidden;
}

reference superclass(const java_class& type) {
    return mirror_or_null(type.is_interface() ? nullptr : type.super);
}

constexpr builtin builtins[] = {
    {"java/lang/Class", "isInstance", "", native<is_instance_of>},
    {"java/lang/Class", "isAssignableFrom", "", native<is_assignable_from>},
    {"java/lang/Class", "isArray", "", native<ask<&java_class::is_array>>},
    {"java/lang/Class", "isInterface", "", native<ask<&java_class::is_interface>>},
    {"java/lang/Class", "isPrimitive", "", native<ask<&java_class::is_primitive>>},
    {"java/lang/Class", "isHidden", "", native<ask<is_hidden>>},
    {"java/lang/Class", "getSuperclass", "", native<ask<superclass>>},
    {"java/lang/Class", "getModifiers", "", native<modifiers_of>},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", "", native<access_flags_of>},
    {"java/lang/reflect/Array", "newArray", "", native<new_reflected_array>},
    {"java/lang/reflect/Array", "getLength", "", native<checked_array_length>},
};

template <auto Query>
jboolean answer(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    return ask<Query>(scope, jni::resolve(mirror));
}

} // namespace

std::span<const builtin> class_builtins() {
    return builtins;
}

JVMKIT_ENTRY jboolean JVM_IsArrayClass(JNIEnv* env, jclass mirror) {
    return answer<&java_class::is_array>(env, mirror);
}

JVMKIT_ENTRY jboolean JVM_IsInterface(JNIEnv* env, jclass mirror) {
    return answer<&java_class::is_interface>(env, mirror);
}

JVMKIT_ENTRY jboolean JVM_IsPrimitiveClass(JNIEnv* env, jclass mirror) {
    return answer<&java_class::is_primitive>(env, mirror);
}

JVMKIT_ENTRY jboolean JVM_IsHiddenClass(JNIEnv* env, jclass mirror) {
    return answer<is_hidden>(env, mirror);
}

JVMKIT_ENTRY jstring JVM_InitClassName(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    return jni::local<jstring>(scope, name_of(scope, jni::class_from(scope, mirror)));
}

JVMKIT_ENTRY jobject JVM_GetProtectionDomain(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    if (!require_non_null(scope, jni::resolve(mirror)))
        return nullptr;
    return jni::local(scope, protection_domain_of(scope, jni::class_from(scope, mirror)));
}

JVMKIT_ENTRY jobjectArray JVM_GetClassSigners(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    const reference signers = class_signers.get(scope, jni::resolve(mirror));
    return signers ? jni::local<jobjectArray>(scope, clone_object(scope, signers)) : nullptr;
}

JVMKIT_ENTRY void JVM_SetClassSigners(JNIEnv* env, jclass mirror, jobjectArray signers) {
    const jni::managed_scope scope{env};
    if (const java_class& type = jni::class_from(scope, mirror); !type.is_array() && !type.is_primitive())
        class_signers.set(scope, *type.mirror, jni::resolve(signers));
}

} // namespace jvmkit::openjdk
