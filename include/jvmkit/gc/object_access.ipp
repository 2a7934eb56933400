#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {
namespace {

template <std::size_t Count, class Slot>
void move_slots(const Slot* from, Slot* to) {
    Slot held[Count];
    std::memcpy(held, from, sizeof held);
    std::memcpy(to, held, sizeof held);
    std::atomic_signal_fence(std::memory_order_seq_cst); // Keeps a loop of these from becoming a memmove.
}

template <class Slot>
void move_row(std::span<const Slot> from, std::span<Slot> to) {
    constexpr std::size_t group = 16 / sizeof(Slot); // One vector move.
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

} // namespace

void copy_slots(std::span<const narrow_reference> from, std::span<narrow_reference> to) {
    move_row(from, to);
}

void copy_slots(std::span<const reference> from, std::span<reference> to) {
    move_row(from, to);
}

void poison(region freed) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(freed.begin), freed.size() / sizeof poison_word, poison_word);
}

} // namespace jvmkit
