#pragma once

#include <jvmkit/classfile/big_endian.hpp>

#include <span>

namespace jvmkit::classfile::detail {

/// Reads untrusted bytes in order. Past the end it gives zeros, and remembers that it overran.
class byte_reader {
public:
    explicit byte_reader(std::span<const std::byte> bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

    const std::byte* position() const { return at_; }
    std::size_t remaining() const { return end_ - at_; }
    bool overran() const { return overran_; }
    /// Whether exactly all of the bytes were read.
    bool finished() const { return !overran_ && at_ == end_; }

    bool skip(std::size_t count) {
        if (count > remaining()) [[unlikely]] {
            at_ = end_;
            overran_ = true;
            return false;
        }
        at_ += count;
        return true;
    }
    std::uint8_t u1() { return skip(1) ? read_u1(at_ - 1) : 0; }
    std::uint16_t u2() { return skip(2) ? read_u2(at_ - 2) : 0; }
    std::uint32_t u4() { return skip(4) ? read_u4(at_ - 4) : 0; }
    std::span<const std::byte> bytes(std::size_t count) {
        return skip(count) ? std::span(at_ - count, count) : std::span<const std::byte>();
    }

private:
    const std::byte* at_;
    const std::byte* end_;
    bool overran_ = false;
};

} // namespace jvmkit::classfile::detail
