#include <jvmkit/gc/generation_sizes.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace jvmkit {
namespace {

constexpr word megabyte = word{1} << 20;
constexpr word first_eden = 4 * megabyte;
constexpr word eden_ceiling = 256 * megabyte;
/// Stands for the rest of the process when eden's cost in memory is judged.
constexpr word other_footprint = 96 * megabyte;
constexpr word least_headroom = 24 * megabyte;
/// Above this share of the time in full collections, the old generation may grow to twice the live data.
constexpr double costly_full_share = 0.1;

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
    pause_began_ = clock::now();
}

void generation_sizes::minor_ended(const survival& survived, word were_survivors, word old) {
    resize_eden(minor_share_.update(pause_began_), old);
    choose_tenuring(survived, were_survivors);
}

void generation_sizes::full_ended(word live) {
    const bool costly = full_share_.update(pause_began_) > costly_full_share;
    set_old_limit(live, std::max(least_headroom, costly ? live : live / 2));
}

word generation_sizes::survivor_capacity() const {
    // Where ageing does not pay, a sample of the survivors still ages, to show when it does again.
    return ageing_pays_ ? eden_ / 3 : eden_ / 32;
}

void generation_sizes::resize_eden(double share, word old) {
    // Doubling eden saves at best half of the pauses. That is worth it if their share of the time exceeds eden's share
    // of the memory.
    const double memory_share = static_cast<double>(eden_) / static_cast<double>(other_footprint + old + eden_);
    const word wished = share > memory_share ? eden_ * 2 : share < memory_share / 8 ? eden_ / 2 : eden_;
    const word resized = std::clamp(wished, smallest_eden_, largest_eden_);
    if (std::exchange(eden_, resized) != resized)
        minor_share_.forget();
}

void generation_sizes::choose_tenuring(const survival& survived, word were_survivors) {
    const auto& bytes = survived.bytes_by_age;
    if (were_survivors != 0)
        ageing_pays_ = std::accumulate(bytes.begin() + 1, bytes.end(), word{0}) < were_survivors / 4 * 3;

    // Survivors stay young for as long as they are cheap to copy.
    word kept = bytes[0];
    for (tenuring_age_ = 1; ageing_pays_ && tenuring_age_ < survival::oldest; ++tenuring_age_) {
        kept += bytes[tenuring_age_];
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

double generation_sizes::time_share::update(clock::time_point pause_began) {
    const clock::time_point now = clock::now();
    constexpr double decay = 0.6;
    paused_ = paused_ * decay + std::chrono::duration<double>(now - pause_began).count();
    elapsed_ = elapsed_ * decay + std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    return elapsed_ > 0 ? paused_ / elapsed_ : 0;
}

} // namespace jvmkit
