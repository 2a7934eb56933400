// A result may share its register with any operand, so each sequence writes it only once it has read them all.

#include <jit/x64/assembler.hpp>

namespace jvmkit::jit {
namespace {

constexpr location scratch{location::kinds::in_register, target::scratch_register};

} // namespace

void assembler::emit_arithmetic(const machine_instruction& instruction) {
    const node& operation = *instruction.operation;
    switch (operation.op) {
    case op::compare: return emit_three_way(instruction);
    case op::test: return emit_test(instruction);
    case op::convert:
    case op::widen_unsigned:
    case op::bit_cast: return emit_conversion(instruction);
    default: break;
    }
    if (is_floating(operation.rep))
        return emit_floating(instruction);

    switch (operation.op) {
    case op::shift_left:
    case op::shift_right:
    case op::shift_right_unsigned: return emit_shift(instruction);
    case op::divide:
    case op::remainder:
    case op::multiply_high: return emit_division(instruction);
    default: return operation.inputs.size() == 2 ? emit_integer_binary(instruction) : emit_integer_unary(instruction);
    }
}

void assembler::emit_two_address(op kind, const Xbyak::Reg32e& to, const Xbyak::Operand& operand) {
    switch (kind) {
    case op::add: return add(to, operand);
    case op::subtract: return sub(to, operand);
    case op::multiply: return imul(to, operand);
    case op::bit_and: return and_(to, operand);
    case op::bit_or: return or_(to, operand);
    case op::bit_xor: return xor_(to, operand);
    default: cmp(to, operand); return kind == op::minimum ? cmovg(to, operand) : cmovl(to, operand);
    }
}

void assembler::emit_with_immediate(op kind, const Xbyak::Reg32e& to, const Xbyak::Reg32e& from, std::int32_t value) {
    const auto bits = static_cast<std::uint32_t>(value);
    if (kind == op::multiply)
        return imul(to, from, value);
    if (kind == op::add && to != from)
        return lea(to, ptr[from.cvt64() + static_cast<std::size_t>(std::int64_t{value})]);
    if (to != from)
        mov(to, from);
    switch (kind) {
    case op::add: return add(to, bits);
    case op::subtract: return sub(to, bits);
    case op::bit_and: return and_(to, bits);
    case op::bit_or: return or_(to, bits);
    default: return xor_(to, bits);
    }
}

void assembler::emit_integer_binary(const machine_instruction& instruction) {
    const node& operation = *instruction.operation;
    const auto [first, second, third, unused] = instruction.operands;
    const Xbyak::Reg32e to = general(instruction.result, operation.rep);
    const Xbyak::Reg32e left = general(first, operation.rep);
    const bool is_fused = operation.inputs[1]->fused;
    if (second.is_floating() && !is_fused)
        return emit_with_immediate(operation.op, to, left, immediate(second));

    const bool in_place = instruction.result == first;
    const bool overwrites_second = !in_place && (instruction.result == second || instruction.result == third);
    if (second.is_register() && !is_fused && !in_place) {
        if (overwrites_second && !operation.is(op::subtract))
            return emit_two_address(operation.op, to, left);
        if (operation.is(op::add))
            return lea(to, ptr[general(first) + general(second)]);
    }

    const Xbyak::Reg32e work = overwrites_second ? general(scratch, operation.rep) : to;
    if (!in_place)
        mov(work, left);
    with_second_operand(instruction, [&](const Xbyak::Operand& right) { emit_two_address(operation.op, work, right); });
    if (overwrites_second)
        mov(to, work);
}

void assembler::emit_shift(const machine_instruction& instruction) {
    const node& shift = *instruction.operation;
    const Xbyak::Reg32e to = general(instruction.result, shift.rep);
    const Xbyak::Reg32e from = general(instruction.operands[0], shift.rep);
    if (instruction.operands[1].is_register()) {
        const Xbyak::Reg32e distance = general(instruction.operands[1], shift.rep);
        if (shift.is(op::shift_left))
            return shlx(to, from, distance);
        return shift.is(op::shift_right) ? sarx(to, from, distance) : shrx(to, from, distance);
    }

    const int distance = immediate(instruction.operands[1]) & (bits_of(shift.rep) - 1);
    if (to != from)
        mov(to, from);
    if (shift.is(op::shift_left))
        return shl(to, distance);
    shift.is(op::shift_right) ? sar(to, distance) : shr(to, distance);
}

void assembler::emit_division(const machine_instruction& instruction) {
    const node& operation = *instruction.operation;
    const Xbyak::Reg32e accumulator(target::rax, bits_of(operation.rep));
    const Xbyak::Reg32e operand = general(instruction.operands[1], operation.rep);
    mov(accumulator, general(instruction.operands[0], operation.rep));
    if (operation.is(op::multiply_high))
        return imul(operand);

    // The processor faults on the lowest number divided by -1, where Java wraps around.
    Xbyak::Label ordinary;
    Xbyak::Label done;
    cmp(operand, static_cast<std::uint32_t>(-1));
    jne(ordinary);
    neg(accumulator);
    xor_(edx, edx);
    jmp(done);
    L(ordinary);
    operation.rep == rep::int32 ? cdq() : cqo();
    idiv(operand);
    L(done);
}

void assembler::emit_integer_unary(const machine_instruction& instruction) {
    const node& operation = *instruction.operation;
    const Xbyak::Reg32e to = general(instruction.result, operation.inputs[0]->rep);
    const Xbyak::Reg32e from = general(instruction.operands[0], operation.inputs[0]->rep);
    switch (operation.op) {
    case op::leading_zeros: return lzcnt(to, from);
    case op::trailing_zeros: return tzcnt(to, from);
    case op::bit_count: return popcnt(to, from);
    case op::reverse_bytes: emit_move(instruction.result, instruction.operands[0]); return bswap(to);
    case op::decode:
    case op::encode:
        emit_move(instruction.result, instruction.operands[0]);
        return operation.is(op::decode) ? shl(to.cvt64(), narrow_shift) : shr(to.cvt64(), narrow_shift);
    case op::absolute:
        mov(general(scratch, operation.rep), from);
        emit_move(instruction.result, instruction.operands[0]);
        neg(to);
        return cmovs(to, general(scratch, operation.rep));
    default: {
        const Xbyak::Reg part = from.changeBit(static_cast<int>(primitive_size(operation.stored)) * 8);
        const bool is_signed = operation.stored == value_type::byte || operation.stored == value_type::short_;
        return is_signed ? movsx(to, part) : movzx(to, part);
    }
    }
}

void assembler::emit_floating(const machine_instruction& instruction) {
    const node& operation = *instruction.operation;
    const bool is_double = operation.rep == rep::float64;
    const Xbyak::Xmm to = vector(instruction.result);
    const Xbyak::Xmm first = vector(instruction.operands[0]);
    const auto mask_with_sign = [&] {
        vpcmpeqd(xmm15, xmm15, xmm15);
        is_double ? vpsllq(xmm15, xmm15, 63) : vpslld(xmm15, xmm15, 31);
    };
    constexpr std::uint8_t without_exception = 8;
    const auto mode = static_cast<std::uint8_t>(operation.value | without_exception);

    switch (operation.op) {
    case op::negate: mask_with_sign(); return vxorps(to, xmm15, first);
    case op::absolute: mask_with_sign(); return vandnps(to, xmm15, first);
    case op::square_root: return is_double ? vsqrtsd(to, first, first) : vsqrtss(to, first, first);
    case op::round: return is_double ? vroundsd(to, first, first, mode) : vroundss(to, first, first, mode);
    case op::multiply_add:
        vmovaps(xmm15, vector(instruction.operands[2]));
        is_double ? vfmadd231sd(xmm15, first, vector(instruction.operands[1]))
                  : vfmadd231ss(xmm15, first, vector(instruction.operands[1]));
        return vmovaps(to, xmm15);
    default: break;
    }
    with_second_operand(instruction, [&](const Xbyak::Operand& second) {
        switch (operation.op) {
        case op::add: return is_double ? vaddsd(to, first, second) : vaddss(to, first, second);
        case op::subtract: return is_double ? vsubsd(to, first, second) : vsubss(to, first, second);
        case op::multiply: return is_double ? vmulsd(to, first, second) : vmulss(to, first, second);
        default: return is_double ? vdivsd(to, first, second) : vdivss(to, first, second);
        }
    });
}

void assembler::emit_conversion(const machine_instruction& instruction) {
    const node& conversion = *instruction.operation;
    const location to = instruction.result;
    const location from = instruction.operands[0];
    const rep source = conversion.inputs[0]->rep;
    if (!conversion.is(op::convert))
        return source == rep::float32 ? vmovd(general(to).cvt32(), vector(from)) : emit_move(to, from);

    if (is_vector(to) && is_vector(from))
        return source == rep::float32 ? vcvtss2sd(vector(to), vector(from), vector(from))
                                      : vcvtsd2ss(vector(to), vector(from), vector(from));
    if (is_vector(from))
        return emit_floating_to_integer(general(to, conversion.rep), vector(from), source == rep::float64);
    if (is_vector(to)) {
        // Clearing it ends the false dependence on its old upper part.
        vxorps(vector(to), vector(to), vector(to));
        return conversion.rep == rep::float32 ? vcvtsi2ss(vector(to), vector(to), general(from, source))
                                              : vcvtsi2sd(vector(to), vector(to), general(from, source));
    }
    conversion.rep == rep::int32 ? mov(general(to).cvt32(), general(from).cvt32())
                                 : movsxd(general(to), general(from).cvt32());
}

// The processor gives the lowest integer for whatever does not fit. Java wants zero for NaN, and the highest for large.
void assembler::emit_floating_to_integer(const Xbyak::Reg32e& to, const Xbyak::Xmm& from, bool is_double) {
    Xbyak::Label done;
    Xbyak::Label ordered;
    const auto truncate = [&](const auto& result) { is_double ? vcvttsd2si(result, from) : vcvttss2si(result, from); };
    to.isBit(32) ? truncate(to.cvt32()) : truncate(to.cvt64());
    cmp(to, 1);
    jno(done);
    vxorps(xmm15, xmm15, xmm15);
    is_double ? vucomisd(from, xmm15) : vucomiss(from, xmm15);
    jnp(ordered);
    xor_(to, to);
    jmp(done);
    L(ordered);
    jb(done);
    not_(to);
    L(done);
}

void assembler::emit_three_way(const machine_instruction& instruction) {
    const Xbyak::Reg64 to = general(instruction.result);
    const bool is_integer = !is_floating(instruction.operation->inputs[0]->rep);
    emit_comparison(instruction);
    is_integer ? setg(to.cvt8()) : seta(to.cvt8());
    is_integer ? setl(r11b) : setb(r11b);
    if (instruction.operation->value > 0) {
        // NaN has set the carry flag, like a lesser number.
        Xbyak::Label ordered;
        jnp(ordered);
        mov(to.cvt32(), 2);
        L(ordered);
    }
    sub(to.cvt8(), r11b);
    movsx(to.cvt32(), to.cvt8());
}

void assembler::emit_test(const machine_instruction& instruction) {
    const condition test = emit_comparison(instruction);
    // set<condition> r11b
    for (const int encoded : {0x41, 0x0F, 0x90 | code_of(test), 0xC3})
        db(encoded);
    movzx(general(instruction.result, rep::int32), r11b);
}

} // namespace jvmkit::jit
