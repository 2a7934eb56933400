#pragma once

#include <jvmkit/model/object_layout.hpp>
#include <jvmkit/model/options.hpp>

#include <array>
#include <chrono>

namespace jvmkit {

/// What a minor collection copied.
struct survival {
    static constexpr unsigned oldest = layout::status::age_mask >> layout::status::age_shift;

    /// By how many collections an object had survived before.
    std::array<word, oldest + 1> bytes_by_age{};
};

/// Decides how large the generations are, and when an object is old. Everything starts small, and grows with the live
/// data or where memory buys enough time.
class generation_sizes {
public:
    explicit generation_sizes(const heap_options& options);

    void collection_starts();
    /// `were_survivors` is how many bytes the previous collection left young, and `old` how many are now tenured.
    void minor_ended(const survival& survived, word were_survivors, word old);
    void full_ended(word was_old, word live);

    word largest_eden() const { return largest_eden_; }
    word eden() const { return eden_; }
    word survivor_capacity() const;
    /// An object that has survived this many collections is tenured by the next.
    unsigned tenuring_age() const { return tenuring_age_; }
    /// The tenured bytes that a full collection should forestall.
    word old_limit() const { return old_limit_; }

private:
    using clock = std::chrono::steady_clock;

    /// The part of recent time that went to one kind of pause. A pause counts by its processor time, so that a busy
    /// machine does not make the heap grow.
    class time_share {
    public:
        double update(std::chrono::nanoseconds pause);
        void forget() { paused_ = elapsed_ = 0; }

    private:
        clock::time_point last_ = clock::now();
        double paused_ = 0;
        double elapsed_ = 0;
    };

    bool ageing_pays() const { return survivor_mortality_ > 0.25; }
    void resize_eden(double share, word old);
    void choose_tenuring_age(const survival& survived);
    void set_old_limit(word live, word headroom);

    word initial_;
    word maximum_;
    word largest_eden_;
    word smallest_eden_;
    word eden_;
    word old_limit_ = 0;
    unsigned tenuring_age_ = 1;
    double survivor_mortality_ = 1; ///< How much of what survived one minor collection was dead at the next.
    double old_mortality_ = 0;      ///< How much of what was tenured lately was dead at the last full collection.
    word last_live_ = 0;
    std::chrono::nanoseconds pause_began_{};
    time_share minor_share_;
    time_share full_share_;
};

} // namespace jvmkit
