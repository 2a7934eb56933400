#pragma once

#include <jvmkit/classfile/detail/byte_reader.hpp>
#include <jvmkit/classfile/detail/parse_context.hpp>
#include <jvmkit/support/modified_utf8.hpp>

// Indexes the constant pool and checks its cross-references (JVMS 4.4).

namespace jvmkit::classfile::detail {

struct constant_shape {
    unsigned size; ///< After the tag; 0 if there is no such tag.
    unsigned since;
};

constexpr constant_shape shape_of(constant_tag tag) {
    using enum constant_tag;
    switch (tag) {
    case utf8:
    case class_:
    case string: return {2, 45};
    case integer:
    case float_:
    case field_ref:
    case method_ref:
    case interface_method_ref:
    case name_and_type: return {4, 45};
    case long_:
    case double_: return {8, 45};
    case method_handle: return {3, 51};
    case method_type: return {2, 51};
    case invoke_dynamic: return {4, 51};
    case module:
    case package: return {2, 53};
    case dynamic: return {4, 55};
    default: return {0, 0};
    }
}

inline bool skip_utf8(parse_context& context, byte_reader& in, unsigned version) {
    const std::span<const std::byte> bytes = in.bytes(in.u2());
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return context.options.trusted || modified_utf8::is_valid(text, version <= 47) ||
           context.fail("Illegal UTF8 string in constant pool");
}

inline bool index_pool(parse_context& context, byte_reader& in, const std::byte* class_bytes, unsigned version) {
    const unsigned count = in.u2();
    if (count == 0)
        return context.fail("Illegal constant pool size 0");
    const std::span<std::uint32_t> offsets = context.memory.make_array<std::uint32_t>(count);
    for (unsigned i = 1; i < count; ++i) {
        offsets[i] = static_cast<std::uint32_t>(in.position() - class_bytes);
        const auto tag = static_cast<constant_tag>(in.u1());
        if (tag == constant_tag::utf8) {
            if (!skip_utf8(context, in, version))
                return false;
            continue;
        }
        const constant_shape shape = shape_of(tag);
        if (shape.size == 0)
            return context.fail("Unknown constant tag ", unsigned(tag));
        if (version < shape.since)
            return context.fail("Class file version does not support constant tag ", unsigned(tag));
        in.skip(shape.size);
        if (shape.size == 8 && ++i == count)
            return context.fail("Invalid constant pool entry ", i - 1);
    }
    context.adopt(constant_pool(class_bytes, offsets));
    return !in.overran();
}

inline bool check_name_and_type(parse_context& context, unsigned name, unsigned descriptor) {
    if (!context.expect(descriptor, constant_tag::utf8, "signature"))
        return false;
    if (context.pool.utf8(descriptor).starts_with('('))
        return context.check_method_name(name) && context.check_method_descriptor(descriptor);
    return context.check_field_name(name) && context.check_field_descriptor(descriptor);
}

/// `<init>` and `<clinit>` return nothing, and from version 51 `<clinit>` takes nothing.
inline bool check_initializer_descriptor(parse_context& context, std::string_view name, std::string_view descriptor) {
    if (context.options.trusted || !name.starts_with('<'))
        return true;
    const bool legal = name == "<clinit>" && context.version() >= 51 ? descriptor == "()V" : descriptor.ends_with(")V");
    return legal || context.fail("Method \"", name, "\" has illegal signature \"", descriptor, "\"");
}

/// Checks the name and type that a member reference or a dynamic constant ends with.
inline bool check_use_of_name_and_type(parse_context& context, unsigned user, bool is_method) {
    const constant_pool& pool = context.pool;
    const unsigned index = pool.second_index(user);
    if (!context.expect(index, constant_tag::name_and_type, "name and type") ||
        !check_name_and_type(context, pool.first_index(index), pool.second_index(index)))
        return false;
    const auto [name, descriptor] = pool.name_and_type(index);
    if (descriptor.starts_with('(') != is_method)
        return context.fail(is_method ? "Method \"" : "Field \"", name, "\" has illegal signature \"", descriptor,
                            "\"");
    if (pool.tag(user) == constant_tag::method_ref && name == "<clinit>")
        return context.fail("Bad method name at constant pool index ", pool.first_index(index));
    return !is_method || check_initializer_descriptor(context, name, descriptor);
}

inline bool check_member_ref(parse_context& context, unsigned index) {
    return context.expect(context.pool.first_index(index), constant_tag::class_, "member's class") &&
           check_use_of_name_and_type(context, index, context.pool.tag(index) != constant_tag::field_ref);
}

constexpr bool can_refer_to(reference_kind kind, constant_tag member, unsigned version) {
    using enum reference_kind;
    switch (member) {
    case constant_tag::field_ref: return kind >= get_field && kind <= put_static;
    case constant_tag::method_ref: return kind >= invoke_virtual && kind <= new_invoke_special;
    case constant_tag::interface_method_ref:
        return kind == invoke_interface || (version >= 52 && (kind == invoke_static || kind == invoke_special));
    default: return false;
    }
}

inline bool check_method_handle(parse_context& context, unsigned index) {
    const auto [kind, member] = context.pool.method_handle(index);
    if (!can_refer_to(kind, context.pool.tag(member), context.version()))
        return context.fail("Bad method handle kind at constant pool index ", index);
    if (!check_member_ref(context, member))
        return false;
    const std::string_view name = context.pool.member_ref(member).name;
    const bool legal = kind == reference_kind::new_invoke_special
                           ? name == "<init>"
                           : kind <= reference_kind::put_static || !name.starts_with('<');
    return legal || context.fail("Bad method name in method handle at constant pool index ", index);
}

inline bool check_constant(parse_context& context, unsigned index) {
    using enum constant_tag;
    const constant_pool& pool = context.pool;
    switch (const constant_tag tag = pool.tag(index)) {
    case class_: return context.check_class_name(pool.first_index(index));
    case string: return context.expect(pool.first_index(index), utf8, "string");
    case method_type: return context.check_method_descriptor(pool.first_index(index));
    case name_and_type: return check_name_and_type(context, pool.first_index(index), pool.second_index(index));
    case field_ref:
    case method_ref:
    case interface_method_ref: return check_member_ref(context, index);
    case method_handle: return check_method_handle(context, index);
    case dynamic:
    case invoke_dynamic:
        if (pool.first_index(index) >= context.bootstrap_methods_needed)
            context.bootstrap_methods_needed = pool.first_index(index) + 1;
        return check_use_of_name_and_type(context, index, tag == invoke_dynamic);
    case module:
    case package: return context.fail("Unknown constant tag ", unsigned(tag));
    default: return true;
    }
}

inline bool check_constants(parse_context& context) {
    for (unsigned index = 1; index < context.pool.size(); ++index)
        if (!check_constant(context, index))
            return false;
    return true;
}

} // namespace jvmkit::classfile::detail
