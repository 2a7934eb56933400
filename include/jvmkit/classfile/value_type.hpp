#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvmkit {

/// The type of a field, parameter, result or array element, with all reference types as one.
enum class value_type : std::uint8_t { void_, boolean, byte, char_, short_, int_, long_, float_, double_, reference };

inline constexpr std::size_t value_type_count = 10;

constexpr bool is_primitive(value_type type) {
    return type != value_type::void_ && type != value_type::reference;
}
constexpr bool is_floating(value_type type) {
    return type == value_type::float_ || type == value_type::double_;
}

/// Whether a value takes two local variables or operand-stack positions.
constexpr bool is_wide(value_type type) {
    return type == value_type::long_ || type == value_type::double_;
}
constexpr unsigned slot_count(value_type type) {
    return is_wide(type) ? 2 : type != value_type::void_;
}

/// In bytes. Zero for `void_` and for `reference`, whose size the object model decides.
constexpr std::size_t primitive_size(value_type type) {
    return "\0\1\1\2\2\4\10\4\10"[static_cast<int>(type)];
}

constexpr char descriptor_char(value_type type) {
    return "VZBCSIJFDL"[static_cast<int>(type)];
}

/// The type of a descriptor that starts with `first`; `void_` if none does.
constexpr value_type from_descriptor_char(char first) {
    switch (first) {
    case 'Z': return value_type::boolean;
    case 'B': return value_type::byte;
    case 'C': return value_type::char_;
    case 'S': return value_type::short_;
    case 'I': return value_type::int_;
    case 'J': return value_type::long_;
    case 'F': return value_type::float_;
    case 'D': return value_type::double_;
    case 'L':
    case '[': return value_type::reference;
    default: return value_type::void_;
    }
}

constexpr std::string_view java_name(value_type type) {
    constexpr std::string_view names[] = {"void", "boolean", "byte",  "char",   "short",
                                          "int",  "long",    "float", "double", "object"};
    return names[static_cast<int>(type)];
}

/// The type as the operand stack holds it: anything narrower than an int is an int.
constexpr value_type stack_type(value_type type) {
    return type >= value_type::boolean && type <= value_type::short_ ? value_type::int_ : type;
}

} // namespace jvmkit
