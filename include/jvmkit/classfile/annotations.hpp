#pragma once

#include <jvmkit/classfile/attribute_kind.hpp>
#include <jvmkit/classfile/detail/byte_reader.hpp>

// The format check leaves the contents of annotations alone (JVMS 4.8), so nothing here trusts them.

namespace jvmkit::classfile {

/// The undecoded bytes of one of the annotation attributes, as reflection wants them. Empty if it is absent.
inline std::span<const std::byte> annotation_bytes(const constant_pool& pool, attribute_list attributes,
                                                   attribute_kind kind = attribute_kind::runtime_visible_annotations) {
    return find_attribute(pool, attributes, kind).value_or(std::span<const std::byte>());
}

namespace detail {

/// Skips a count and that many element values, each after a name if `named`. False if they are malformed.
inline bool skip_element_values(byte_reader& in, bool named, unsigned depth = 0) {
    constexpr unsigned deepest_nesting = 256; // Bounds the native stack.
    if (depth > deepest_nesting)
        return false;
    for (unsigned left = in.u2(); left != 0 && !in.overran(); --left) {
        in.skip(named ? 2 : 0);
        const std::uint8_t tag = in.u1();
        in.skip(tag == 'e' ? 4 : tag == '[' ? 0 : 2);
        if ((tag == '@' || tag == '[') && !skip_element_values(in, tag == '@', depth + 1))
            return false;
    }
    return !in.overran();
}

} // namespace detail

/// Calls `visit(descriptor)` with the type of each run-time visible annotation, up to the first malformed one.
void for_each_annotation_type(const constant_pool& pool, attribute_list attributes, auto&& visit) {
    detail::byte_reader in(annotation_bytes(pool, attributes));
    for (unsigned left = in.u2(); left != 0; --left) {
        const std::uint16_t type = in.u2();
        if (pool.tag(type) != constant_tag::utf8 || !detail::skip_element_values(in, true))
            return;
        visit(pool.utf8(type));
    }
}

} // namespace jvmkit::classfile
