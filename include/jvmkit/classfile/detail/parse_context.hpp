#pragma once

#include <jvmkit/classfile/attributes.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/classfile/format_error.hpp>
#include <jvmkit/classfile/parse_options.hpp>
#include <jvmkit/support/arena.hpp>

#include <cstdio>
#include <vector>

namespace jvmkit::classfile::detail {

/// What the format checks of one class share. Each check returns whether it passed, and leaves `error` if not.
class parse_context {
public:
    parse_context(const parse_options& options, arena& memory)
        : options(options), memory(memory), class_name(options.name) {}

    const parse_options& options;
    arena& memory;
    std::string_view class_name;
    constant_pool pool;
    access_flags class_flags;
    std::size_t bootstrap_methods_needed = 0;
    std::span<const bootstrap_method> bootstrap_methods;
    format_error error;

    void adopt(constant_pool indexed) {
        pool = indexed;
        notes_.resize(pool.size());
    }
    unsigned version() const { return pool.major_version(); }

    /// The parts of a message are text and numbers.
    [[gnu::cold]] bool fail_as(format_error_kind kind, auto... parts) {
        error = {kind, {}};
        (append(parts), ...);
        return false;
    }
    bool fail(auto... parts) {
        return fail_as(format_error_kind::class_format, parts..., " in class file ", class_name);
    }

    /// `role` says what the index is for.
    bool expect(unsigned index, constant_tag tag, const char* role) {
        return pool.tag(index) == tag || fail("Invalid constant pool index ", index, " for ", role);
    }
    bool expect_optional(unsigned index, constant_tag tag, const char* role) {
        return index == 0 || expect(index, tag, role);
    }

    bool check_class_name(unsigned index) {
        return check_text(index, 1, "class name", [](std::string_view name) {
            return name.starts_with('[') ? is_valid_field_descriptor(name) : is_valid_class_name(name);
        });
    }
    bool check_field_name(unsigned index) { return check_text(index, 2, "field name", is_valid_field_name); }
    bool check_method_name(unsigned index) { return check_text(index, 4, "method name", is_valid_method_name); }
    bool check_field_descriptor(unsigned index) {
        return check_text(index, 8, "field signature", is_valid_field_descriptor);
    }
    bool check_method_descriptor(unsigned index) {
        return expect(index, constant_tag::utf8, "method signature") &&
               (options.trusted || parameter_slots(index).has_value());
    }

    /// Checks the method descriptor in a UTF-8 constant, and measures it.
    std::optional<unsigned> parameter_slots(unsigned index) {
        std::uint16_t& slots_plus_one = notes_[index].slots_plus_one;
        if (slots_plus_one == 0)
            slots_plus_one = checked_parameter_slots(pool.utf8(index), !options.trusted) + 1;
        if (slots_plus_one != 0)
            return slots_plus_one - 1;
        fail("Illegal method signature \"", pool.utf8(index), "\"");
        return std::nullopt;
    }

    /// The kind of attribute that a UTF-8 constant names.
    attribute_kind attribute_kind_of(unsigned index) {
        std::uint8_t& kind_plus_one = notes_[index].kind_plus_one;
        if (kind_plus_one == 0)
            kind_plus_one = static_cast<std::uint8_t>(attribute_named(pool.utf8(index))) + 1;
        return static_cast<attribute_kind>(kind_plus_one - 1);
    }

private:
    /// What is known of a UTF-8 constant. Thousands of members can share one, and it is examined only once.
    struct note {
        std::uint8_t roles_passed;
        std::uint8_t kind_plus_one;
        std::uint16_t slots_plus_one;
    };

    bool check_text(unsigned index, std::uint8_t role_bit, const char* role, auto is_valid) {
        if (!expect(index, constant_tag::utf8, role))
            return false;
        if (options.trusted || notes_[index].roles_passed & role_bit)
            return true;
        notes_[index].roles_passed |= role_bit;
        return is_valid(pool.utf8(index)) || fail("Illegal ", role, " \"", pool.utf8(index), "\"");
    }

    void append(std::string_view text) { error.message += text; }
    void append(std::uint64_t number) { error.message += std::to_string(number); }
    void append(access_flags flags) {
        char text[sizeof "0xFFFF"];
        error.message.append(text, std::snprintf(text, sizeof text, "0x%X", unsigned{flags.bits}));
    }

    std::vector<note> notes_;
};

} // namespace jvmkit::classfile::detail
