// Little here is safe in a signal handler. The process is ending anyway, and a second fault or a hang ends it too.

#include <jni/environment.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/fatal.hpp>
#include <openjdk/unsafe/bus_errors.hpp>

#include <execinfo.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

namespace jvmkit::openjdk {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

class crash_stack {
public:
    crash_stack() {
        const stack_t stack{memory_.get(), 0, size};
        sigaltstack(&stack, nullptr);
    }
    ~crash_stack() {
        const stack_t none{nullptr, SS_DISABLE, 0};
        sigaltstack(&none, nullptr);
    }

private:
    static constexpr std::size_t size = std::size_t{64} << 10;

    std::unique_ptr<std::byte[]> memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
};

void print_java_stack() {
    if (java_thread* const thread = jni::current_thread()) {
        std::fputs("Java stack:\n", stderr);
        print_stack(stderr, *thread);
    }
}

void print_native_stack() {
    std::array<void*, 64> addresses{};
    const int count = backtrace(addresses.data(), addresses.size());
    std::fputs("Native stack:\n", stderr);
    backtrace_symbols_fd(addresses.data(), count, STDERR_FILENO);
}

/// Compiled code says where its frames are only when it calls the runtime. If it has crashed instead, they begin where
/// the native unwinder stops, for lack of tables.
void locate_compiled_frames(java_thread& thread) {
    struct last_frame {
        std::uintptr_t pc, stack_pointer;
    } last{};
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* found) {
            *static_cast<last_frame*>(found) = {_Unwind_GetIP(frame), _Unwind_GetCFA(frame)};
            return _URC_NO_REASON;
        },
        &last);
    if (thread.vm->compiler->method_at(reinterpret_cast<void*>(last.pc)) == nullptr)
        return;
    auto* const return_slot = reinterpret_cast<std::uintptr_t*>(last.stack_pointer) - 1;
    *return_slot = last.pc;
    thread.newest->top = return_slot;
}

void report_crash(const siginfo_t& signal, const ucontext_t& context) {
    constexpr unsigned patience_in_seconds = 10;
    for (const int number : crash_signals)
        std::signal(number, SIG_DFL);
    alarm(patience_in_seconds);
    std::fprintf(stderr, "jvmkit crashed: SIG%s at %p, address %p\n", sigabbrev_np(signal.si_signo),
                 reinterpret_cast<void*>(context.uc_mcontext.gregs[REG_RIP]), signal.si_addr);
    print_native_stack();
    java_thread* const thread = jni::current_thread();
    if (thread != nullptr && thread->newest != nullptr && thread->newest->kind == activation::kinds::compiled)
        locate_compiled_frames(*thread);
    print_java_stack();
    std::raise(signal.si_signo);
}

void handle_fault(int, siginfo_t* signal, void* context) {
    if (!recover_from_bus_error(*signal, *static_cast<ucontext_t*>(context)))
        report_crash(*signal, *static_cast<ucontext_t*>(context));
}

} // namespace

void fatal_error(std::string_view message) {
    std::fflush(stdout);
    std::fprintf(stderr, "Fatal error: %.*s\n", static_cast<int>(message.size()), message.data());
    print_java_stack();
    _exit(EXIT_FAILURE);
}

void install_crash_handler() {
    struct sigaction action{};
    action.sa_sigaction = handle_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER; // Recovery may jump out of the handler.
    for (const int number : crash_signals)
        sigaction(number, &action, nullptr);
}

void reserve_crash_stack() {
    thread_local const crash_stack stack;
}

} // namespace jvmkit::openjdk
