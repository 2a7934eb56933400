#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/threads.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>
#include <openjdk/signals.hpp>
#include <openjdk/thread_dump.hpp>

#include <jni.h>

#include <cerrno>
#include <csignal>
#include <cstring>

namespace jvmkit::openjdk {
namespace {

using signal_handler = void (*)(int);

const known_method dispatch_to_java{"jdk/internal/misc/Signal", "dispatch", "(I)V"};

/// What `Signal.handle0` means by a handler written in Java.
const auto java_handler = reinterpret_cast<signal_handler>(2);

// Boost.Asio's signal_set would not do: the library sets and restores dispositions itself, one signal at a time.
std::array<std::atomic<std::uint32_t>, NSIG> undelivered{};
event arrival;

void note_signal(int number) {
    const int interrupted_errno = errno;
    ++undelivered[number];
    arrival.raise();
    errno = interrupted_errno;
}

/// Gives the handler that there was, or `SIG_ERR`.
signal_handler install(int number, signal_handler handler) {
    struct sigaction action{}, previous{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

bool is_ignored(int number) {
    struct sigaction current{};
    return sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

bool asks_for_shutdown(int number) {
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

void deliver(java_thread& thread, int number) {
    if (number == SIGQUIT)
        return print_thread_dump(thread);
    dispatch_to_java.call(thread, number);
    if (const reference exception = take_exception(thread)) {
        std::fprintf(stderr, "The handler of signal %d could not be started: ", number);
        print_exception(stderr, thread, exception);
    }
}

[[noreturn]] void dispatch_signals(java_thread& thread) {
    while (true) {
        for (int number = 1; number < NSIG; ++number) {
            for (std::uint32_t left = undelivered[number].exchange(0); left != 0; --left)
                deliver(thread, number);
        }
        const safe_region blocking{thread};
        arrival.wait();
    }
}

} // namespace

void survive_io_signals() {
    // A child process would inherit SIG_IGN, but not a handler.
    for (const int number : {SIGPIPE, SIGXFSZ})
        install(number, [](int) {});
}

bool start_signal_dispatcher(java_thread& thread) {
    if (jdk().options.handle_signals)
        install(SIGQUIT, note_signal);
    return start_service_thread(thread, "Signal Dispatcher", dispatch_signals);
}

JVMKIT_ENTRY signal_handler JVM_RegisterSignal(jint number, signal_handler handler) {
    if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGQUIT)
        return SIG_ERR;
    if (asks_for_shutdown(number) && !jdk().options.handle_signals)
        return SIG_ERR;
    if (asks_for_shutdown(number) && is_ignored(number))
        return SIG_IGN; // As under nohup.
    const signal_handler previous = install(number, handler == java_handler ? note_signal : handler);
    return previous == note_signal ? java_handler : previous;
}

JVMKIT_ENTRY jboolean JVM_RaiseSignal(jint number) {
    if (asks_for_shutdown(number) && (!jdk().options.handle_signals || is_ignored(number)))
        return JNI_FALSE;
    return std::raise(number) == 0;
}

/// `name` lacks the "SIG".
JVMKIT_ENTRY jint JVM_FindSignal(const char* name) {
    for (int number = 1; number < NSIG; ++number) {
        if (const char* const known = sigabbrev_np(number); known != nullptr && std::strcmp(known, name) == 0)
            return number;
    }
    return -1;
}

} // namespace jvmkit::openjdk
