#pragma once

#include <jvmkit/classfile/access_flags.hpp>
#include <jvmkit/classfile/constant_pool.hpp>
#include <jvmkit/classfile/table.hpp>

#include <optional>

namespace jvmkit::classfile {

struct attribute {
    std::uint16_t name_index;
    std::span<const std::byte> bytes; ///< What follows the name and the length.

    static attribute decode(const std::byte* at) { return {read_u2(at), {at + 6, read_u4(at + 2)}}; }
    static const std::byte* skip(const std::byte* at) { return at + 6 + read_u4(at + 2); }
};

/// The attributes of a class, member, Code attribute or record component. One pointer wide.
class attribute_list : public table<attribute> {
public:
    using table::table;

    /// The bytes of the first attribute with this name.
    std::optional<std::span<const std::byte>> find(const constant_pool& pool, std::string_view name) const {
        for (const attribute candidate : *this)
            if (pool.utf8(candidate.name_index) == name)
                return candidate.bytes;
        return std::nullopt;
    }
};

/// A field or a method. Flags that the specification says to ignore are cleared.
struct member {
    access_flags flags;
    std::string_view name;
    std::string_view descriptor;
    attribute_list attributes;
    std::uint16_t name_index = 0;
    std::uint16_t descriptor_index = 0;
};

struct member_codec {
    constant_pool pool;

    member decode(const std::byte* at) const {
        const std::uint16_t name_index = read_u2(at + 2), descriptor_index = read_u2(at + 4);
        const std::string_view name = pool.utf8(name_index), descriptor = pool.utf8(descriptor_index);
        const access_flags flags = meaningful_flags(read_u2(at), name, descriptor);
        return {flags, name, descriptor, attribute_list(at + 6), name_index, descriptor_index};
    }
    static const std::byte* skip(const std::byte* at) { return attribute_list(at + 6).data_end(); }

    static access_flags meaningful_flags(std::uint16_t bits, std::string_view name, std::string_view descriptor) {
        constexpr std::uint16_t field_flags = 0x50DF, method_flags = 0x1DFF; // JVMS tables 4.5-A and 4.6-A.
        if (!descriptor.starts_with('('))
            return {std::uint16_t(bits & field_flags)};
        return {name == "<clinit>" ? access_flags::static_ : std::uint16_t(bits & method_flags)};
    }
};

using member_list = table<member_codec>;

} // namespace jvmkit::classfile
