#pragma once

#include <cstddef>
#include <cstdint>

namespace jvmkit::classfile {

constexpr std::uint8_t read_u1(const std::byte* at) {
    return static_cast<std::uint8_t>(*at);
}
constexpr std::uint16_t read_u2(const std::byte* at) {
    return std::uint16_t(read_u1(at) << 8 | read_u1(at + 1));
}
constexpr std::uint32_t read_u4(const std::byte* at) {
    return std::uint32_t{read_u2(at)} << 16 | read_u2(at + 2);
}
constexpr std::uint64_t read_u8(const std::byte* at) {
    return std::uint64_t{read_u4(at)} << 32 | read_u4(at + 4);
}
constexpr std::int8_t read_s1(const std::byte* at) {
    return static_cast<std::int8_t>(read_u1(at));
}
constexpr std::int16_t read_s2(const std::byte* at) {
    return static_cast<std::int16_t>(read_u2(at));
}
constexpr std::int32_t read_s4(const std::byte* at) {
    return static_cast<std::int32_t>(read_u4(at));
}

} // namespace jvmkit::classfile
