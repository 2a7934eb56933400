// What a class's own attributes say about it.

#include <openjdk/reflection/classes.hpp>

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <openjdk/reflection/members.hpp>
#include <openjdk/reflection/results.hpp>

#include <fmt/core.h>

#include <vector>

namespace jvmkit::openjdk {
namespace {

constexpr std::string_view component_class_name = "java/lang/reflect/RecordComponent";
const known_class component_class{component_class_name};
const known_field<reference> component_holder{component_class_name, "clazz"};
const known_field<reference> component_name{component_class_name, "name"};
const known_field<reference> component_type{component_class_name, "type"};
const known_field<reference> component_accessor{component_class_name, "accessor"};
const known_field<reference> component_signature{component_class_name, "signature"};
const known_field<reference> component_annotations{component_class_name, "annotations"};
const known_field<reference> component_type_annotations{component_class_name, "typeAnnotations"};
const known_class virtual_machine_error{"java/lang/VirtualMachineError"};

/// Runs an entry point that makes an object out of a class.
jobject query(JNIEnv* env, jclass mirror, auto answer) {
    const jni::managed_scope scope{env};
    return jni::local(scope, answer(scope.thread, jni::class_from(scope, mirror)));
}

/// Reads one of a class's own attributes; arrays and primitive types have no pool to look in.
template <class View>
View attribute_of(const java_class& type, View (*read)(const classfile::constant_pool&, classfile::attribute_list)) {
    return type.file.attributes.empty() ? View{} : read(type.file.pool, type.file.attributes);
}

/// Whether a class constant of `owner` has the name that the file of `type` gives it.
bool names(const java_class& owner, std::uint16_t index, const java_class& type) {
    return index != 0 && owner.file.pool.class_name(index) == type.file.name;
}

/// How a nested class describes itself.
std::optional<classfile::inner_class> own_entry(const java_class& type) {
    for (const classfile::inner_class entry : attribute_of(type, classfile::inner_classes))
        if (names(type, entry.inner_class_index, type))
            return entry;
    return std::nullopt;
}

/// Throws unless `outer` agrees that `inner` is its member.
bool check_membership(java_thread& thread, const java_class& outer, const java_class& inner) {
    for (const classfile::inner_class entry : attribute_of(outer, classfile::inner_classes))
        if (names(outer, entry.inner_class_index, inner) && names(outer, entry.outer_class_index, outer))
            return true;
    throw_new(thread, "java/lang/IncompatibleClassChangeError",
              fmt::format("{} and {} disagree on InnerClasses attribute", external_name(outer), external_name(inner)));
    return false;
}

/// The classes that a list names, less those that cannot be loaded.
std::vector<java_class*> loadable_classes(java_thread& thread, java_class& owner, classfile::index_list indexes) {
    std::vector<java_class*> found;
    for (const std::uint16_t index : indexes) {
        if (java_class* type = resolve_class(thread, owner, index))
            found.push_back(type);
        else if (virtual_machine_error.is_instance(thread, thread.exception))
            return {};
        take_exception(thread);
    }
    return found;
}

reference reflect_component(java_thread& thread, java_class& record, const classfile::record_component& component) {
    const std::string_view name = record.file.pool.utf8(component.name_index);
    const std::string_view descriptor = record.file.pool.utf8(component.descriptor_index);
    const rooted object{thread, component_class.allocate(thread)};
    const auto set = [&](const known_field<reference>& which, reference value) {
        if (!thread.failed())
            which.set(thread, *object, value);
    };
    set(component_holder, *record.mirror);
    set(component_name, name_string(thread, name));
    set(component_type, type_mirror(thread, *record.loader, descriptor));
    if (method* accessor = find_declared_method(record, name, fmt::format("(){}", descriptor)))
        set(component_accessor, reflect(thread, *accessor));
    set(component_signature, signature_string(thread, record, component.attributes));
    set(component_annotations, annotation_array(thread, record, component.attributes));
    set(component_type_annotations, type_annotation_array(thread, record, component.attributes));
    return *object;
}

} // namespace

std::int32_t class_access_flags(const java_class& type) {
    if (type.is_primitive())
        return access_flags::public_ | access_flags::abstract | access_flags::final_;
    return type.flags.bits & ~access_flags::module;
}

std::int32_t class_modifiers(const java_class& type) {
    constexpr int visibility = access_flags::public_ | access_flags::protected_ | access_flags::private_;
    constexpr int declarable = 0x761F; // JVMS table 4.7.6-A.
    if (type.is_array())
        return (class_modifiers(*type.component) & visibility) | access_flags::abstract | access_flags::final_;
    const auto entry = own_entry(type);
    return (entry ? entry->flags.bits : class_access_flags(type)) & declarable;
}

bool is_record(const java_class& type) {
    return type.super != nullptr && type.super->name == "java/lang/Record" && type.flags.is_final() &&
           attribute_of(type, classfile::record_components);
}

JVMKIT_ENTRY jint JVM_GetClassModifiers(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    return class_modifiers(jni::class_from(scope, mirror));
}

JVMKIT_ENTRY jint JVM_GetClassAccessFlags(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    return class_access_flags(jni::class_from(scope, mirror));
}

JVMKIT_ENTRY jobject JVM_GetClassInterfaces(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        const std::array of_arrays{thread.vm->core.cloneable, thread.vm->core.serializable};
        return type.is_array() ? mirrors_of(thread, of_arrays) : mirrors_of(thread, type.interfaces);
    });
}

JVMKIT_ENTRY jobject JVM_GetClassSignature(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        return signature_string(thread, type, type.file.attributes);
    });
}

JVMKIT_ENTRY jobject JVM_GetClassAnnotations(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        return annotation_array(thread, type, type.file.attributes);
    });
}

JVMKIT_ENTRY jobject JVM_GetClassTypeAnnotations(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        return type_annotation_array(thread, type, type.file.attributes);
    });
}

// Nested classes.

JVMKIT_ENTRY jobject JVM_GetDeclaredClasses(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        std::vector<std::uint16_t> members;
        for (const classfile::inner_class entry : attribute_of(type, classfile::inner_classes))
            if (names(type, entry.outer_class_index, type))
                members.push_back(entry.inner_class_index);
        return map_to_array(thread, class_class, members,
                            [&](std::uint16_t index) { return mirror_of(resolve_class(thread, type, index)); });
    });
}

JVMKIT_ENTRY jobject JVM_GetDeclaringClass(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) -> reference {
        const auto entry = own_entry(type);
        if (!entry || entry->outer_class_index == 0)
            return {};
        const java_class* outer = resolve_class(thread, type, entry->outer_class_index);
        return outer != nullptr && check_membership(thread, *outer, type) ? *outer->mirror : reference{};
    });
}

JVMKIT_ENTRY jobject JVM_GetSimpleBinaryName(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) -> reference {
        const auto entry = own_entry(type);
        if (!entry || entry->name_index == 0)
            return {};
        return name_string(thread, type.file.pool.utf8(entry->name_index));
    });
}

JVMKIT_ENTRY jobject JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) -> reference {
        const auto enclosing = attribute_of(type, classfile::enclosing_method);
        if (!enclosing)
            return {};
        const rooted holder{thread, mirror_of(resolve_class(thread, type, enclosing->class_index))};
        rooted name{thread};
        rooted descriptor{thread};
        if (enclosing->name_and_type_index != 0) {
            const auto signature = type.file.pool.name_and_type(enclosing->name_and_type_index);
            name.set(name_string(thread, signature.name));
            descriptor.set(name_string(thread, signature.descriptor));
        }
        return tuple_of(thread, holder, name, descriptor);
    });
}

// Nests and sealing.

JVMKIT_ENTRY jobject JVM_GetNestHost(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) { return *nest_host_of(thread, type).mirror; });
}

JVMKIT_ENTRY jobject JVM_GetNestMembers(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        java_class& host = nest_host_of(thread, type);
        std::vector<java_class*> nest{&host};
        for (java_class* listed : loadable_classes(thread, host, attribute_of(host, classfile::nest_members)))
            if (!listed->is_array() && &nest_host_of(thread, *listed) == &host)
                nest.push_back(listed);
        return mirrors_of(thread, nest);
    });
}

JVMKIT_ENTRY jboolean JVM_AreNestMates(JNIEnv* env, jclass first, jclass second) {
    const jni::managed_scope scope{env};
    const java_class& host = nest_host_of(scope, jni::class_from(scope, first));
    return &host == &nest_host_of(scope, jni::class_from(scope, second));
}

JVMKIT_ENTRY jobject JVM_GetPermittedSubclasses(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) {
        const auto permitted = attribute_of(type, classfile::permitted_subclasses);
        return permitted ? mirrors_of(thread, loadable_classes(thread, type, *permitted)) : reference{};
    });
}

// Records.

JVMKIT_ENTRY jboolean JVM_IsRecord(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    return is_record(jni::class_from(scope, mirror));
}

JVMKIT_ENTRY jobject JVM_GetRecordComponents(JNIEnv* env, jclass mirror) {
    return query(env, mirror, [](java_thread& thread, java_class& type) -> reference {
        const auto components = attribute_of(type, classfile::record_components);
        if (!components)
            return {};
        return map_to_array(thread, component_class, *components, [&](const classfile::record_component& component) {
            return reflect_component(thread, type, component);
        });
    });
}

} // namespace jvmkit::openjdk
