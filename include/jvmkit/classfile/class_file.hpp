#pragma once

#include <jvmkit/classfile/attributes.hpp>
#include <jvmkit/classfile/detail/check_members.hpp>
#include <jvmkit/classfile/format_error.hpp>
#include <jvmkit/classfile/parse_options.hpp>
#include <jvmkit/support/arena.hpp>
#include <jvmkit/support/result.hpp>

namespace jvmkit::classfile {

/// A view of a well-formed class file, valid for as long as its bytes and the arena that it was parsed with.
struct class_file {
    std::span<const std::byte> bytes;
    std::uint16_t major_version = 0;
    std::uint16_t minor_version = 0;
    access_flags flags;
    std::uint16_t this_class_index = 0;
    std::uint16_t super_class_index = 0; ///< 0 for `java/lang/Object` alone.
    constant_pool pool;
    std::string_view name;
    std::string_view super_name; ///< Empty for `java/lang/Object` alone.
    index_list interfaces;       ///< Class constants.
    member_list fields;
    member_list methods;
    attribute_list attributes;
    std::span<const bootstrap_method> bootstrap_methods; ///< Indexed by `dynamic_constant::bootstrap_index`.
};

namespace detail {

inline bool check_version(parse_context& context, unsigned major, unsigned minor) {
    constexpr unsigned oldest = 45, first_with_previews = 56, preview_minor = 0xFFFF;
    const unsigned newest = context.options.max_major_version;
    const auto unsupported = [&](const char* before, const char* between, auto... after) {
        return context.fail_as(format_error_kind::unsupported_version, before, context.class_name, between,
                               " (class file version ", major, ".", minor, ")", after...);
    };
    if (major < oldest)
        return unsupported("", "", " was compiled with an invalid major version");
    if (major > newest)
        return unsupported("", " has been compiled by a more recent version of the Java Runtime",
                           ", this version of the Java Runtime only recognizes class file versions up to ", newest,
                           ".0");
    if (major < first_with_previews || minor == 0)
        return true;
    if (minor != preview_minor)
        return unsupported("", "", " was compiled with an invalid non-zero minor version");
    if (major != newest)
        return unsupported("", "",
                           " was compiled with preview features that are unsupported. This version of the Java "
                           "Runtime only recognizes preview features for class file version ",
                           newest, ".", minor);
    return context.options.enable_preview ||
           unsupported("Preview features are not enabled for ", "", ". Try running with '--enable-preview'");
}

inline bool read_header(parse_context& context, byte_reader& in, class_file& file) {
    const std::uint32_t magic = in.u4();
    file.minor_version = in.u2();
    file.major_version = in.u2();
    if (magic != 0xCAFEBABE)
        return context.fail("Incompatible magic value ", magic);
    return check_version(context, file.major_version, file.minor_version);
}

inline bool read_flags(parse_context& context, byte_reader& in, class_file& file) {
    file.flags = context.class_flags = meaningful_class_flags({in.u2()}, file.major_version);
    if (file.flags.is_module())
        return context.fail_as(format_error_kind::not_a_class, context.class_name,
                               " is not a class because access_flag ACC_MODULE is set");
    return context.options.trusted || are_legal_class_flags(file.flags, file.major_version) ||
           context.fail_as(format_error_kind::class_format, "Illegal class modifiers in class ", context.class_name,
                           ": ", file.flags);
}

inline bool read_names(parse_context& context, byte_reader& in, class_file& file) {
    constexpr std::string_view root = "java/lang/Object";
    file.this_class_index = in.u2();
    file.super_class_index = in.u2();
    if (!check_declared_class(context, file.this_class_index, "class"))
        return false;
    file.name = context.class_name = context.pool.class_name(file.this_class_index);
    if (file.super_class_index == 0)
        return file.name == root || context.fail("Invalid superclass index 0");
    if (!check_declared_class(context, file.super_class_index, "superclass"))
        return false;
    file.super_name = context.pool.class_name(file.super_class_index);
    return !file.flags.is_interface() || file.super_name == root ||
           context.fail("Interfaces must have java.lang.Object as superclass");
}

inline bool read_lists(parse_context& context, byte_reader& in, class_file& file) {
    file.interfaces = index_list(in.position());
    if (!check_interfaces(context, in))
        return false;
    file.fields = member_list(in.position(), {context.pool});
    if (!check_members(context, in, "field", check_field))
        return false;
    file.methods = member_list(in.position(), {context.pool});
    if (!check_members(context, in, "method", check_method))
        return false;
    file.attributes = attribute_list(in.position());
    return check_class_attributes(context, in);
}

inline bool read_class(parse_context& context, byte_reader& in, class_file& file) {
    if (file.bytes.size() > UINT32_MAX)
        return context.fail("More than 4 GB");
    // The flags come before the constants are checked, since they tell a module, whose constants differ.
    return read_header(context, in, file) && index_pool(context, in, file.bytes.data(), file.major_version) &&
           read_flags(context, in, file) && check_constants(context) && read_names(context, in, file) &&
           read_lists(context, in, file) &&
           (in.finished() || context.fail_as(format_error_kind::class_format, "Extra bytes at the end of class file ",
                                             context.class_name));
}

} // namespace detail

/// Checks the format of a class file (JVMS 4.8), reading nothing outside `bytes` and copying none of them.
/// `memory` receives the indexes of the constants and of the bootstrap methods.
inline result<class_file, format_error> parse(std::span<const std::byte> bytes, arena& memory,
                                              const parse_options& options = {}) {
    detail::parse_context context(options, memory);
    detail::byte_reader in(bytes);
    class_file file;
    file.bytes = bytes;
    if (!detail::read_class(context, in, file))
        return in.overran() ? format_error{format_error_kind::class_format, "Truncated class file"} : context.error;
    file.pool = context.pool;
    file.bootstrap_methods = context.bootstrap_methods;
    return file;
}

} // namespace jvmkit::classfile
