#pragma once

#include <jvmkit/classfile/big_endian.hpp>

#include <iterator>

namespace jvmkit::classfile {

/// A lazy range over a count and that many entries, the shape of every list in a class file.
///
/// `Codec` gives `decode(at)`, and either a constant `stride` or a function `skip(at)` that finds the next entry.
/// If `decode` is static, no codec is stored: an entry type can be its own codec, and the table is one pointer wide.
template <class Codec, std::size_t CountBytes = 2>
class table {
    struct stateless {
        static auto decode(const std::byte* at) { return Codec::decode(at); }
    };
    using decoder = std::conditional_t<std::is_pointer_v<decltype(&Codec::decode)>, stateless, Codec>;

public:
    using value_type = decltype(std::declval<Codec>().decode(nullptr));

    class iterator {
    public:
        using value_type = table::value_type;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        iterator(decoder codec, const std::byte* at, std::size_t left) : codec_(codec), at_(at), left_(left) {}

        value_type operator*() const { return codec_.decode(at_); }
        iterator& operator++() {
            if constexpr (has_stride)
                at_ += Codec::stride;
            else
                at_ = Codec::skip(at_);
            --left_;
            return *this;
        }
        iterator operator++(int) {
            const iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const { return left_ == other.left_; }

    private:
        [[no_unique_address]] decoder codec_;
        const std::byte* at_ = nullptr;
        std::size_t left_ = 0;
    };

    table() = default;
    /// `count` points at the encoded count. Null makes an empty table.
    explicit table(const std::byte* count, decoder codec = {}) : codec_(codec), count_(count) {}

    const std::byte* data() const { return count_; }
    std::size_t size() const { return !count_ ? 0 : CountBytes == 1 ? read_u1(count_) : read_u2(count_); }
    bool empty() const { return size() == 0; }
    iterator begin() const { return count_ ? iterator(codec_, count_ + CountBytes, size()) : end(); }
    iterator end() const { return {}; }

    value_type operator[](std::size_t i) const {
        static_assert(has_stride, "entries that vary in size can only be iterated");
        return codec_.decode(count_ + CountBytes + i * Codec::stride);
    }

    /// The first byte after the table, which has bytes.
    const std::byte* data_end() const {
        const std::byte* at = count_ + CountBytes;
        if constexpr (has_stride)
            at += size() * Codec::stride;
        else
            for (std::size_t left = size(); left != 0; --left)
                at = Codec::skip(at);
        return at;
    }

private:
    static constexpr bool has_stride = requires { Codec::stride; };

    [[no_unique_address]] decoder codec_;
    const std::byte* count_ = nullptr;
};

struct index_codec {
    static constexpr std::size_t stride = 2;
    static std::uint16_t decode(const std::byte* at) { return read_u2(at); }
};

/// Indexes into the constant pool.
using index_list = table<index_codec>;

} // namespace jvmkit::classfile
