#include <jvmkit/runtime/futex.hpp>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <ctime>

namespace jvmkit {

namespace {

/// Native code may stop for a pause between a system call and its look at `errno`, so that is kept.
void futex(const void* word, int operation, std::uint32_t value, const timespec* time) {
    const int error = errno;
    syscall(SYS_futex, word, operation, value, time, nullptr, FUTEX_BITSET_MATCH_ANY);
    errno = error;
}

} // namespace

deadline deadline_after(std::chrono::nanoseconds duration) {
    const auto now = std::chrono::steady_clock::now();
    return now + std::min(duration, std::chrono::steady_clock::time_point::max() - now);
}

void futex_wait(const void* word, std::uint32_t expected, deadline until) {
    // This form of waiting takes an absolute time on CLOCK_MONOTONIC, which is the steady clock.
    timespec time{};
    if (until) {
        const auto nanoseconds = std::max<std::int64_t>(std::chrono::nanoseconds(until->time_since_epoch()).count(), 0);
        time = {nanoseconds / std::nano::den, nanoseconds % std::nano::den};
    }
    futex(word, FUTEX_WAIT_BITSET_PRIVATE, expected, until ? &time : nullptr);
}

void futex_wake_all(const void* word) {
    futex(word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr);
}

} // namespace jvmkit
