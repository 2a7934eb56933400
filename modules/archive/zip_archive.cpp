// The format is PKWARE's APPNOTE.TXT, section 4.3. Every offset and length in it is checked before use.

#include <archive/zip_archive.hpp>

#include <fmt/core.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>

namespace jvmkit::archive {
namespace {

using bytes = std::span<const std::uint8_t>;

/// A little-endian field of a record.
template <class Integer>
struct field {
    std::size_t offset;

    Integer operator()(bytes record) const {
        static_assert(std::endian::native == std::endian::little);
        Integer value;
        std::memcpy(&value, record.data() + offset, sizeof value);
        return value;
    }
};
using field16 = field<std::uint16_t>;
using field32 = field<std::uint32_t>;
using field64 = field<std::uint64_t>;

/// How a kind of record starts, and the size of its fixed part.
struct record_kind {
    std::uint32_t signature;
    std::size_t size;

    bool is_at(bytes data, std::uint64_t offset) const {
        return offset <= data.size() && data.size() - offset >= size && field32{offset}(data) == signature;
    }
};

namespace local_header {
constexpr record_kind kind{0x04034b50, 30};
constexpr field16 name_length{26}, extra_length{28};
} // namespace local_header

namespace central_header {
constexpr record_kind kind{0x02014b50, 46};
constexpr field16 flags{8}, method{10}, name_length{28}, extra_length{30}, comment_length{32};
constexpr field32 checksum{16}, packed_size{20}, size{24}, local_offset{42};
} // namespace central_header

namespace end_record {
constexpr record_kind kind{0x06054b50, 22};
constexpr field32 directory_size{12}, directory_offset{16};
constexpr field16 comment_length{20};
} // namespace end_record

namespace zip64_end_record {
constexpr record_kind kind{0x06064b50, 56};
constexpr field64 directory_size{40}, directory_offset{48};
} // namespace zip64_end_record

namespace zip64_locator {
constexpr record_kind kind{0x07064b50, 20};
constexpr field64 end_offset{8};
} // namespace zip64_locator

constexpr std::uint32_t no_record = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t see_zip64 = 0xffffffff;
constexpr std::uint16_t zip64_extra_tag = 1;
constexpr std::uint16_t encrypted_flag = 1;
constexpr std::uint16_t stored = 0, deflated = 8;
constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::uint64_t largest_entry = std::numeric_limits<std::int32_t>::max();

struct layout {
    bytes contents;
    bytes directory;
};

/// The directory stops at `end`. Whatever its recorded offset leaves unexplained before it is a prefix.
std::optional<layout> layout_before(bytes file, std::size_t end, std::uint64_t size, std::uint64_t offset) {
    if (size > end || offset > end - size)
        return std::nullopt;
    const layout found{file.subspan(end - size - offset, offset), file.subspan(end - size, size)};
    if (size != 0 && !central_header::kind.is_at(found.directory, 0))
        return std::nullopt;
    return found;
}

std::optional<layout> zip64_layout(bytes file, std::size_t end) {
    const std::size_t locator = end - zip64_locator::kind.size;
    if (!zip64_locator::kind.is_at(file, locator))
        return std::nullopt;
    // A prefix makes the locator's offset wrong; the record then lies directly before the locator.
    for (const std::uint64_t at :
         {zip64_locator::end_offset(file.subspan(locator)), locator - zip64_end_record::kind.size}) {
        if (zip64_end_record::kind.is_at(file, at)) {
            const bytes record = file.subspan(at);
            return layout_before(file, at, zip64_end_record::directory_size(record),
                                 zip64_end_record::directory_offset(record));
        }
    }
    return std::nullopt;
}

/// Searches backwards for the end record, passing over lookalikes in the comment that may follow it.
result<layout> find_layout(bytes file) {
    const std::size_t reach = std::min(file.size(), end_record::kind.size + std::numeric_limits<std::uint16_t>::max());
    bool saw_end_record = false;
    for (std::size_t tail = end_record::kind.size; tail <= reach; ++tail) {
        const std::size_t end = file.size() - tail;
        if (!end_record::kind.is_at(file, end))
            continue;
        saw_end_record = true;
        const bytes record = file.subspan(end);
        auto found = zip64_layout(file, end);
        if (!found)
            found = layout_before(file, end, end_record::directory_size(record), end_record::directory_offset(record));
        const bool ends_file = tail == end_record::kind.size + end_record::comment_length(record);
        if (found && (!found->directory.empty() || ends_file))
            return *found;
    }
    return failure{saw_end_record ? "the central directory is not where the end record says"
                                  : "not a zip file, or truncated: it has no end record"};
}

std::size_t central_record_size(bytes record) {
    return central_header::kind.size + central_header::name_length(record) + central_header::extra_length(record) +
           central_header::comment_length(record);
}

bytes zip64_extra_field(bytes record) {
    bytes extra = record.subspan(central_header::kind.size + central_header::name_length(record),
                                 central_header::extra_length(record));
    constexpr field16 tag{0}, length{2};
    constexpr std::size_t header_size = 4;
    while (extra.size() >= header_size && length(extra) <= extra.size() - header_size) {
        if (tag(extra) == zip64_extra_tag)
            return extra.subspan(header_size, length(extra));
        extra = extra.subspan(header_size + length(extra));
    }
    return {};
}

struct extent {
    std::uint64_t size;
    std::uint64_t packed_size;
    std::uint64_t local_offset;
};

extent extent_of(bytes record) {
    extent found{central_header::size(record), central_header::packed_size(record),
                 central_header::local_offset(record)};
    bytes wide = zip64_extra_field(record);
    for (std::uint64_t* value : {&found.size, &found.packed_size, &found.local_offset}) {
        if (*value == see_zip64 && wide.size() >= sizeof *value) {
            *value = field64{0}(wide);
            wide = wide.subspan(sizeof *value);
        }
    }
    return found;
}

result<bytes> packed_data(bytes contents, const extent& where) {
    if (!local_header::kind.is_at(contents, where.local_offset))
        return failure{"its local header is missing"};
    const bytes local = contents.subspan(where.local_offset);
    const std::size_t start =
        local_header::kind.size + local_header::name_length(local) + local_header::extra_length(local);
    if (start > local.size() || where.packed_size > local.size() - start)
        return failure{"its data runs past the end of the archive"};
    return local.subspan(start, where.packed_size);
}

result<std::vector<std::uint8_t>> inflate_all(bytes packed, std::uint64_t size) {
    if (size / best_deflate_ratio > packed.size())
        return failure{"its recorded size is impossible for its compressed size"};
    std::vector<std::uint8_t> data(size + 1); // zlib refuses a null buffer, even for an empty file.
    z_stream stream{};
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = data.data();
    stream.avail_out = static_cast<uInt>(size);
    if (const int status = inflateInit2(&stream, -MAX_WBITS); status != Z_OK)
        return failure{zError(status)};
    const bool complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == size;
    const char* const cause = stream.msg ? stream.msg : "not of the recorded size";
    inflateEnd(&stream);
    if (!complete)
        return failure{fmt::format("its compressed data is damaged ({})", cause)};
    data.pop_back();
    return data;
}

result<std::vector<std::uint8_t>> unpack(bytes packed, std::uint16_t method, std::uint64_t size) {
    switch (method) {
    case stored: return std::vector<std::uint8_t>(packed.begin(), packed.end());
    case deflated: return inflate_all(packed, size);
    default: return failure{fmt::format("compression method {} is not supported", method)};
    }
}

result<std::vector<std::uint8_t>> extract(bytes contents, bytes record) {
    if (central_header::flags(record) & encrypted_flag)
        return failure{"it is encrypted"};
    const extent where = extent_of(record);
    if (std::max(where.size, where.packed_size) > largest_entry)
        return failure{"it is larger than 2 GB"};
    const auto packed = packed_data(contents, where);
    if (!packed)
        return packed.error();
    auto data = unpack(*packed, central_header::method(record), where.size);
    if (data && crc32_z(0, data->data(), data->size()) != central_header::checksum(record))
        return failure{"its checksum is wrong"};
    return data;
}

} // namespace

result<zip_archive> zip_archive::open(std::string path) {
    auto file = mapped_file::open(path);
    if (!file)
        return file.error();
    zip_archive archive{std::move(path), std::move(*file)};
    if (const auto indexed = archive.index_directory(); !indexed)
        return failure{fmt::format("{}: {}", archive.path_, indexed.error().message)};
    return archive;
}

result<> zip_archive::index_directory() {
    const auto found = find_layout(file_.bytes());
    if (!found)
        return found.error();
    contents_ = found->contents;
    directory_ = found->directory;
    if (directory_.size() >= no_record)
        return failure{"the central directory is larger than 4 GB"};

    // The recorded count is no use: tools without zip64 let it wrap around.
    std::vector<std::uint32_t> records;
    for (std::size_t at = 0; at != directory_.size(); at += central_record_size(directory_.subspan(at))) {
        const bytes record = directory_.subspan(at);
        if (!central_header::kind.is_at(record, 0) || central_record_size(record) > record.size())
            return failure{fmt::format("entry {} of the central directory is damaged", records.size() + 1)};
        records.push_back(static_cast<std::uint32_t>(at));
    }

    records_.assign(std::bit_ceil(records.size() * 3 / 2 + 1), no_record);
    for (const std::uint32_t record : records)
        records_[slot_for(name_at(record))] = record;
    return {};
}

std::string_view zip_archive::name_at(std::uint32_t record) const {
    const bytes header = directory_.subspan(record);
    return {reinterpret_cast<const char*>(header.data()) + central_header::kind.size,
            central_header::name_length(header)};
}

/// The slot that holds the name, or the empty one where it belongs.
std::size_t zip_archive::slot_for(std::string_view name) const {
    const std::size_t mask = records_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(name)&mask;
    while (records_[slot] != no_record && name_at(records_[slot]) != name)
        slot = (slot + 1) & mask;
    return slot;
}

std::optional<zip_archive::entry> zip_archive::find(std::string_view name) const {
    const std::uint32_t record = records_[slot_for(name)];
    if (record == no_record)
        return std::nullopt;
    return entry{record};
}

result<std::vector<std::uint8_t>> zip_archive::read(entry file) const {
    auto data = extract(contents_, directory_.subspan(file.record));
    if (!data)
        return failure{fmt::format("{}: cannot read {}: {}", path_, name_at(file.record), data.error().message)};
    return data;
}

} // namespace jvmkit::archive
