#pragma once

#include <jvmkit/classfile/constant_pool.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace jvmkit::classfile {

/// Writes big-endian data.
class byte_writer {
public:
    byte_writer& u1(unsigned value) {
        bytes_.push_back(static_cast<std::byte>(value));
        return *this;
    }
    byte_writer& u2(std::size_t value) { return u1(unsigned(value >> 8)).u1(unsigned(value)); }
    byte_writer& u4(std::size_t value) { return u2(value >> 16).u2(value); }
    byte_writer& append(std::span<const std::byte> more) {
        for (const std::byte byte : more)
            bytes_.push_back(byte);
        return *this;
    }
    byte_writer& append(const byte_writer& more) { return append(more.bytes_); }

    void overwrite(std::size_t at, const byte_writer& with) { std::ranges::copy(with.bytes_, &bytes_[at]); }
    std::size_t size() const { return bytes_.size(); }
    const std::vector<std::byte>& bytes() const { return bytes_; }

private:
    std::vector<std::byte> bytes_;
};

/// Writes a count and that many entries.
class table_writer {
public:
    /// Counts one more entry, which the caller then writes.
    byte_writer& add() {
        ++count_;
        return entries_;
    }
    std::uint16_t size() const { return count_; }
    byte_writer encoded() const { return byte_writer().u2(count_).append(entries_); }

private:
    std::uint16_t count_ = 0;
    byte_writer entries_;
};

/// Collects constants, each once. Each function returns its constant's index. Text is in modified UTF-8.
class pool_builder {
public:
    std::uint16_t utf8(std::string_view text) {
        return add(constant_tag::utf8, byte_writer().u2(text.size()).append(std::as_bytes(std::span(text))));
    }
    std::uint16_t integer(std::int32_t value) { return add(constant_tag::integer, byte_writer().u4(value)); }
    std::uint16_t float_(float value) {
        return add(constant_tag::float_, byte_writer().u4(std::bit_cast<std::uint32_t>(value)));
    }
    std::uint16_t long_(std::int64_t value) { return add_wide(constant_tag::long_, value); }
    std::uint16_t double_(double value) { return add_wide(constant_tag::double_, std::bit_cast<std::uint64_t>(value)); }
    std::uint16_t class_(std::string_view name) { return add_text(constant_tag::class_, name); }
    std::uint16_t string(std::string_view text) { return add_text(constant_tag::string, text); }
    std::uint16_t method_type(std::string_view descriptor) { return add_text(constant_tag::method_type, descriptor); }
    std::uint16_t name_and_type(std::string_view name, std::string_view descriptor) {
        return add(constant_tag::name_and_type, byte_writer().u2(utf8(name)).u2(utf8(descriptor)));
    }
    std::uint16_t field_ref(std::string_view owner, std::string_view name, std::string_view descriptor) {
        return add_named(constant_tag::field_ref, class_(owner), name, descriptor);
    }
    std::uint16_t method_ref(std::string_view owner, std::string_view name, std::string_view descriptor) {
        return add_named(constant_tag::method_ref, class_(owner), name, descriptor);
    }
    std::uint16_t interface_method_ref(std::string_view owner, std::string_view name, std::string_view descriptor) {
        return add_named(constant_tag::interface_method_ref, class_(owner), name, descriptor);
    }
    std::uint16_t method_handle(reference_kind kind, std::uint16_t member) {
        return add(constant_tag::method_handle, byte_writer().u1(unsigned(kind)).u2(member));
    }
    /// A call site if the descriptor is a method's, and otherwise a constant.
    std::uint16_t dynamic(std::uint16_t bootstrap, std::string_view name, std::string_view descriptor) {
        const auto tag = descriptor.starts_with('(') ? constant_tag::invoke_dynamic : constant_tag::dynamic;
        return add_named(tag, bootstrap, name, descriptor);
    }

    void add_attribute(table_writer& attributes, std::string_view name, const byte_writer& contents) {
        attributes.add().u2(utf8(name)).u4(contents.size()).append(contents);
    }
    byte_writer encoded() const { return byte_writer().u2(next_index_).append(entries_); }

private:
    std::uint16_t add(constant_tag tag, const byte_writer& body, unsigned slots = 1) {
        const byte_writer entry = byte_writer().u1(unsigned(tag)).append(body);
        const auto [known, is_new] = indexes_.try_emplace(entry.bytes(), next_index_);
        if (is_new) {
            entries_.append(entry);
            next_index_ += slots;
        }
        return known->second;
    }
    std::uint16_t add_wide(constant_tag tag, std::uint64_t bits) {
        return add(tag, byte_writer().u4(bits >> 32).u4(bits), 2);
    }
    std::uint16_t add_text(constant_tag tag, std::string_view text) { return add(tag, byte_writer().u2(utf8(text))); }
    std::uint16_t add_named(constant_tag tag, std::uint16_t first, std::string_view name, std::string_view descriptor) {
        return add(tag, byte_writer().u2(first).u2(name_and_type(name, descriptor)));
    }

    std::map<std::vector<std::byte>, std::uint16_t> indexes_;
    byte_writer entries_;
    std::uint16_t next_index_ = 1;
};

} // namespace jvmkit::classfile
