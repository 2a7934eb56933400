#include <jvmkit/code/form.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace jvmkit {
namespace {

constexpr std::size_t longest_sequence = 4;

/// The single forms that a form stands for.
struct sequence {
    std::array<form, longest_sequence> parts;
    std::array<part_link, longest_sequence - 1> links{};

    /// Of those that fit, the longest is best, and then the one that passes on most results.
    constexpr std::size_t merit() const {
        const auto length = parts.size() - std::ranges::count(parts, form::none);
        return (length - 1) * longest_sequence + links.size() - std::ranges::count(links, part_link::then);
    }
};

constexpr std::size_t number_of(form which) {
    return static_cast<std::size_t>(which);
}

constexpr sequence sequences[] = {
#define JVMKIT_SINGLE(name, ...) {{form::name, form::none, form::none, form::none}},
#define JVMKIT_PARTS(name, first, to_second, second, to_third, third, to_fourth, fourth)                               \
    {{form::first, form::second, form::third, form::fourth},                                                           \
     {part_link::to_second, part_link::to_third, part_link::to_fourth}},
    JVMKIT_OPCODES(JVMKIT_SINGLE) JVMKIT_CALL_FORMS(JVMKIT_SINGLE) JVMKIT_SUPERINSTRUCTIONS(JVMKIT_PARTS)
#undef JVMKIT_PARTS
#undef JVMKIT_SINGLE
};

constexpr form first_part(form whole) {
    return sequences[number_of(whole)].parts.front();
}

/// From each single form, a chain of the superinstructions that start with it, the best first.
constexpr auto next_candidate = [] {
    std::array<form, std::size(sequences)> next{};
    next.fill(form::none);
    for (std::size_t fused = 0; fused < next.size(); ++fused) {
        const std::size_t merit = sequences[fused].merit();
        if (merit == 0)
            continue;
        form* place = &next[number_of(sequences[fused].parts.front())];
        while (*place != form::none && sequences[number_of(*place)].merit() > merit)
            place = &next[number_of(*place)];
        next[fused] = std::exchange(*place, static_cast<form>(fused));
    }
    return next;
}();

bool is_linked(const instruction& before, part_link link, const instruction& after) {
    switch (link) {
    case part_link::into_a: return after.a == before.a;
    case part_link::into_b: return after.b == before.a;
    case part_link::into_c: return after.c == before.a;
    case part_link::into_call: return after.site->argument_count != 0 && after.site->arguments().front() == before.a;
    default: return true;
    }
}

bool starts(const instruction* at, const sequence& wanted) {
    for (std::size_t i = 0; i < wanted.links.size() && wanted.parts[i + 1] != form::none; ++i) {
        const instruction& before = *std::exchange(at, at + (wanted.parts[i] == form::jump ? at->branch.distance : 1));
        if (single_form(*at) != wanted.parts[i + 1] || !is_linked(before, wanted.links[i], *at))
            return false;
    }
    return true;
}

/// A form that is part of a superinstruction is final, so this never undoes another thread's quickening.
void fuse(instruction& first) {
    form candidate = next_candidate[number_of(single_form(first))];
    while (candidate != form::none && !starts(&first, sequences[number_of(candidate)]))
        candidate = next_candidate[number_of(candidate)];
    if (candidate != form::none)
        first.store_form(candidate);
}

constexpr opcode opcode_of(form single) {
    switch (single) {
#define JVMKIT_CASE(name, op)                                                                                          \
    case form::name: return opcode::op;
        JVMKIT_CALL_FORMS(JVMKIT_CASE)
#undef JVMKIT_CASE
    default: return static_cast<opcode>(single);
    }
}

} // namespace

constinit const opcode detail::opcodes_by_form[] = {
#define JVMKIT_OPCODE(name, ...) opcode_of(first_part(form::name)),
    JVMKIT_FORMS(JVMKIT_OPCODE)
#undef JVMKIT_OPCODE
};

form single_form(const instruction& at) {
    return first_part(at.load_form());
}

void fuse(register_code& code) {
    for (instruction& first : code.instructions)
        fuse(first);
}

void change_form(register_code& code, instruction& at, form single) {
    at.store_form(single);
    const std::size_t end = code.index_of(&at) + 1;
    for (instruction& first : code.instructions.first(end).last(std::min(end, longest_sequence)))
        fuse(first);
}

} // namespace jvmkit
