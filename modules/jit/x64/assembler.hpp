#pragma once

#include <jit/backend/machine_code.hpp>
#include <jit/runtime/compiled_method.hpp>
#include <jit/x64/target.hpp>
#include <jit/x64/xbyak.hpp>

namespace jvmkit::jit {

/// Encodes the instructions that neither branch nor call, and notes the patch sites among their operands.
class assembler : public Xbyak::CodeGenerator {
public:
    assembler(const graph& ir, std::span<std::byte> buffer, std::vector<patch_site>& patches)
        : CodeGenerator(buffer.size(), buffer.data()), ir_(ir), patches_(patches) {}

    std::uint32_t offset() const { return static_cast<std::uint32_t>(getSize()); }

    // assembler.cpp
    void emit_move(location to, location from);
    void emit_access(const machine_instruction& instruction);
    /// Sets the flags, and gives the condition that they are to be tested for.
    condition emit_comparison(const machine_instruction& instruction);
    void load_library_address(const Xbyak::Reg64& to, std::int64_t pointer);
    /// Call it after each instruction.
    void locate_symbols();

    // emit_arithmetic.cpp
    void emit_arithmetic(const machine_instruction& instruction);

    /// The low four bits of the opcode that jumps or sets on a condition.
    static std::uint8_t code_of(condition test);

private:
    using rep = jit::rep; // Not Xbyak's instruction prefix.

    struct symbol_use {
        patch_site::kinds kind;
        std::int32_t encoded;
        std::int32_t addend;
        std::uint32_t not_before;
    };

    static int bits_of(rep width) { return is_32_bit(width) ? 32 : 64; }
    static Xbyak::Reg32e general(location where, rep width) {
        return Xbyak::Reg32e(static_cast<int>(where.index), bits_of(width));
    }
    static Xbyak::Reg64 general(location where) { return Xbyak::Reg64(static_cast<int>(where.index)); }
    static Xbyak::Xmm vector(location where) { return Xbyak::Xmm(static_cast<int>(where.index - target::xmm0)); }
    static bool is_vector(location where) { return where.is_register() && where.index >= target::xmm0; }
    Xbyak::Address stack_slot(location where, int bits) const {
        return Xbyak::AddressFrame(static_cast<std::uint32_t>(bits))[rsp + where.index * sizeof(slot)];
    }

    // assembler.cpp
    std::int32_t immediate(location where, std::int64_t addend = 0);
    Xbyak::Address address_of(const node& access, const location* parts, int bits);
    /// Calls `use` with the register or memory that is an instruction's second operand.
    void with_second_operand(const machine_instruction& instruction, auto&& use) {
        const node& second = *instruction.operation->inputs[1];
        const location where = instruction.operands[1];
        if (second.fused)
            use(address_of(second, &instruction.operands[1], bits_of(second.rep)));
        else if (where.is_stack())
            use(stack_slot(where, bits_of(second.rep)));
        else if (is_vector(where))
            use(vector(where));
        else
            use(general(where, second.rep));
    }
    void load_floating_node(location to, const node& value, location from);
    void emit_load(const node& load, location to, const Xbyak::Address& from);
    void emit_store(const node& store, const Xbyak::Address& to, location from);

    // emit_arithmetic.cpp
    void emit_integer_binary(const machine_instruction& instruction);
    void emit_two_address(op kind, const Xbyak::Reg32e& to, const Xbyak::Operand& operand);
    void emit_with_immediate(op kind, const Xbyak::Reg32e& to, const Xbyak::Reg32e& from, std::int32_t value);
    void emit_shift(const machine_instruction& instruction);
    void emit_division(const machine_instruction& instruction);
    void emit_integer_unary(const machine_instruction& instruction);
    void emit_floating(const machine_instruction& instruction);
    void emit_conversion(const machine_instruction& instruction);
    void emit_floating_to_integer(const Xbyak::Reg32e& to, const Xbyak::Xmm& from, bool is_double);
    void emit_three_way(const machine_instruction& instruction);
    void emit_test(const machine_instruction& instruction);

    const graph& ir_;
    std::vector<patch_site>& patches_;
    std::vector<symbol_use> symbols_;
};

} // namespace jvmkit::jit
