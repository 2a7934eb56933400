#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

// Blocking on a word of memory. `std::atomic::wait` has no deadline, and spins and yields before it blocks.

namespace jvmkit {

using deadline = std::optional<std::chrono::steady_clock::time_point>;

/// Saturates at the end of the clock's range.
deadline deadline_after(std::chrono::nanoseconds duration);

inline bool has_passed(deadline until) {
    return until && std::chrono::steady_clock::now() >= *until;
}

/// One turn of a loop that waits without blocking.
inline void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/// Blocks while the 32 bits at `word` equal `expected`. May return early for no reason.
void futex_wait(const void* word, std::uint32_t expected, deadline until = {});
/// Does not touch `word`, which may therefore have been freed.
void futex_wake_all(const void* word);

/// A signal to one thread, which stays raised until that thread's next wait.
class event {
public:
    /// Lowers the signal, after blocking if it is not raised. May return early for no reason.
    void wait(deadline until = {}) {
        if (state_.fetch_sub(1) == raised)
            return;
        futex_wait(&state_, awaited, until);
        state_.exchange(lowered);
    }

    /// Lowers the signal, and says whether it was raised.
    bool consume() { return state_.exchange(lowered) == raised; }

    void raise() {
        if (const void* sleeper = raise_quietly())
            futex_wake_all(sleeper);
    }

    /// Leaves the system call to the caller, who can then release a lock first: gives the futex to wake, if any.
    [[nodiscard]] const void* raise_quietly() { return state_.exchange(raised) == awaited ? &state_ : nullptr; }

private:
    static constexpr std::uint32_t raised = 1, lowered = 0, awaited = ~0U;

    std::atomic<std::uint32_t> state_ = lowered;
};

} // namespace jvmkit
