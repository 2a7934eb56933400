#pragma once

#include <jvmkit/classfile/access_flags.hpp>

#include <bit>

// Which modifiers go together (JVMS 4.1, 4.5 and 4.6). Older versions are spared the rules that came later, since
// compilers of their day broke them.

namespace jvmkit::classfile::detail {

inline constexpr unsigned visibility_flags = access_flags::public_ | access_flags::private_ | access_flags::protected_;

constexpr bool has_one_visibility(access_flags flags) {
    return std::popcount(flags.bits & visibility_flags) <= 1;
}

/// Clears the unassigned bits, and makes an old interface abstract, as it was taken to be.
constexpr access_flags meaningful_class_flags(access_flags flags, unsigned version) {
    constexpr std::uint16_t class_flags = 0x7631; // JVMS table 4.1-B.
    flags.bits &= version >= 53 ? class_flags | access_flags::module : class_flags;
    if (flags.is_interface() && version < 50)
        flags.bits |= access_flags::abstract;
    return flags;
}

constexpr bool are_legal_class_flags(access_flags flags, unsigned version) {
    if (flags.is_module() || (flags.is_abstract() && flags.is_final()))
        return false;
    if (flags.is_interface())
        return flags.is_abstract() && (version < 49 || !(flags.is_super() || flags.is_enum()));
    return version < 49 || !flags.is_annotation();
}

constexpr bool are_legal_field_flags(access_flags flags, bool in_interface, unsigned version) {
    if (!has_one_visibility(flags) || (flags.is_final() && flags.is_volatile()))
        return false;
    return !in_interface || (flags.is_public() && flags.is_static() && flags.is_final() && !flags.is_transient() &&
                             (version < 49 || !flags.is_enum()));
}

constexpr bool are_legal_abstract_flags(access_flags flags, unsigned version) {
    if (flags.is_final() || flags.is_native() || flags.is_private() || flags.is_static())
        return false;
    return version < 49 || !(flags.is_synchronized() || (version < 61 && flags.is_strict()));
}

constexpr bool are_legal_method_flags(access_flags flags, bool in_interface, unsigned version) {
    if (!has_one_visibility(flags) || (flags.is_abstract() && !are_legal_abstract_flags(flags, version)))
        return false;
    if (!in_interface)
        return true;
    if (version < 52)
        return flags.is_public() && flags.is_abstract();
    return (flags.is_public() || flags.is_private()) &&
           !(flags.is_native() || flags.is_final() || flags.is_synchronized());
}

constexpr bool are_legal_constructor_flags(access_flags flags, unsigned version) {
    return has_one_visibility(flags) &&
           !(flags.is_static() || flags.is_final() || flags.is_synchronized() || flags.is_native() ||
             flags.is_abstract() || (version >= 49 && flags.is_bridge()));
}

} // namespace jvmkit::classfile::detail
