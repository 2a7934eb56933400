#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace jvmkit::test {

/// Writes zip files in memory.
class zip_builder {
public:
    struct style {
        bool deflate = true;
        bool zip64 = false;
    };

    zip_builder() : zip_builder(style{}) {}
    explicit zip_builder(style chosen) : style_(chosen) {}

    zip_builder& add(std::string_view name, std::string_view text) {
        const std::string data = style_.deflate ? deflated(text) : std::string{text};
        const std::string wide =
            style_.zip64 ? u16(1) + u16(24) + u64(text.size()) + u64(data.size()) + u64(contents_.size()) : "";
        const std::string shared = u16(45) + u16(0) + u16(style_.deflate ? 8 : 0) + u32(0) +
                                   u32(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size())) +
                                   narrow(data.size()) + narrow(text.size()) + u16(name.size());
        directory_ +=
            u32(0x02014b50) + u16(45) + shared + u16(wide.size()) + u16(0) + u64(0) + narrow(contents_.size());
        directory_.append(name).append(wide);
        contents_ += u32(0x04034b50) + shared + u16(0);
        contents_.append(name).append(data);
        ++count_;
        return *this;
    }

    std::string finish(const std::string& comment = "") const {
        std::string file = contents_ + directory_;
        if (style_.zip64) {
            const std::string locator = u32(0x07064b50) + u32(0) + u64(file.size()) + u32(1);
            file += u32(0x06064b50) + u64(44) + u16(45) + u16(45) + u64(0) + u64(count_) + u64(count_) +
                    u64(directory_.size()) + u64(contents_.size()) + locator;
        }
        return file + u32(0x06054b50) + u32(0) + u16(count_) + u16(count_) + narrow(directory_.size()) +
               narrow(contents_.size()) + u16(comment.size()) + comment;
    }

private:
    static std::string low_bytes(std::uint64_t value, std::size_t count) {
        return {reinterpret_cast<const char*>(&value), count};
    }
    static std::string u16(std::uint64_t value) { return low_bytes(value, 2); }
    static std::string u32(std::uint64_t value) { return low_bytes(value, 4); }
    static std::string u64(std::uint64_t value) { return low_bytes(value, 8); }
    std::string narrow(std::uint64_t value) const { return u32(style_.zip64 ? 0xffffffff : value); }

    /// zlib's own format is the same data between a two-byte header and a four-byte checksum.
    static std::string deflated(std::string_view text) {
        uLongf size = compressBound(text.size());
        std::string packed(size, '\0');
        compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
                 text.size());
        return packed.substr(2, size - 6);
    }

    style style_;
    std::string contents_;
    std::string directory_;
    std::uint64_t count_ = 0;
};

} // namespace jvmkit::test
