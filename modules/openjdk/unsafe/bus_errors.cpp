// Compiled code cannot be abandoned at an access. So the instruction's base register is aimed at zeroed memory for a
// single step, and put back on the trap that follows.

#include <jni/environment.hpp>
#include <jvmkit/runtime/memory_faults.hpp>
#include <openjdk/unsafe/bus_errors.hpp>

#include <csetjmp>

namespace jvmkit::openjdk {
namespace {

constexpr greg_t single_step_flag = 0x100;

struct diverted_access {
    int base_register = 0;
    greg_t original = 0;
    greg_t substitute = 0; ///< Zero unless a step is under way.
    /// The fault's address is anywhere in the operand, and is mapped to the middle of this.
    std::array<std::byte, 64> zeros{};
};

thread_local sigjmp_buf* escape = nullptr;
thread_local diverted_access diversion;

/// The base register of an x86-64 instruction's memory operand, as an index into `gregs`.
int base_register_of(const std::uint8_t* code) {
    constexpr int by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                 REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    constexpr std::uint8_t operand_size = 0x66, lock = 0xF0, scalar_double = 0xF2, scalar_single = 0xF3;
    constexpr std::uint8_t rex = 0x40, long_vex = 0xC4, short_vex = 0xC5, escaped = 0x0F, has_index = 4;
    while (*code == operand_size || *code == lock || *code == scalar_double || *code == scalar_single)
        ++code;
    bool is_extended = false;
    if ((*code & 0xF0) == rex)
        is_extended = (*code++ & 1) != 0;
    if (*code == long_vex) {
        is_extended = (code[1] & 0x20) == 0;
        code += 3;
    } else if (*code == short_vex) {
        code += 2;
    } else if (*code == escaped) {
        code += code[1] == 0x38 || code[1] == 0x3A ? 2 : 1;
    }
    const int named = code[1] & 7;
    return by_number[(named == has_index ? code[2] & 7 : named) + (is_extended ? 8 : 0)];
}

void divert(greg_t* registers, const void* missing) {
    const int base = base_register_of(reinterpret_cast<const std::uint8_t*>(registers[REG_RIP]));
    diversion = {base, registers[base]};
    const std::byte* middle = &diversion.zeros[diversion.zeros.size() / 2];
    registers[base] += reinterpret_cast<greg_t>(middle) - reinterpret_cast<greg_t>(missing);
    diversion.substitute = registers[base];
    registers[REG_EFL] |= single_step_flag;
}

void end_diversion(greg_t* registers) {
    // The register may have been the instruction's destination too.
    if (greg_t& base = registers[diversion.base_register]; base == diversion.substitute)
        base = diversion.original;
    diversion.substitute = 0;
    registers[REG_EFL] &= ~single_step_flag;
}

} // namespace

slot call_surviving_bus_error(native_function access, java_thread& thread, method& called, const slot* arguments) {
    sigjmp_buf here;
    if (sigsetjmp(here, false) != 0) {
        throw_memory_fault(thread);
        return {};
    }
    escape = &here;
    const slot outcome = access(thread, called, arguments);
    escape = nullptr;
    return outcome;
}

bool recover_from_bus_error(const siginfo_t& signal, ucontext_t& context) {
    greg_t* const registers = context.uc_mcontext.gregs;
    if (signal.si_signo == SIGTRAP && diversion.substitute != 0) {
        end_diversion(registers);
        return true;
    }
    if (signal.si_signo != SIGBUS || signal.si_code != BUS_ADRERR)
        return false;
    if (sigjmp_buf* const target = std::exchange(escape, nullptr))
        siglongjmp(*target, 1);

    java_thread* const thread = jni::current_thread();
    const compiler* const jit = thread != nullptr ? thread->vm->compiler : nullptr;
    if (jit == nullptr || jit->method_at(reinterpret_cast<void*>(registers[REG_RIP])) == nullptr ||
        diversion.substitute != 0)
        return false;
    thread->context->memory_fault = true;
    divert(registers, signal.si_addr);
    return true;
}

} // namespace jvmkit::openjdk
