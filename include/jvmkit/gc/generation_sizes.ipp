#include <jvmkit/gc/generation_sizes.hpp>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <utility>

namespace jvmkit {
namespace {

constexpr word megabyte = word{1} << 20;
constexpr word first_eden = 4 * megabyte;
/// Eden outgrows this only to stay at a quarter of the live data.
constexpr word ample_eden = 64 * megabyte;
constexpr word eden_ceiling = 512 * megabyte;
/// Stands for the rest of the process when eden's cost in memory is judged.
constexpr word other_footprint = 96 * megabyte;
constexpr word least_headroom = 24 * megabyte;
/// The old generation may grow by half of the live data. Above this share of the time in full collections, it may grow
/// by as much again, up to the extra headroom.
constexpr double costly_full_share = 0.1;
constexpr word extra_headroom = 48 * megabyte;

/// What a larger eden is taken to save even when survivors do not die: the cost of roots and cards.
constexpr double least_saving = 0.15;

std::chrono::nanoseconds processor_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
}

double ratio(word part, word whole) {
    return whole == 0 ? 0 : std::min(1.0, static_cast<double>(part) / whole);
}

word eden_bound(const heap_options& options) {
    if (options.nursery_size != 0)
        return std::min(options.nursery_size, options.maximum_size / 2);
    return std::min(eden_ceiling, options.maximum_size / 4);
}

} // namespace

generation_sizes::generation_sizes(const heap_options& options)
    : initial_(options.initial_size),
      maximum_(options.maximum_size),
      largest_eden_(eden_bound(options)),
      smallest_eden_(options.nursery_size != 0 ? largest_eden_
                                               : std::min(largest_eden_, std::max(first_eden, initial_ / 8))),
      eden_(smallest_eden_) {
    set_old_limit(0, least_headroom);
}

void generation_sizes::collection_starts() {
    pause_began_ = processor_time();
}

void generation_sizes::minor_ended(const survival& survived, word were_survivors, word old) {
    const auto& bytes = survived.bytes_by_age;
    if (were_survivors != 0)
        survivor_mortality_ = 1 - ratio(std::accumulate(bytes.begin() + 1, bytes.end(), word{0}), were_survivors);
    resize_eden(minor_share_.update(processor_time() - pause_began_), old);
    choose_tenuring_age(survived);
}

void generation_sizes::full_ended(word was_old, word live) {
    old_mortality_ = ratio(was_old - std::min(was_old, live), was_old - std::min(was_old, last_live_));
    last_live_ = live;
    const bool costly = full_share_.update(processor_time() - pause_began_) > costly_full_share;
    set_old_limit(live, std::max(least_headroom, live / 2 + (costly ? std::min(live / 2, extra_headroom) : 0)));
}

word generation_sizes::survivor_capacity() const {
    // Where ageing does not pay, a sample of the survivors still ages, to show when it does again.
    return ageing_pays() ? eden_ / 3 : eden_ / 32;
}

void generation_sizes::resize_eden(double share, word old) {
    // A larger eden saves copying only as far as the survivors would have died in it. Doubling is worth it if the share
    // of the time at stake exceeds eden's share of the memory.
    const double at_stake = share * std::max({least_saving, survivor_mortality_, old_mortality_});
    const double memory_share = ratio(eden_, other_footprint + old + eden_);
    const word wished = at_stake > memory_share ? eden_ * 2 : share < memory_share / 8 ? eden_ / 2 : eden_;
    const word resized =
        std::clamp(std::min(wished, std::max(ample_eden, last_live_ / 4)), smallest_eden_, largest_eden_);
    if (std::exchange(eden_, resized) != resized)
        minor_share_.forget();
}

void generation_sizes::choose_tenuring_age(const survival& survived) {
    // Survivors stay young for as long as they are cheap to copy.
    word kept = survived.bytes_by_age[0];
    for (tenuring_age_ = 1; ageing_pays() && tenuring_age_ < survival::oldest; ++tenuring_age_) {
        kept += survived.bytes_by_age[tenuring_age_];
        if (kept > eden_ / 64)
            break;
    }
}

void generation_sizes::set_old_limit(word live, word headroom) {
    // Near the maximum, half of what is left goes to each generation.
    const word left = maximum_ - std::min(live, maximum_);
    const word ceiling = maximum_ - std::min(2 * eden_, left / 2);
    old_limit_ = std::min(ceiling, std::max(live + headroom, initial_ - std::min(initial_, eden_)));
}

double generation_sizes::time_share::update(std::chrono::nanoseconds pause) {
    const clock::time_point now = clock::now();
    constexpr double decay = 0.6;
    paused_ = paused_ * decay + std::chrono::duration<double>(pause).count();
    elapsed_ = elapsed_ * decay + std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    return elapsed_ > 0 ? paused_ / elapsed_ : 0;
}

} // namespace jvmkit
