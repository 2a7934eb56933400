#pragma once

#include <jvmkit/dispatch/machine.hpp>
#include <jvmkit/dispatch/profile.hpp>

#include <algorithm>

// Branches, returns and throws.

namespace jvmkit::interpreter::instructions {

/// Whether the interpreter must pause on entering a method or a loop, for a safepoint or for the compiler.
template <class Machine>
JVMKIT_STEP bool must_pause(Machine& m, register_code& code, std::int32_t cost) {
    return (Machine::profiles && burn_fuel(code, cost)) || m.thread.poll_requested();
}

template <class Machine>
JVMKIT_STEP void jump_by(Machine& m, std::int32_t distance) {
    m.pc += distance;
    // With no fuel to burn, a poll costs no more than finding out whether one is needed.
    if ((!Machine::profiles || distance <= 0) && must_pause(m, *m.top().code, compiler::loop_cost)) [[unlikely]]
        m.divert(loop_entered);
}

template <class Machine>
JVMKIT_STEP void branch_if(Machine& m, bool condition) {
    if (condition) {
        if constexpr (Machine::profiles)
            count_branch(*m.pc, true);
        m.in_sequence = false;
        jump_by(m, m.pc->branch.distance);
    } else {
        if constexpr (Machine::profiles)
            count_branch(*m.pc, false);
        m.next();
    }
}

JVMKIT_STEP void jump(auto& m) {
    jump_by(m, m.pc->branch.distance);
}

#define JVMKIT_CONDITION(name, symbol)                                                                                 \
    JVMKIT_STEP void name(auto& m) {                                                                                   \
        branch_if(m, a<std::int32_t>(m) symbol b<std::int32_t>(m));                                                    \
    }                                                                                                                  \
    JVMKIT_STEP void name##_immediate(auto& m) {                                                                       \
        branch_if(m, a<std::int32_t>(m) symbol m.pc->comparand());                                                     \
    }
JVMKIT_CONDITION(if_eq, ==)
JVMKIT_CONDITION(if_ne, !=)
JVMKIT_CONDITION(if_lt, <)
JVMKIT_CONDITION(if_ge, >=)
JVMKIT_CONDITION(if_gt, >)
JVMKIT_CONDITION(if_le, <=)
#undef JVMKIT_CONDITION

JVMKIT_STEP void if_same(auto& m) {
    branch_if(m, a<reference>(m) == b<reference>(m));
}
JVMKIT_STEP void if_different(auto& m) {
    branch_if(m, a<reference>(m) != b<reference>(m));
}
JVMKIT_STEP void if_null(auto& m) {
    branch_if(m, a<reference>(m) == reference{});
}
JVMKIT_STEP void if_not_null(auto& m) {
    branch_if(m, a<reference>(m) != reference{});
}

template <class Machine>
JVMKIT_STEP void take_case(Machine& m, switch_table::target& chosen) {
    if constexpr (Machine::profiles)
        count_saturating(chosen.count);
    jump_by(m, chosen.distance);
}

JVMKIT_STEP void table_switch(auto& m) {
    switch_table& table = *m.pc->table;
    const std::uint32_t index = a<std::uint32_t>(m) - static_cast<std::uint32_t>(table.cases[0].key);
    take_case(m, index < table.cases.size() ? table.cases[index] : table.otherwise);
}

JVMKIT_STEP void lookup_switch(auto& m) {
    switch_table& table = *m.pc->table;
    const auto key = a<std::int32_t>(m);
    const auto found = std::ranges::lower_bound(table.cases, key, {}, &switch_table::target::key);
    take_case(m, found != table.cases.end() && found->key == key ? *found : table.otherwise);
}

JVMKIT_STEP void leave(registers& m, const slot* result) {
    if (m.top().caller == nullptr) [[unlikely]]
        m.go(return_to(m.thread, pop_frame(m.thread, m.top()), result));
    else
        m.go(return_to(m.thread, m.top().caller, result));
}

JVMKIT_STEP void return_void(registers& m) {
    leave(m, nullptr);
}

JVMKIT_STEP void return_value(registers& m) {
    const slot result = a<slot>(m);
    leave(m, &result);
}

JVMKIT_STEP void throw_exception(registers& m) {
    if (!check_not_null(m, a<reference>(m)))
        return;
    m.thread.exception = a<reference>(m);
    m.divert(unwind);
}

} // namespace jvmkit::interpreter::instructions
