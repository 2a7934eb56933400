#pragma once

#include <jvmkit/testing/test_heap.hpp>

#include <string>

namespace jvmkit::testing {

/// Carries out each operation as it is emitted, and records those that touch memory, branch or call. A value's name is
/// its bits.
class recording_emitter final : public emitter {
public:
    explicit recording_emitter(java_thread& thread) : thread_(thread) {}

    std::string take_record() { return std::exchange(record_, {}); }

    value thread() override { return name(reinterpret_cast<word>(&thread_)); }
    value constant(type, word bits) override { return name(bits); }
    value vm_address(const void* data) override { return name(reinterpret_cast<word>(data)); }
    value convert(type to, value from) override {
        if (to == type::narrow)
            return name(bits_of(from) >> narrow_shift | narrow_tag);
        if (bits_of(from) & narrow_tag)
            return name((bits_of(from) & ~narrow_tag) << narrow_shift);
        return name(to == type::uint32 ? static_cast<std::uint32_t>(bits_of(from)) : bits_of(from));
    }
    value binary(operation op, value left, value right) override {
        return name(apply(op, bits_of(left), bits_of(right)));
    }

    value load(type stored, value at, bool never_changes) override {
        record(never_changes ? "constant" : "load", stored);
        return read(stored, at);
    }
    void store(type stored, value at, value content) override {
        record("store", stored);
        std::memcpy(at, &content, size_of(stored));
    }
    value compare_exchange(type stored, value at, value expected, value desired) override {
        record("cas", stored);
        const value found = read(stored, at);
        std::memcpy(at, found == expected ? &desired : &found, size_of(stored));
        return found;
    }
    value exchange(type stored, value at, value desired) override {
        return compare_exchange(stored, at, read(stored, at), desired);
    }

    value choose(value condition, bool, function_ref<value()> then, function_ref<value()> otherwise) override {
        record_ += "branch ";
        return condition ? then() : otherwise();
    }
    value call(type result, const void* function, std::span<const value> arguments, bool leaf) override {
        record_ += leaf ? "leaf " : "slow ";
        // Every type of value travels in an integer register, and a function ignores those that it has no use for.
        std::array<word, 5> passed{};
        for (std::size_t i = 0; i < arguments.size(); ++i)
            passed.at(i) = bits_of(arguments[i]) & ~narrow_tag;
        const word bits = call_unchecked(function, passed);
        word returned = result == type::narrow ? narrow_tag : 0;
        std::memcpy(&returned, &bits, result == type::none ? 0 : size_of(result));
        return name(returned);
    }

    static word bits_of(value named) { return reinterpret_cast<word>(named); }

private:
    /// Tells a narrow reference from other values.
    static constexpr word narrow_tag = word{1} << 62;

    static value name(word bits) { return reinterpret_cast<value>(bits); }
    static std::size_t size_of(type stored) {
        switch (stored) {
        case type::boolean:
        case type::uint8: return 1;
        case type::uint16: return 2;
        case type::uint32:
        case type::narrow: return 4;
        default: return 8;
        }
    }
    static value read(type stored, value at) {
        word bits = stored == type::narrow ? narrow_tag : 0;
        std::memcpy(&bits, at, size_of(stored));
        return name(bits);
    }
    static word apply(operation op, word left, word right) {
        switch (op) {
        case operation::add: return left + right;
        case operation::subtract: return left - right;
        case operation::multiply: return left * right;
        case operation::bit_and: return left & right;
        case operation::bit_or: return left | right;
        case operation::bit_xor: return left ^ right;
        case operation::shift_left: return left << right;
        case operation::shift_right: return left >> right;
        case operation::equal: return left == right;
        case operation::not_equal: return left != right;
        case operation::less: return left < right;
        case operation::less_equal: break;
        }
        return left <= right;
    }
    __attribute__((no_sanitize("undefined"))) word call_unchecked(const void* function, std::array<word, 5> passed) {
        const auto code =
            reinterpret_cast<word (*)(java_thread&, word, word, word, word, word)>(const_cast<void*>(function));
        return code(thread_, passed[0], passed[1], passed[2], passed[3], passed[4]);
    }
    void record(const char* what, type stored) { record_ += what + std::to_string(size_of(stored)) + " "; }

    java_thread& thread_;
    std::string record_;
};

/// A heap that is used through its emitted fast paths.
struct emitting_heap : test_heap {
    using test_heap::test_heap;

    static reference value_of(emitted<reference> value) { return {recording_emitter::bits_of(value.id)}; }
    emitted<word> at(word offset) const { return o.constant(offset); }
    emitted<reference> emit_node() {
        return objects.new_instance(o, o.constant(id_of(&classes.node)), at(mock_classes::node_size));
    }

    recording_emitter out{thread};
    emitting_ops o{out};
};

} // namespace jvmkit::testing
