#pragma once

#include <jit/x64/target.hpp>

#include <bit>

namespace jvmkit::jit {

void for_each_register(target::register_set registers, auto&& visit) {
    for (; registers != 0; registers &= registers - 1)
        visit(static_cast<unsigned>(std::countr_zero(registers)));
}

/// Which value each register holds at some point. A value is in at most one; a live value in none is in its stack slot.
struct register_file {
    static constexpr unsigned none = target::register_count;

    std::array<const node*, target::register_count> holders{};
    target::register_set occupied = 0;
    target::register_set saved = 0; ///< Those whose value is in its stack slot too.

    unsigned find(const node& value) const {
        for (target::register_set left = occupied; left != 0; left &= left - 1)
            if (const auto number = static_cast<unsigned>(std::countr_zero(left)); holders[number] == &value)
                return number;
        return none;
    }
    bool is_saved(unsigned number) const { return (saved & target::set_of(number)) != 0; }

    void assign(unsigned number, const node& value, bool is_on_stack) {
        holders[number] = &value;
        occupied |= target::set_of(number);
        saved = is_on_stack ? saved | target::set_of(number) : saved & ~target::set_of(number);
    }
    void release(unsigned number) { occupied &= ~target::set_of(number); }
    void keep_if(auto&& is_wanted) {
        for_each_register(occupied, [&](unsigned number) {
            if (!is_wanted(*holders[number]))
                release(number);
        });
    }
};

} // namespace jvmkit::jit
