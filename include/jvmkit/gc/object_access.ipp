#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {
namespace {

/// As many references as one vector move takes.
constexpr std::size_t group = 4;

template <std::size_t Count>
void move_slots(const narrow_reference* from, narrow_reference* to) {
    narrow_reference held[Count];
    std::memcpy(held, from, sizeof held);
    std::memcpy(to, held, sizeof held);
    std::atomic_signal_fence(std::memory_order_seq_cst); // Keeps a loop of these from becoming a memmove.
}

} // namespace

void copy_slots(std::span<const narrow_reference> from, std::span<narrow_reference> to) {
    const std::size_t count = from.size();
    if (to.data() <= from.data()) {
        std::size_t done = 0;
        for (; done + group <= count; done += group)
            move_slots<group>(&from[done], &to[done]);
        for (; done < count; ++done)
            move_slots<1>(&from[done], &to[done]);
    } else {
        std::size_t left = count;
        for (; left >= group; left -= group)
            move_slots<group>(&from[left - group], &to[left - group]);
        for (; left > 0; --left)
            move_slots<1>(&from[left - 1], &to[left - 1]);
    }
}

void poison(region freed) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(freed.begin), freed.size() / sizeof poison_word, poison_word);
}

} // namespace jvmkit
