#pragma once

#include <jvmkit/classfile/big_endian.hpp>

#include <bit>
#include <span>
#include <string_view>

namespace jvmkit::classfile {

enum class constant_tag : std::uint8_t {
    none = 0, ///< Index 0, the second half of a long or double, or an index past the end.
    utf8 = 1,
    integer = 3,
    float_ = 4,
    long_ = 5,
    double_ = 6,
    class_ = 7,
    string = 8,
    field_ref = 9,
    method_ref = 10,
    interface_method_ref = 11,
    name_and_type = 12,
    method_handle = 15,
    method_type = 16,
    dynamic = 17,
    invoke_dynamic = 18,
    module = 19,
    package = 20,
};

/// What a method handle does with its member (JVMS 5.4.3.5).
enum class reference_kind : std::uint8_t {
    get_field = 1,
    get_static,
    put_field,
    put_static,
    invoke_virtual,
    invoke_static,
    invoke_special,
    new_invoke_special,
    invoke_interface,
};

struct name_and_type_constant {
    std::string_view name;
    std::string_view descriptor;
};

struct member_constant {
    std::uint16_t class_index;
    std::string_view name;
    std::string_view descriptor;
};

struct method_handle_constant {
    reference_kind kind;
    std::uint16_t member_index;
};

struct dynamic_constant {
    std::uint16_t bootstrap_index;
    std::string_view name;
    std::string_view descriptor;
};

/// A view of a parsed class's constants. Text is in modified UTF-8, and points into the class's bytes.
///
/// `tag` takes any index. The other accessors need an entry with the matching tag, and check nothing: the parser has
/// checked every index in the class except those in bytecode, stack maps and annotations.
class constant_pool {
public:
    constant_pool() = default;
    /// `offsets` locates each entry's tag in `class_bytes`, with 0 for an unusable index.
    constant_pool(const std::byte* class_bytes, std::span<const std::uint32_t> offsets)
        : bytes_(class_bytes), offsets_(offsets) {}

    /// One more than the highest index.
    std::size_t size() const { return offsets_.size(); }
    std::uint16_t major_version() const { return read_u2(bytes_ + 6); }

    constant_tag tag(std::size_t i) const {
        return i < size() && offsets_[i] != 0 ? static_cast<constant_tag>(bytes_[offsets_[i]]) : constant_tag::none;
    }

    std::string_view utf8(std::size_t i) const { return {reinterpret_cast<const char*>(body(i) + 2), first_index(i)}; }
    std::string_view class_name(std::size_t i) const { return utf8(first_index(i)); }
    std::string_view string(std::size_t i) const { return utf8(first_index(i)); }
    std::string_view method_type(std::size_t i) const { return utf8(first_index(i)); }

    std::int32_t integer(std::size_t i) const { return read_s4(body(i)); }
    std::int64_t long_(std::size_t i) const { return static_cast<std::int64_t>(read_u8(body(i))); }
    float float_(std::size_t i) const { return std::bit_cast<float>(integer(i)); }
    double double_(std::size_t i) const { return std::bit_cast<double>(long_(i)); }

    name_and_type_constant name_and_type(std::size_t i) const { return {utf8(first_index(i)), utf8(second_index(i))}; }

    /// A field, method or interface method.
    member_constant member_ref(std::size_t i) const {
        const auto [name, descriptor] = name_and_type(second_index(i));
        return {first_index(i), name, descriptor};
    }

    method_handle_constant method_handle(std::size_t i) const {
        return {static_cast<reference_kind>(*body(i)), read_u2(body(i) + 1)};
    }

    /// A dynamic constant or call site.
    dynamic_constant dynamic(std::size_t i) const {
        const auto [name, descriptor] = name_and_type(second_index(i));
        return {first_index(i), name, descriptor};
    }

    /// The two-byte fields of an entry, for those who want an index and not what it leads to.
    std::uint16_t first_index(std::size_t i) const { return read_u2(body(i)); }
    std::uint16_t second_index(std::size_t i) const { return read_u2(body(i) + 2); }

private:
    const std::byte* body(std::size_t i) const { return bytes_ + offsets_[i] + 1; }

    const std::byte* bytes_ = nullptr;
    std::span<const std::uint32_t> offsets_;
};

} // namespace jvmkit::classfile
