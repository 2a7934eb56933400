#pragma once

#include <jvmkit/gc/generation_sizes.hpp>

#include <concepts>

namespace jvmkit {

/// Sizes the generations. It derives from `generation_sizes`, and hides the answers that it wants to change.
template <class Policy>
concept nursery_policy =
    std::derived_from<Policy, generation_sizes> && std::constructible_from<Policy, const heap_options&>;

/// Eden starts small and grows where memory buys time. Survivors age for as long as enough of them die.
using adaptive_nursery = generation_sizes;

/// Eden has `Bytes` unless `-Xmn` says otherwise, and an object that has survived `TenuringAge` collections is tenured
/// by the next. That bounds the copying in a minor collection.
template <word Bytes, unsigned TenuringAge = 1>
class fixed_nursery : public generation_sizes {
    static_assert(Bytes != 0, "a nursery cannot be empty");
    static_assert(TenuringAge <= survival::oldest, "an object's header cannot count to this age");

public:
    explicit fixed_nursery(const heap_options& options) : generation_sizes(with_nursery(options)) {}

    static unsigned tenuring_age() { return TenuringAge; }
    word survivor_capacity() const { return TenuringAge == 0 ? 0 : eden() / 3; }

private:
    static heap_options with_nursery(heap_options options) {
        if (options.nursery_size == 0)
            options.nursery_size = Bytes;
        return options;
    }
};

} // namespace jvmkit
