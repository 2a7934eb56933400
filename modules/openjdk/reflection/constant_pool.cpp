// jdk.internal.reflect.ConstantPool, through which the JDK parses annotations. It holds its class's mirror.

#include <openjdk/reflection/constant_pool.hpp>

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/reflection/members.hpp>
#include <openjdk/reflection/results.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

using classfile::constant_tag;
using tag_list = std::initializer_list<constant_tag>;

const known_class pool_class{"jdk/internal/reflect/ConstantPool"};
const known_field<reference> pool_owner{"jdk/internal/reflect/ConstantPool", "constantPoolOop"};
const known_class string_class{"java/lang/String"};

constexpr tag_list method_tags{constant_tag::method_ref, constant_tag::interface_method_ref};
constexpr tag_list member_tags{constant_tag::field_ref, constant_tag::method_ref, constant_tag::interface_method_ref};

/// An entry whose index and tag have been checked.
struct constant {
    java_thread& thread;
    java_class& owner;
    const classfile::constant_pool& pool;
    std::uint16_t index;

    jobject local(reference object) const { return jni::local(thread, object); }

    template <class... Texts>
    jobject strings(Texts... texts) const {
        return local(map_to_array(thread, string_class, std::array{texts...},
                                  [&](std::string_view text) { return new_string(thread, text); }));
    }

    java_class* class_at(std::uint16_t class_index, bool load) const {
        return load ? resolve_class(thread, owner, class_index)
                    : find_loaded_class(*owner.loader, pool.class_name(class_index));
    }
};

template <class Read>
auto with_constant(JNIEnv* env, jclass mirror, jint index, tag_list tags, Read read) {
    const jni::managed_scope scope{env};
    java_class& owner = jni::class_from(scope, mirror);
    if (!check_constant(scope, owner.file.pool, index, tags))
        return std::invoke_result_t<Read, constant>{};
    return read(constant{scope, owner, owner.file.pool, static_cast<std::uint16_t>(index)});
}

jobject class_at(JNIEnv* env, jclass mirror, jint index, bool load) {
    return with_constant(env, mirror, index, {constant_tag::class_},
                         [&](constant entry) { return entry.local(mirror_of(entry.class_at(entry.index, load))); });
}

jobject member_at(JNIEnv* env, jclass mirror, jint index, bool load, tag_list tags, auto find) {
    return with_constant(env, mirror, index, tags, [&](constant entry) -> jobject {
        const classfile::member_constant named = entry.pool.member_ref(entry.index);
        java_class* holder = entry.class_at(named.class_index, load);
        if (holder == nullptr)
            return nullptr;
        if (auto* found = find(*holder, named.name, named.descriptor))
            return entry.local(reflect(entry.thread, *found));
        throw_new(entry.thread, "java/lang/RuntimeException", "Unable to look up member in target class");
        return nullptr;
    });
}

} // namespace

bool check_constant(java_thread& thread, const classfile::constant_pool& pool, std::int32_t index, tag_list tags) {
    if (index <= 0 || static_cast<std::size_t>(index) >= pool.size())
        throw_new(thread, "java/lang/IllegalArgumentException", "Constant pool index out of bounds");
    else if (tags.size() != 0 && std::ranges::count(tags, pool.tag(index)) == 0)
        throw_new(thread, "java/lang/IllegalArgumentException", "Wrong type at constant pool index");
    return !thread.failed();
}

JVMKIT_ENTRY jobject JVM_GetClassConstantPool(JNIEnv* env, jclass mirror) {
    const jni::managed_scope scope{env};
    const java_class& type = jni::class_from(scope, mirror);
    if (type.is_array() || type.is_primitive())
        return nullptr;
    const reference pool = pool_class.allocate(scope);
    if (pool)
        pool_owner.set(scope, pool, *type.mirror);
    return jni::local(scope, pool);
}

JVMKIT_ENTRY jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject, jclass mirror) {
    const jni::managed_scope scope{env};
    return static_cast<jint>(jni::class_from(scope, mirror).file.pool.size());
}

JVMKIT_ENTRY jbyte JVM_ConstantPoolGetTagAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {},
                         [](constant entry) { return static_cast<jbyte>(entry.pool.tag(entry.index)); });
}

JVMKIT_ENTRY jint JVM_ConstantPoolGetIntAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::integer},
                         [](constant entry) { return entry.pool.integer(entry.index); });
}

JVMKIT_ENTRY jlong JVM_ConstantPoolGetLongAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::long_},
                         [](constant entry) { return entry.pool.long_(entry.index); });
}

JVMKIT_ENTRY jfloat JVM_ConstantPoolGetFloatAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::float_},
                         [](constant entry) { return entry.pool.float_(entry.index); });
}

JVMKIT_ENTRY jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::double_},
                         [](constant entry) { return entry.pool.double_(entry.index); });
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetStringAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::string}, [](constant entry) {
        return entry.local(intern(entry.thread, entry.pool.string(entry.index)));
    });
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetUTF8At(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::utf8}, [](constant entry) {
        return entry.local(new_string(entry.thread, entry.pool.utf8(entry.index)));
    });
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetClassAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return class_at(env, mirror, index, true);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv* env, jobject, jclass mirror, jint index) {
    return class_at(env, mirror, index, false);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetFieldAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return member_at(env, mirror, index, true, {constant_tag::field_ref}, find_field);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv* env, jobject, jclass mirror, jint index) {
    return member_at(env, mirror, index, false, {constant_tag::field_ref}, find_field);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetMethodAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return member_at(env, mirror, index, true, method_tags, find_method);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv* env, jobject, jclass mirror, jint index) {
    return member_at(env, mirror, index, false, method_tags, find_method);
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, member_tags, [](constant entry) {
        const classfile::member_constant named = entry.pool.member_ref(entry.index);
        return entry.strings(entry.pool.class_name(named.class_index), named.name, named.descriptor);
    });
}

JVMKIT_ENTRY jobject JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, {constant_tag::name_and_type}, [](constant entry) {
        const auto [name, descriptor] = entry.pool.name_and_type(entry.index);
        return entry.strings(name, descriptor);
    });
}

JVMKIT_ENTRY jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    return with_constant(env, mirror, index, member_tags,
                         [](constant entry) { return entry.pool.first_index(entry.index); });
}

JVMKIT_ENTRY jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv* env, jobject, jclass mirror, jint index) {
    const tag_list tags{constant_tag::field_ref, constant_tag::method_ref, constant_tag::interface_method_ref,
                        constant_tag::invoke_dynamic};
    return with_constant(env, mirror, index, tags, [](constant entry) { return entry.pool.second_index(entry.index); });
}

} // namespace jvmkit::openjdk
