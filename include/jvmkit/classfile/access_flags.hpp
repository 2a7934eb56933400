#pragma once

#include <cstdint>

namespace jvmkit {

/// The modifiers of a class, field or method. Some bits mean different things on each.
struct access_flags {
    static constexpr std::uint16_t public_ = 0x0001;
    static constexpr std::uint16_t private_ = 0x0002;
    static constexpr std::uint16_t protected_ = 0x0004;
    static constexpr std::uint16_t static_ = 0x0008;
    static constexpr std::uint16_t final_ = 0x0010;
    static constexpr std::uint16_t super = 0x0020;
    static constexpr std::uint16_t synchronized_ = 0x0020;
    static constexpr std::uint16_t volatile_ = 0x0040;
    static constexpr std::uint16_t bridge = 0x0040;
    static constexpr std::uint16_t transient = 0x0080;
    static constexpr std::uint16_t varargs = 0x0080;
    static constexpr std::uint16_t native = 0x0100;
    static constexpr std::uint16_t interface = 0x0200;
    static constexpr std::uint16_t abstract = 0x0400;
    static constexpr std::uint16_t strict = 0x0800;
    static constexpr std::uint16_t synthetic = 0x1000;
    static constexpr std::uint16_t annotation = 0x2000;
    static constexpr std::uint16_t enum_ = 0x4000;
    static constexpr std::uint16_t module = 0x8000;

    std::uint16_t bits = 0;

    constexpr bool has_any(unsigned mask) const { return (bits & mask) != 0; }
    constexpr bool has_all(unsigned mask) const { return (bits & mask) == mask; }
    constexpr bool operator==(const access_flags&) const = default;

    constexpr bool is_package_private() const { return !has_any(public_ | private_ | protected_); }
    constexpr bool is_public() const { return has_any(public_); }
    constexpr bool is_private() const { return has_any(private_); }
    constexpr bool is_protected() const { return has_any(protected_); }
    constexpr bool is_static() const { return has_any(static_); }
    constexpr bool is_final() const { return has_any(final_); }
    constexpr bool is_super() const { return has_any(super); }
    constexpr bool is_synchronized() const { return has_any(synchronized_); }
    constexpr bool is_volatile() const { return has_any(volatile_); }
    constexpr bool is_bridge() const { return has_any(bridge); }
    constexpr bool is_transient() const { return has_any(transient); }
    constexpr bool is_varargs() const { return has_any(varargs); }
    constexpr bool is_native() const { return has_any(native); }
    constexpr bool is_interface() const { return has_any(interface); }
    constexpr bool is_abstract() const { return has_any(abstract); }
    constexpr bool is_strict() const { return has_any(strict); }
    constexpr bool is_synthetic() const { return has_any(synthetic); }
    constexpr bool is_annotation() const { return has_any(annotation); }
    constexpr bool is_enum() const { return has_any(enum_); }
    constexpr bool is_module() const { return has_any(module); }
};

} // namespace jvmkit
