// java.lang.reflect.Array.

#include <openjdk/reflection/arrays.hpp>

#include <jni/environment.hpp>
#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <openjdk/library.hpp>
#include <openjdk/reflection/conversion.hpp>

#include <cstring>
#include <vector>

namespace jvmkit::openjdk {
namespace {

slot load_primitive(const void* from, value_type type) {
    switch (type) {
    case value_type::boolean: return slot::of(*static_cast<const jboolean*>(from));
    case value_type::byte: return slot::of(*static_cast<const jbyte*>(from));
    case value_type::char_: return slot::of(*static_cast<const jchar*>(from));
    case value_type::short_: return slot::of(*static_cast<const jshort*>(from));
    case value_type::int_: return slot::of(*static_cast<const jint*>(from));
    case value_type::float_: return slot::of(*static_cast<const jfloat*>(from));
    case value_type::long_: return slot::of(*static_cast<const jlong*>(from));
    default: return slot::of(*static_cast<const jdouble*>(from));
    }
}

void store_primitive(void* to, value_type type, slot value) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(to, &value, primitive_size(type));
}

/// An element that is known to exist, until the next safepoint.
struct array_element {
    java_thread& thread;
    reference array;
    std::int32_t index;
    const java_class& component;

    value_type type() const { return component.primitive_type; }

    slot load() const {
        return component.is_primitive() ? load_primitive(place(), type())
                                        : slot::of(read_element(thread, array, index));
    }

    /// Does nothing if making the value has failed.
    void store(slot value) const {
        if (thread.failed())
            return;
        if (component.is_primitive())
            store_primitive(place(), type(), value);
        else
            write_element(thread, array, index, value.as<reference>());
    }

    address place() const {
        return thread.vm->heap->body(array) + layout::elements_offset + index * primitive_size(type());
    }
};

std::optional<array_element> find_element(java_thread& thread, jobject handle, jint index, bool primitive_only) {
    const reference array = jni::resolve(handle);
    const std::int32_t length = checked_array_length(thread, array);
    if (thread.failed())
        return std::nullopt;
    const java_class& component = *class_of(thread, array).component;
    if (primitive_only && !component.is_primitive())
        throw_illegal_argument(thread, "Argument is not an array of primitive type");
    else if (index < 0 || index >= length)
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException");
    else
        return array_element{thread, array, index, component};
    return std::nullopt;
}

java_class* add_dimensions(java_thread& thread, reference component_mirror, std::size_t count) {
    java_class* type = &reflected_class(*thread.vm, component_mirror);
    if (type->primitive_type == value_type::void_ ||
        classfile::array_dimensions(type->name) + count > classfile::max_array_dimensions) {
        throw_illegal_argument(thread);
        return nullptr;
    }
    for (; count != 0 && type != nullptr; --count)
        type = array_class_of(thread, *type);
    return type;
}

} // namespace

reference new_reflected_array(java_thread& thread, reference component_mirror, std::int32_t length) {
    if (!component_mirror)
        throw_null_pointer(thread);
    else if (length < 0)
        throw_negative_array_size(thread, length);
    else if (java_class* type = add_dimensions(thread, component_mirror, 1))
        return new_array(thread, *type, length);
    return {};
}

std::int32_t checked_array_length(java_thread& thread, reference array) {
    if (!array)
        throw_null_pointer(thread);
    else if (!class_of(thread, array).is_array())
        throw_illegal_argument(thread, "Argument is not an array");
    else
        return array_length(thread, array);
    return 0;
}

JVMKIT_ENTRY jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
    const jni::managed_scope scope{env};
    return checked_array_length(scope, jni::resolve(array));
}

JVMKIT_ENTRY jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
    const jni::managed_scope scope{env};
    const auto element = find_element(scope, array, index, false);
    return element ? jni::local(scope, box(scope, element->load(), element->type())) : nullptr;
}

JVMKIT_ENTRY void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject handle) {
    const jni::managed_scope scope{env};
    const auto element = find_element(scope, array, index, false);
    if (!element)
        return;
    const reference value = jni::resolve(handle);
    if (!element->component.is_primitive() && value && !is_instance(scope, value, element->component))
        throw_illegal_argument(scope, "array element type mismatch");
    else
        element->store(convert_argument(scope, value, element->component));
}

// A type code is as for `newarray`.

JVMKIT_ENTRY jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jint type_code) {
    const jni::managed_scope scope{env};
    const value_type wanted = classfile::newarray_type(type_code);
    jvalue value{};
    if (const auto element = find_element(scope, array, index, true))
        store_primitive(&value, wanted, widen(scope, element->load(), element->type(), wanted));
    return value;
}

JVMKIT_ENTRY void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jvalue value,
                                               unsigned char type_code) {
    const jni::managed_scope scope{env};
    const value_type given = classfile::newarray_type(type_code);
    if (const auto element = find_element(scope, array, index, true))
        element->store(widen(scope, load_primitive(&value, given), given, element->type()));
}

JVMKIT_ENTRY jobject JVM_NewArray(JNIEnv* env, jclass component, jint length) {
    const jni::managed_scope scope{env};
    return jni::local(scope, new_reflected_array(scope, jni::resolve(component), length));
}

JVMKIT_ENTRY jobject JVM_NewMultiArray(JNIEnv* env, jclass component, jintArray dimensions) {
    const jni::managed_scope scope{env};
    if (component == nullptr || dimensions == nullptr) {
        throw_null_pointer(scope);
        return nullptr;
    }
    const auto given = elements<std::int32_t>(scope, jni::resolve(dimensions));
    if (given.empty() || given.size() > classfile::max_array_dimensions) {
        throw_illegal_argument(scope, "Wrong number of dimensions");
        return nullptr;
    }
    const std::vector<std::int32_t> lengths(given.begin(), given.end());
    java_class* type = add_dimensions(scope, jni::resolve(component), lengths.size());
    return type != nullptr ? jni::local(scope, new_multi_array(scope, *type, lengths)) : nullptr;
}

} // namespace jvmkit::openjdk
