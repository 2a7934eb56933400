// Operands, moves, memory accesses and comparisons.

#include <jit/x64/assembler.hpp>

#include <cstring>

namespace jvmkit::jit {
namespace {

constexpr location scratch{location::kinds::in_register, target::scratch_register};

int bits_in_memory(value_type stored) {
    return stored == value_type::reference ? 64 : static_cast<int>(primitive_size(stored)) * 8;
}

} // namespace

std::uint8_t assembler::code_of(condition test) {
    constexpr std::uint8_t codes[] = {0x4, 0x5, 0xC, 0xD, 0xF, 0xE, 0x2, 0x3, 0x7, 0x6};
    return codes[static_cast<std::size_t>(test)];
}

std::int32_t assembler::immediate(location where, std::int64_t addend) {
    const node& value = *ir_.nodes[where.index];
    const auto encoded = static_cast<std::int32_t>(value.value + addend);
    if (!value.is(op::constant)) {
        using enum patch_site::kinds;
        const auto kind = value.is(op::metadata) ? metadata : value.is(op::object) ? root : vm_address;
        symbols_.push_back({kind, encoded, static_cast<std::int32_t>(addend), offset()});
    }
    return encoded;
}

// Xbyak does not say where in an instruction it put an operand.
void assembler::locate_symbols() {
    for (const symbol_use& use : symbols_) {
        const auto encoded = std::bit_cast<std::array<std::uint8_t, 4>>(use.encoded);
        const std::uint8_t* found = std::search(getCode() + use.not_before, getCurr(), encoded.begin(), encoded.end());
        patches_.push_back(patch_site{static_cast<std::uint32_t>(found - getCode()), use.kind, use.addend});
    }
    symbols_.clear();
}

void assembler::load_library_address(const Xbyak::Reg64& to, std::int64_t pointer) {
    // Always the long form of `mov`, so that any address can replace this one.
    db(to.isExtIdx() ? 0x49 : 0x48);
    db(0xB8 | (to.getIdx() & 7));
    patches_.push_back(patch_site{offset(), patch_site::kinds::library, 0});
    dq(static_cast<std::uint64_t>(pointer));
}

Xbyak::Address assembler::address_of(const node& access, const location* parts, int bits) {
    const auto displacement = [](std::int64_t value) { return Xbyak::RegExp(static_cast<std::size_t>(value)); };
    Xbyak::RegExp at = parts[0].is_floating() ? displacement(immediate(parts[0], access.value))
                                              : general(parts[0]) + displacement(access.value);
    if (access.address_inputs().size() == 2)
        at = at + general(parts[1]) * (1 << access.scale);
    return Xbyak::AddressFrame(static_cast<std::uint32_t>(bits))[at];
}

void assembler::emit_move(location to, location from) {
    if (to == from)
        return;
    if (from.is_floating())
        return load_floating_node(to, *ir_.nodes[from.index], from);
    if (from.is_stack() && to.is_stack()) {
        emit_move(scratch, from);
        return emit_move(to, scratch);
    }

    if (from.is_stack())
        is_vector(to) ? vmovsd(vector(to), stack_slot(from, 64)) : mov(general(to), stack_slot(from, 64));
    else if (to.is_stack())
        is_vector(from) ? vmovsd(stack_slot(to, 64), vector(from)) : mov(stack_slot(to, 64), general(from));
    else if (is_vector(to))
        is_vector(from) ? vmovaps(vector(to), vector(from)) : vmovq(vector(to), general(from));
    else
        is_vector(from) ? vmovq(general(to), vector(from)) : mov(general(to), general(from));
}

void assembler::load_floating_node(location to, const node& value, location from) {
    const bool is_positive_immediate = !value.is(op::object) && std::in_range<std::int32_t>(value.value);
    if (is_vector(to) && value.is_constant(0))
        return vxorps(vector(to), vector(to), vector(to));
    if (to.is_stack() && is_positive_immediate)
        return mov(stack_slot(to, 64), static_cast<std::uint64_t>(std::int64_t{immediate(from)}));
    if (to.is_stack() || is_vector(to)) {
        load_floating_node(scratch, value, from);
        return emit_move(to, scratch);
    }

    if (value.is(op::object))
        mov(general(to), qword[Xbyak::RegExp(static_cast<std::size_t>(immediate(from)))]);
    else if (value.is_constant(0))
        xor_(general(to, rep::int32), general(to, rep::int32));
    else if (std::in_range<std::uint32_t>(value.value))
        mov(general(to, rep::int32), static_cast<std::uint32_t>(immediate(from)));
    else if (value.is(op::constant))
        mov(general(to), static_cast<std::uint64_t>(value.value));
    else
        load_library_address(general(to), value.value);
}

void assembler::emit_load(const node& load, location to, const Xbyak::Address& from) {
    switch (load.stored) {
    case value_type::boolean:
    case value_type::char_: return movzx(general(to, rep::int32), from);
    case value_type::byte:
    case value_type::short_: return movsx(general(to, rep::int32), from);
    case value_type::float_: return vmovss(vector(to), from);
    case value_type::double_: return vmovsd(vector(to), from);
    default: return mov(general(to, load.rep), from);
    }
}

void assembler::emit_store(const node& store, const Xbyak::Address& to, location from) {
    const int bits = bits_in_memory(store.stored);
    if (is_vector(from))
        return bits == 32 ? vmovss(to, vector(from)) : vmovsd(to, vector(from));
    if (from.is_register())
        return mov(to, general(from).changeBit(bits));

    const int unused_bits = 64 - std::min(bits, 32);
    const bool is_zero_extended = bits == 64 && is_32_bit(store.inputs[0]->rep);
    const std::int64_t value = immediate(from);
    if (is_zero_extended && value < 0) {
        mov(r11d, static_cast<std::uint32_t>(value));
        return mov(to, r11);
    }
    mov(to, static_cast<std::uint64_t>(value << unused_bits >> unused_bits));
}

void assembler::emit_access(const machine_instruction& instruction) {
    const node& access = *instruction.operation;
    const auto& operands = instruction.operands;
    const std::size_t first_part = access.inputs.size() - access.address_inputs().size();
    const Xbyak::Address at = address_of(access, &operands[first_part], bits_in_memory(access.stored));
    if (access.is(op::load))
        return emit_load(access, instruction.result, at);
    if (access.is(op::store))
        return emit_store(access, at, operands[0]);

    if (access.is(op::compare_exchange)) {
        mov(rax, general(operands[0]));
        lock();
        return cmpxchg(at, general(operands[1], access.rep));
    }
    emit_move(scratch, operands[0]);
    if (access.is(op::fetch_add)) {
        lock();
        xadd(at, general(scratch, access.rep));
    } else {
        xchg(at, general(scratch, access.rep));
    }
    emit_move(instruction.result, scratch);
}

condition assembler::emit_comparison(const machine_instruction& instruction) {
    const node& comparison = *instruction.operation;
    const rep width = comparison.inputs[0]->rep;
    const location left = instruction.operands[0];
    const location right = instruction.operands[1];
    const auto compare_with = [&](const Xbyak::Operand& first, location second) {
        cmp(first, static_cast<std::uint32_t>(immediate(second)));
    };

    if (is_floating(width)) {
        with_second_operand(instruction, [&](const Xbyak::Operand& second) {
            width == rep::float32 ? vucomiss(vector(left), second) : vucomisd(vector(left), second);
        });
        if (comparison.is(op::compare) || comparison.condition > condition::not_equal)
            return comparison.condition;
        // NaN sets the zero flag too, and must not count as equal.
        Xbyak::Label ordered;
        jnp(ordered);
        test(rsp, rsp);
        L(ordered);
    } else if (left.is_floating()) {
        with_second_operand(instruction, [&](const Xbyak::Operand& second) { compare_with(second, left); });
        return mirrored(comparison.condition);
    } else if (comparison.inputs[1]->fused || !right.is_floating()) {
        with_second_operand(instruction, [&](const Xbyak::Operand& second) { cmp(general(left, width), second); });
    } else if (left.is_stack()) {
        compare_with(stack_slot(left, bits_of(width)), right);
    } else if (comparison.inputs[1]->is_constant(0)) {
        test(general(left, width), general(left, width));
    } else {
        compare_with(general(left, width), right);
    }
    return comparison.condition;
}

} // namespace jvmkit::jit
