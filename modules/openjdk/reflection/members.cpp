#include <openjdk/reflection/members.hpp>

#include <jni/environment.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <openjdk/reflection/classes.hpp>
#include <openjdk/reflection/constant_pool.hpp>
#include <openjdk/reflection/results.hpp>

#include <vector>

namespace jvmkit::openjdk {
namespace {

using classfile::attribute_kind;

/// `Field`, `Method` and `Constructor` each declare these for themselves.
struct reflective_class {
    constexpr explicit reflective_class(std::string_view name)
        : type(name), holder(name, "clazz"), index(name, "slot"), parameters(name, "parameterTypes") {}

    java_class& holder_of(java_thread& thread, reference object) const {
        return reflected_class(*thread.vm, holder.get(thread, object));
    }

    known_class type;
    known_field<reference> holder;
    known_field<std::int32_t> index;
    known_field<reference> parameters; ///< Not in a `Field`.
};

const reflective_class field_class{"java/lang/reflect/Field"};
const reflective_class method_class{"java/lang/reflect/Method"};
const reflective_class constructor_class{"java/lang/reflect/Constructor"};
const known_class parameter_class{"java/lang/reflect/Parameter"};

const known_method new_field{"java/lang/reflect/Field", "<init>",
                             "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"};
const known_method new_method{"java/lang/reflect/Method", "<init>",
                              "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;"
                              "[Ljava/lang/Class;IILjava/lang/String;[B[B[B)V"};
const known_method new_constructor{"java/lang/reflect/Constructor", "<init>",
                                   "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"};
const known_method new_parameter{"java/lang/reflect/Parameter", "<init>",
                                 "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

const reflective_class& class_of_executable(java_thread& thread, reference executable) {
    return method_class.type.is_instance(thread, executable) ? method_class : constructor_class;
}

reference exception_types(java_thread& thread, const method& target) {
    return map_to_array(thread, class_class,
                        classfile::declared_exceptions(target.holder->file.pool, target.attributes),
                        [&](std::uint16_t index) { return mirror_of(resolve_class(thread, *target.holder, index)); });
}

/// Reflects those of a class's members that are `wanted`.
template <class Member>
jobjectArray declared(JNIEnv* env, jclass mirror, bool public_only, std::span<Member> java_class::* members,
                      const reflective_class& as, bool (*wanted)(const Member&)) {
    const jni::managed_scope scope{env};
    java_class& type = jni::class_from(scope, mirror);
    if (!link_class(scope, type))
        return nullptr;
    std::vector<Member*> chosen;
    for (Member& candidate : type.*members)
        if (wanted(candidate) && (!public_only || candidate.flags.is_public()))
            chosen.push_back(&candidate);
    return jni::local<jobjectArray>(
        scope, map_to_array(scope, as.type, chosen, [&](Member* member) { return reflect(scope, *member); }));
}

jbyteArray type_annotations_of(java_thread& thread, const member& target) {
    return jni::local<jbyteArray>(thread, type_annotation_array(thread, *target.holder, target.attributes));
}

} // namespace

reference reflect(java_thread& thread, method& target) {
    java_class& holder = *target.holder;
    const auto index = static_cast<std::int32_t>(&target - holder.methods.data());
    const rooted parameters{thread, parameter_types(thread, *holder.loader, target.descriptor())};
    const rooted exceptions{thread, exception_types(thread, target)};
    const rooted signature{thread, signature_string(thread, holder, target.attributes)};
    const rooted annotations{thread, annotation_array(thread, holder, target.attributes)};
    const rooted parameter_annotations{thread, annotation_array(thread, holder, target.attributes,
                                                                attribute_kind::runtime_visible_parameter_annotations)};
    if (is_constructor(target))
        return new_constructor.construct(thread, *holder.mirror, parameters, exceptions, target.flags.bits, index,
                                         signature, annotations, parameter_annotations);

    const rooted name{thread, name_string(thread, target.name())};
    const std::string_view returned = classfile::method_descriptor(target.descriptor()).return_type().descriptor;
    const rooted result{thread, type_mirror(thread, *holder.loader, returned)};
    const rooted default_value{thread,
                               annotation_array(thread, holder, target.attributes, attribute_kind::annotation_default)};
    return new_method.construct(thread, *holder.mirror, name, parameters, result, exceptions, target.flags.bits, index,
                                signature, annotations, parameter_annotations, default_value);
}

reference reflect(java_thread& thread, field& target) {
    java_class& holder = *target.holder;
    const auto index = static_cast<std::int32_t>(&target - holder.fields.data());
    const rooted name{thread, name_string(thread, target.name())};
    const rooted type{thread, type_mirror(thread, *holder.loader, target.descriptor())};
    const rooted signature{thread, signature_string(thread, holder, target.attributes)};
    const rooted annotations{thread, annotation_array(thread, holder, target.attributes)};
    return new_field.construct(thread, *holder.mirror, name, type, target.flags.bits, is_trusted_final(target), index,
                               signature, annotations);
}

method& reflected_method(java_thread& thread, reference executable) {
    const reflective_class& kind = class_of_executable(thread, executable);
    return kind.holder_of(thread, executable).methods[kind.index.get(thread, executable)];
}

field& reflected_field(java_thread& thread, reference field_object) {
    return field_class.holder_of(thread, field_object).fields[field_class.index.get(thread, field_object)];
}

reference reflected_parameter_types(java_thread& thread, reference executable) {
    return class_of_executable(thread, executable).parameters.get(thread, executable);
}

bool is_reflected_field(java_thread& thread, reference object) {
    return field_class.type.is_instance(thread, object);
}

bool is_trusted_final(const field& target) {
    return target.flags.is_final() && (target.flags.is_static() || target.holder->hidden || is_record(*target.holder));
}

JVMKIT_ENTRY jobjectArray JVM_GetClassDeclaredFields(JNIEnv* env, jclass mirror, jboolean public_only) {
    return declared<field>(env, mirror, public_only, &java_class::fields, field_class,
                           [](const field& candidate) { return !candidate.injected; });
}

JVMKIT_ENTRY jobjectArray JVM_GetClassDeclaredMethods(JNIEnv* env, jclass mirror, jboolean public_only) {
    return declared<method>(env, mirror, public_only, &java_class::methods, method_class,
                            [](const method& candidate) { return !candidate.name().starts_with('<'); });
}

JVMKIT_ENTRY jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass mirror, jboolean public_only) {
    return declared<method>(env, mirror, public_only, &java_class::methods, constructor_class, is_constructor);
}

JVMKIT_ENTRY jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field_object) {
    const jni::managed_scope scope{env};
    return type_annotations_of(scope, reflected_field(scope, jni::resolve(field_object)));
}

JVMKIT_ENTRY jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
    const jni::managed_scope scope{env};
    return type_annotations_of(scope, reflected_method(scope, jni::resolve(executable)));
}

JVMKIT_ENTRY jobjectArray JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
    const jni::managed_scope scope{env};
    const method& target = reflected_method(scope, jni::resolve(executable));
    const classfile::constant_pool& pool = target.holder->file.pool;
    const auto parameters = classfile::method_parameters(pool, target.attributes);
    if (!parameters)
        return nullptr;

    std::int32_t position = 0;
    const auto reflect_parameter = [&](classfile::method_parameter parameter) {
        reference name;
        if (parameter.name_index != 0 &&
            check_constant(scope, pool, parameter.name_index, {classfile::constant_tag::utf8}))
            name = name_string(scope, pool.utf8(parameter.name_index));
        return new_parameter.construct(scope, name, parameter.flags.bits, jni::resolve(executable), position++);
    };
    return jni::local<jobjectArray>(scope, map_to_array(scope, parameter_class, *parameters, reflect_parameter));
}

} // namespace jvmkit::openjdk
