// Little here is safe in a signal handler. The process is ending anyway, and a second fault or a hang ends it too.

#include <jni/environment.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/fatal.hpp>

#include <execinfo.h>
#include <unistd.h>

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

void print_compiled_method(const void* pc) {
    const java_thread* const thread = jni::current_thread();
    if (thread == nullptr || thread->vm->compiler == nullptr)
        return;
    if (const method* const compiled = thread->vm->compiler->method_at(pc))
        std::fprintf(stderr, "In compiled code of %s\n", external_name(*compiled).c_str());
}

void report_crash(int number, siginfo_t* details, void* context) {
    constexpr unsigned patience_in_seconds = 10;
    alarm(patience_in_seconds);
    const auto* const pc = reinterpret_cast<void*>(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
    std::fprintf(stderr, "jvmkit crashed: SIG%s at %p, address %p\n", sigabbrev_np(number), pc, details->si_addr);
    print_compiled_method(pc);
    print_native_stack();
    print_java_stack();
    std::raise(number);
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
    action.sa_sigaction = report_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int number : crash_signals)
        sigaction(number, &action, nullptr);
}

void reserve_crash_stack() {
    thread_local const crash_stack stack;
}

} // namespace jvmkit::openjdk
