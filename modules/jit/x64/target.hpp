#pragma once

#include <jit/calling_convention.hpp>
#include <jit/ir/graph.hpp>

#include <array>
#include <utility>

/// What register allocation must know of x86-64.
namespace jvmkit::jit::target {

/// General registers have their hardware numbers, and vector registers follow.
enum register_number : std::uint8_t {
    rax,
    rcx,
    rdx,
    rbx,
    rsp,
    rbp,
    rsi,
    rdi,
    r8,
    r9,
    r10,
    r11,
    r12,
    r13,
    r14,
    r15,
    xmm0
};
inline constexpr unsigned register_count = 32;

using register_set = std::uint32_t;

constexpr register_set set_of(auto... numbers) {
    return ((register_set{1} << numbers) | ...);
}

inline constexpr unsigned thread_register = r15;
inline constexpr unsigned stack_register = rsp;
inline constexpr unsigned method_register = rax;
inline constexpr unsigned result_register = rax;
/// Any instruction may change these two.
inline constexpr unsigned scratch_register = r11;
inline constexpr unsigned vector_scratch_register = xmm0 + 15;

inline constexpr register_set general_registers = 0xFFFFU & ~set_of(stack_register, scratch_register, thread_register);
inline constexpr register_set vector_registers = 0xFFFF0000U & ~set_of(vector_scratch_register);
inline constexpr register_set preserved_by_leaf_calls = set_of(rbx, rbp, r12, r13, r14);

/// For Java and C++ alike.
inline constexpr std::array<unsigned, register_argument_count> argument_registers{rdi, rsi, rdx, rcx, r8, r9};

/// The registers that an instruction changes besides its result. No operand may be in one.
inline register_set clobbered_by(const node& operation) {
    switch (operation.op) {
    case op::divide:
    case op::remainder:
    case op::multiply_high: return is_floating(operation.rep) ? 0 : set_of(rax, rdx);
    case op::compare_exchange: return set_of(rax);
    default: return 0;
    }
}

/// Where an instruction that clobbers registers leaves its result.
inline unsigned fixed_result_of(const node& operation) {
    return operation.is(op::remainder) || operation.is(op::multiply_high) ? rdx : rax;
}

/// Whether a floating node can be a sign-extended 32-bit immediate or displacement.
inline bool is_small_constant(const node& value) {
    return !value.is(op::object) && (is_32_bit(value.rep) || std::in_range<std::int32_t>(value.value));
}

/// What an operand may be besides a register.
struct operand_forms {
    bool immediate = false;
    bool stack = false;
};

inline operand_forms forms_of(const node& user, std::size_t input) {
    if (const std::size_t address_size = user.address_inputs().size(); address_size != 0)
        return {.immediate = user.is(op::store) ? input <= 1 : input == user.inputs.size() - address_size};
    const bool integer = !is_floating(user.inputs[0]->rep);
    switch (user.op) {
    case op::guard:
    case op::branch:
    case op::test:
        if (input == 0)
            return {.immediate = integer && user.inputs[1]->fused,
                    .stack = integer && user.inputs[1]->is_floating() && is_small_constant(*user.inputs[1])};
        [[fallthrough]];
    case op::add:
    case op::subtract:
    case op::multiply:
    case op::bit_and:
    case op::bit_or:
    case op::bit_xor: return {.immediate = integer && input == 1, .stack = input == 1};
    case op::shift_left:
    case op::shift_right:
    case op::shift_right_unsigned: return {.immediate = input == 1};
    case op::keep_alive:
    case op::return_: return {.immediate = true, .stack = true};
    default: return {};
    }
}

} // namespace jvmkit::jit::target
