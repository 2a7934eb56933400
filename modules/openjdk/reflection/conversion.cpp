#include <openjdk/reflection/conversion.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <openjdk/boxing.hpp>

namespace jvmkit::openjdk {
namespace {

slot mismatch(java_thread& thread) {
    throw_illegal_argument(thread, "argument type mismatch");
    return {};
}

/// The numeric types are declared in widening order, but for `char`, which only `int` and what follows can hold.
constexpr bool widens(value_type from, value_type to) {
    if (from == value_type::byte && to == value_type::short_)
        return true;
    return from >= value_type::byte && from < to && to >= value_type::int_ && to <= value_type::double_;
}

} // namespace

void throw_illegal_argument(java_thread& thread, std::string_view message) {
    throw_new(thread, "java/lang/IllegalArgumentException", message);
}

slot widen(java_thread& thread, slot value, value_type from, value_type to) {
    if (from == to)
        return value;
    if (!widens(from, to))
        return mismatch(thread);
    if (from == value_type::float_)
        return slot::of<double>(value.as<float>());

    const std::int64_t integer = from == value_type::long_ ? value.as<std::int64_t>() : value.as<std::int32_t>();
    switch (to) {
    case value_type::long_: return slot::of(integer);
    case value_type::float_: return slot::of(static_cast<float>(integer));
    case value_type::double_: return slot::of(static_cast<double>(integer));
    default: return value;
    }
}

slot convert_argument(java_thread& thread, reference object, const java_class& type) {
    if (!type.is_primitive())
        return !object || is_instance(thread, object, type) ? slot::of(object) : mismatch(thread);
    if (!object) {
        throw_illegal_argument(thread);
        return {};
    }
    const value_type boxed = boxed_type(class_of(thread, object));
    if (!is_primitive(boxed))
        return mismatch(thread);
    return widen(thread, unbox(thread, object, boxed), boxed, type.primitive_type);
}

} // namespace jvmkit::openjdk
