#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace jvmkit {

/// A set of the integers under a size chosen at construction. Up to 128 bits need no allocation.
/// The operands of a binary operation have the same size.
class bit_set {
public:
    bit_set() = default;
    explicit bit_set(std::size_t size) : size_(size) {
        if (on_heap())
            storage_.heap = new std::uint64_t[word_count()]();
    }
    bit_set(const bit_set& other) : bit_set(other.size_) { *this = other; }
    bit_set(bit_set&& other) noexcept { swap(other); }
    bit_set& operator=(const bit_set& other) {
        if (size_ != other.size_)
            bit_set(other.size_).swap(*this);
        return combine(other, [](auto, auto theirs) { return theirs; });
    }
    bit_set& operator=(bit_set&& other) noexcept {
        swap(other);
        return *this;
    }
    ~bit_set() {
        if (on_heap())
            delete[] storage_.heap;
    }

    std::size_t size() const { return size_; }
    /// Bit `i` is bit `i % 64` of word `i / 64`.
    std::span<const std::uint64_t> words() const { return {on_heap() ? storage_.heap : storage_.local, word_count()}; }

    bool test(std::size_t index) const { return words()[word_of(index)] & mask_of(index); }
    void set(std::size_t index) { data()[word_of(index)] |= mask_of(index); }
    void set(std::size_t index, bool value) { value ? set(index) : reset(index); }
    void reset(std::size_t index) { data()[word_of(index)] &= ~mask_of(index); }
    void clear() { std::fill_n(data(), word_count(), 0); }
    void set_all() {
        std::fill_n(data(), size_ / word_bits, ~std::uint64_t{0});
        if (size_ % word_bits != 0)
            data()[size_ / word_bits] = mask_of(size_) - 1;
    }

    bit_set& operator|=(const bit_set& other) {
        return combine(other, [](auto ours, auto theirs) { return ours | theirs; });
    }
    bit_set& operator&=(const bit_set& other) {
        return combine(other, [](auto ours, auto theirs) { return ours & theirs; });
    }
    bit_set& subtract(const bit_set& other) {
        return combine(other, [](auto ours, auto theirs) { return ours & ~theirs; });
    }
    bool operator==(const bit_set& other) const {
        return size_ == other.size_ && std::ranges::equal(words(), other.words());
    }

    bool any() const {
        return std::ranges::any_of(words(), [](auto word) { return word != 0; });
    }
    bool none() const { return !any(); }
    std::size_t count() const {
        std::size_t total = 0;
        for (const std::uint64_t word : words())
            total += std::popcount(word);
        return total;
    }

    /// Calls `visit(index)` for each set bit, in increasing order.
    void for_each(auto&& visit) const {
        std::size_t base = 0;
        for (std::uint64_t word : words()) {
            for (; word != 0; word &= word - 1)
                visit(base + std::countr_zero(word));
            base += word_bits;
        }
    }

private:
    static constexpr std::size_t word_bits = 64;
    static constexpr std::size_t local_words = 2;

    static std::uint64_t mask_of(std::size_t index) { return std::uint64_t{1} << index % word_bits; }
    std::size_t word_of(std::size_t index) const {
        assert(index < size_);
        return index / word_bits;
    }
    std::size_t word_count() const { return (size_ + word_bits - 1) / word_bits; }
    bool on_heap() const { return size_ > local_words * word_bits; }
    std::uint64_t* data() { return on_heap() ? storage_.heap : storage_.local; }
    void swap(bit_set& other) {
        std::swap(size_, other.size_);
        std::swap(storage_, other.storage_);
    }
    bit_set& combine(const bit_set& other, auto operation) {
        assert(size_ == other.size_);
        std::uint64_t* ours = data();
        for (const std::uint64_t theirs : other.words()) {
            *ours = operation(*ours, theirs);
            ++ours;
        }
        return *this;
    }

    std::size_t size_ = 0;
    union {
        std::uint64_t local[local_words];
        std::uint64_t* heap;
    } storage_{};
};

} // namespace jvmkit
