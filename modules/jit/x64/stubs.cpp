#include <jit/x64/stubs.hpp>
#include <jit/x64/target.hpp>
#include <jit/x64/xbyak.hpp>

#include <cstring>

namespace jvmkit::jit {
namespace {

/// Every stub but `enter` starts with the stack as a function finds it: one word short of alignment.
class stub_writer : public Xbyak::CodeGenerator {
public:
    stub_writer(std::span<std::byte> space, const stub_handlers& handlers)
        : CodeGenerator(space.size(), space.data()), handlers_(handlers) {}

    const std::byte* write_enter() {
        const std::byte* start = begin_stub();
        const std::array preserved{rbx, rbp, r12, r13, r14, r15};
        for (const Xbyak::Reg64& saved : preserved)
            push(saved);
        sub(rsp, 8);
        mov(r15, rdi);
        mov(r11, rsi);
        mov(rax, rdx);
        for (std::size_t i = 0; i < register_argument_count; ++i)
            mov(argument_register(i), ptr[r15 + argument_offset(i)]);
        call(r11);
        add(rsp, 8);
        for (auto saved = preserved.rbegin(); saved != preserved.rend(); ++saved)
            pop(*saved);
        ret();
        return start;
    }

    const std::byte* write_unwind() {
        const std::byte* start = begin_stub();
        L(unwind_);
        mov(rdi, r15);
        mov(rsi, rsp);
        sub(rsp, 8);
        call_function(handlers_.find_handler);
        mov(rsp, rdx);
        jmp(rax);
        return start;
    }

    const std::byte* write_adapter() {
        const std::byte* start = begin_stub();
        for (std::size_t i = 0; i < register_argument_count; ++i)
            mov(ptr[r15 + argument_offset(i)], argument_register(i));
        mov(esi, eax);
        leave_for(handlers_.call_engine);
        return start;
    }

    const std::byte* write_call_runtime() {
        const std::byte* start = begin_stub();
        call_and_return();
        return start;
    }

    /// Falls through into the next stub.
    const std::byte* write_deoptimize_on_return() {
        const std::byte* start = begin_stub();
        sub(qword[rsp], call_size);
        return start;
    }

    const std::byte* write_deoptimize() {
        const auto* start = getCurr<const std::byte*>();
        constexpr std::uint32_t save_area = target::register_count * sizeof(jvmkit::word) + 8;
        sub(rsp, save_area);
        for (int number = 0; number < target::xmm0; ++number) {
            mov(ptr[rsp + number * sizeof(jvmkit::word)], Xbyak::Reg64(number));
            vmovq(ptr[rsp + (target::xmm0 + number) * sizeof(jvmkit::word)], Xbyak::Xmm(number));
        }
        mov(rdi, r15);
        lea(rsi, ptr[rsp + save_area]);
        mov(rdx, rsp);
        call_function(handlers_.deoptimize);

        // With the compiled frame gone, it is as if its caller had called the engine.
        mov(rsp, rdx);
        mov(rsi, rax);
        leave_for(handlers_.resume);
        return start;
    }

private:
    static Xbyak::Reg64 argument_register(std::size_t index) {
        return Xbyak::Reg64(static_cast<int>(target::argument_registers[index]));
    }

    const std::byte* begin_stub() {
        align(16);
        return getCurr<const std::byte*>();
    }

    void call_function(auto* function) {
        mov(rax, reinterpret_cast<std::uintptr_t>(function));
        call(rax);
    }

    void leave_for(auto* function) {
        mov(rdi, r15);
        mov(rax, reinterpret_cast<std::uintptr_t>(function));
        call_and_return();
    }

    /// Publishes the compiled frames, calls the function in `rax`, and returns or unwinds.
    void call_and_return() {
        mov(r11, ptr[r15 + offsetof(java_thread, newest)]);
        mov(ptr[r11 + offsetof(activation, top)], rsp);
        sub(rsp, 8);
        call(rax);
        add(rsp, 8);
        cmp(qword[r15 + offsetof(java_thread, exception)], 0);
        jne(unwind_, T_NEAR);
        ret();
    }

    const stub_handlers& handlers_;
    Xbyak::Label unwind_;
};

} // namespace

stubs::stubs(std::span<std::byte> space, const stub_handlers& handlers) : base(space.data()) {
    stub_writer writer(space, handlers);
    enter = reinterpret_cast<decltype(enter)>(const_cast<std::byte*>(writer.write_enter()));
    unwind = writer.write_unwind();
    adapter = writer.write_adapter();
    call_runtime = writer.write_call_runtime();
    deoptimize_on_return = writer.write_deoptimize_on_return();
    deoptimize = writer.write_deoptimize();
}

bool stubs::is_supported() {
    // No processor has these without the rest of that level.
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

void stubs::redirect_returns(const compiled_method& invalid) const {
    constexpr std::byte call_opcode{0xE8};
    for (const return_site& site : invalid.sites) {
        if (site.landing == return_site::exit)
            continue;
        std::byte* at = invalid.begin + site.offset;
        const auto distance = static_cast<std::int32_t>(deoptimize_on_return - (at + call_size));
        *at = call_opcode;
        std::memcpy(at + 1, &distance, sizeof distance);
    }
}

} // namespace jvmkit::jit
