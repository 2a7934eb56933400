#pragma once

#include <jvmkit/classfile/big_endian.hpp>
#include <jvmkit/classfile/opcode.hpp>
#include <jvmkit/classfile/value_type.hpp>
#include <jvmkit/support/result.hpp>

#include <span>

namespace jvmkit::classfile {

/// The element type that an operand of `newarray` stands for; `void_` if there is none.
constexpr value_type newarray_type(unsigned operand) {
    return operand >= 4 && operand <= 11 ? from_descriptor_char("ZCFDBSIJ"[operand - 4]) : value_type::void_;
}

/// The cases of a `tableswitch` or a `lookupswitch`. Targets are bytecode indexes, not checked against the code.
class switch_table {
public:
    switch_table(const std::byte* operands, std::uint32_t bci, bool dense)
        : operands_(operands), bci_(bci), dense_(dense) {}

    std::uint32_t default_target() const { return bci_ + word(0); }
    std::uint32_t size() const { return dense_ ? word(2) - word(1) + 1 : word(1); }
    std::int32_t key(std::uint32_t i) const { return std::int32_t(dense_ ? word(1) + i : word(2 + 2 * i)); }
    std::uint32_t target(std::uint32_t i) const { return bci_ + word(3 + (dense_ ? i : 2 * i)); }

private:
    std::uint32_t word(std::size_t index) const { return read_u4(operands_ + 4 * index); }

    const std::byte* operands_;
    std::uint32_t bci_;
    bool dense_;
};

/// An instruction that lies wholly inside its method's code. Each accessor applies to the opcodes that it names.
struct instruction {
    opcode op; ///< After a `wide` prefix, the opcode that it modifies.
    bool wide;
    std::uint32_t bci;
    std::uint32_t length;
    const std::byte* operands; ///< Past the opcode, and past a switch's padding.

    std::uint32_t next_bci() const { return bci + length; }

    /// `op`, with forms such as `iload_2` given as `iload`.
    opcode general_op() const {
        if (is_between(op, opcode::iload_0, opcode::aload_3))
            return opcode(int(opcode::iload) + distance_from(opcode::iload_0) / 4);
        if (is_between(op, opcode::istore_0, opcode::astore_3))
            return opcode(int(opcode::istore) + distance_from(opcode::istore_0) / 4);
        return op;
    }

    /// The variable of a load or store of any form, of `iinc` or of `ret`.
    std::uint16_t local() const {
        if (has_local_operand(op))
            return wide ? read_u2(operands) : read_u1(operands);
        return distance_from(op < opcode::istore_0 ? opcode::iload_0 : opcode::istore_0) % 4;
    }

    /// What `iinc` adds.
    std::int32_t increment() const { return wide ? read_s2(operands + 2) : read_s1(operands + 1); }

    /// What `iconst_*`, `bipush` or `sipush` pushes.
    std::int32_t immediate() const {
        if (op < opcode::bipush)
            return distance_from(opcode::iconst_0);
        return op == opcode::bipush ? read_s1(operands) : read_s2(operands);
    }

    std::uint16_t pool_index() const { return op == opcode::ldc ? read_u1(operands) : read_u2(operands); }

    /// The dimensions of `multianewarray`, or the argument slots of `invokeinterface`.
    std::uint8_t count() const { return read_u1(operands + 2); }

    value_type array_type() const { return newarray_type(read_u1(operands)); }

    /// Where a branch leads. A target before the code wraps around, so one comparison checks both ends.
    std::uint32_t target() const { return bci + (op >= opcode::goto_w ? read_s4(operands) : read_s2(operands)); }

    switch_table cases() const { return {operands, bci, op == opcode::tableswitch}; }

private:
    int distance_from(opcode first) const { return int(op) - int(first); }
};

enum class decode_error : std::uint8_t { truncated, undefined_opcode, bad_wide, bad_switch };

namespace detail {

inline result<instruction, decode_error> decode_wide(std::span<const std::byte> code, std::uint32_t bci) {
    if (code.size() - bci < 2)
        return decode_error::truncated;
    const auto op = static_cast<opcode>(code[bci + 1]);
    if (!has_local_operand(op))
        return decode_error::bad_wide;
    const std::uint32_t length = 2 * fixed_length(op);
    if (code.size() - bci < length)
        return decode_error::truncated;
    return instruction{op, true, bci, length, &code[bci + 2]};
}

inline result<instruction, decode_error> decode_switch(std::span<const std::byte> code, std::uint32_t bci) {
    const auto op = static_cast<opcode>(code[bci]);
    const bool dense = op == opcode::tableswitch;
    const std::size_t start = (bci + 4) & ~3u;
    const std::size_t first_case = start + (dense ? 12 : 8);
    if (first_case > code.size())
        return decode_error::truncated;
    const std::int64_t second_word = read_s4(&code[start + 4]);
    const std::int64_t cases = dense ? read_s4(&code[start + 8]) - second_word + 1 : second_word;
    if (cases < (dense ? 1 : 0))
        return decode_error::bad_switch;
    const std::size_t end = first_case + cases * (dense ? 4 : 8);
    if (end > code.size())
        return decode_error::truncated;
    return instruction{op, false, bci, static_cast<std::uint32_t>(end - bci), &code[start]};
}

} // namespace detail

/// Decodes the instruction at `bci`, reading nothing outside `code`.
inline result<instruction, decode_error> decode(std::span<const std::byte> code, std::uint32_t bci) {
    if (bci >= code.size())
        return decode_error::truncated;
    const auto op = static_cast<opcode>(code[bci]);
    if (!is_defined(op))
        return decode_error::undefined_opcode;
    const std::uint32_t length = fixed_length(op);
    if (length == 0)
        return op == opcode::wide ? detail::decode_wide(code, bci) : detail::decode_switch(code, bci);
    if (code.size() - bci < length)
        return decode_error::truncated;
    return instruction{op, false, bci, length, code.data() + bci + 1};
}

} // namespace jvmkit::classfile
