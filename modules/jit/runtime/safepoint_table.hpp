#pragma once

#include <jit/backend/machine_code.hpp>
#include <jvmkit/support/function_ref.hpp>

#include <span>
#include <vector>

// What a compiled frame looks like at each call and each deoptimization exit. A record is a run of LEB128 numbers:
//
//     flags
//     frame count, then for each frame from the innermost: which register code, which instruction
//     reference count, then the stack slots that hold references
//     for each frame from the innermost: where each of its live slots is

namespace jvmkit::jit {

namespace safepoint_flags {
inline constexpr unsigned resumes_after = 1U << 0; ///< The innermost frame has `resume::after`.
inline constexpr unsigned has_handler = 1U << 1;   ///< Some frame may catch what is thrown here.
inline constexpr unsigned speculation = 1U << 2;   ///< Deoptimizing here means that a guess was wrong.
} // namespace safepoint_flags

/// Where a slot's value is, as a record says it.
struct recorded_value {
    enum class kinds : std::uint8_t {
        place,          ///< `payload` is a register's number, or past those a stack slot's.
        low_half_place, ///< The same, where the upper half is rubbish.
        constant,       ///< `payload` is the bits.
        root,           ///< `payload` is the id of a root slot.
    };

    kinds kind;
    word payload;
};

class safepoint_writer {
public:
    /// Records a node's frame state, and gives the record's offset. Equal neighbours share one.
    std::uint32_t add(const node& operation, std::span<const std::uint32_t> reference_slots,
                      function_ref<location(const node&)> locate);

    std::vector<std::uint8_t> bytes;
    std::vector<register_code*> methods;

private:
    void write(word number);
    void write_value(const node& value, location where);
    std::size_t method_number(register_code* code);

    std::size_t previous_ = 0;
};

/// Reads one record; its parts must be taken in order.
class safepoint_reader {
public:
    struct position {
        register_code* code;
        std::uint32_t index;
    };

    safepoint_reader(const std::uint8_t* record, std::span<register_code* const> methods)
        : next_(record), methods_(methods), flags_(static_cast<unsigned>(read())) {}

    bool has(unsigned flag) const { return (flags_ & flag) != 0; }

    /// Stops, and gives false, once `visit` does.
    bool read_frames(auto&& visit) {
        for (word count = read(); count > 0; --count) {
            register_code* code = methods_[read()];
            if (!visit(position{code, static_cast<std::uint32_t>(read())}))
                return false;
        }
        return true;
    }
    void read_reference_slots(auto&& visit) {
        for (word count = read(); count > 0; --count)
            visit(read());
    }
    recorded_value read_value();

private:
    word read() {
        word number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint8_t byte = *next_++;
            number |= word{byte & 0x7FU} << shift;
            if (byte < 0x80)
                return number;
        }
    }

    const std::uint8_t* next_;
    std::span<register_code* const> methods_;
    unsigned flags_;
};

} // namespace jvmkit::jit
