// The register allocator's work where control flow joins.

#include <jit/backend/register_allocator.hpp>

namespace jvmkit::jit {
namespace {

using target::set_of;

/// A loop that calls on this share of its rounds keeps nothing in registers for long.
constexpr float frequent_calls = 0.4F;
/// Left free at a loop's header, for what the body computes.
constexpr int working_registers = 4;
/// A loop of fewer positions than this is unlikely to evict anything.
constexpr std::uint32_t small_loop = 80;

/// How often a round of the loop calls.
float call_rate(const graph& ir, const loop& measured) {
    float calls = 0;
    for (auto member = std::ranges::find(ir.blocks, measured.header);; ++member) {
        if (std::ranges::any_of((*member)->nodes, &node::is_call) && !(*member)->cold)
            calls += (*member)->frequency;
        if (*member == measured.last)
            return calls / measured.header->frequency;
    }
}

} // namespace

register_file register_allocator::choose_entry_state(const block& joined) {
    const block& likeliest =
        *std::ranges::max(std::span(joined.predecessors).first(joined.forward_predecessors), {},
                          [](const block* from) { return std::pair(!from->cold, from->frequency); });
    register_file state = exit_states_[likeliest.id];
    state.keep_if([&](const node& value) { return lifetimes_.is_live_into(joined, value); });

    const bool is_loop = joined.loop != nullptr && joined.loop->header == &joined;
    if (is_loop)
        state.keep_if([&](const node& value) {
            const lifetimes::range round = lifetimes_.of(*joined.loop);
            return lifetimes_.next_use(value, round.begin) <= round.end ||
                   (round.end - round.begin < small_loop && std::popcount(state.occupied) < 2 * working_registers);
        });
    place_phis(joined, likeliest, state);
    if (is_loop)
        prepare_loop(*joined.loop, state);
    return state;
}

void register_allocator::place_phis(const block& joined, const block& likeliest, register_file& state) {
    const register_file& before = exit_states_[likeliest.id];
    const std::size_t edge = joined.index_of_predecessor(likeliest);
    const auto place = [&](const node& phi, unsigned number) {
        state.assign(number, phi, false);
        values_[phi.id].hint = number;
    };

    for (const node* phi : joined.phis)
        if (const unsigned number = before.find(*phi->inputs[edge]);
            number != register_file::none && (state.occupied & set_of(number)) == 0)
            place(*phi, number);
    for (const node* phi : joined.phis) {
        const target::register_set free = class_of(*phi) & ~state.occupied;
        const bool is_used = lifetimes_.next_use(*phi, position_) != lifetimes::never;
        if (state.find(*phi) == register_file::none && is_used && std::popcount(free) > 2)
            place(*phi, static_cast<unsigned>(std::countr_zero(free)));
    }
}

// Whatever is stored or loaded on the way in need not be on every round.
void register_allocator::prepare_loop(const loop& entered, register_file& state) {
    const block& header = *entered.header;
    const float calls = call_rate(ir_, entered);
    if (calls >= frequent_calls)
        return state.keep_if([&](const node& value) { return value.block == &header; });

    const lifetimes::range round = lifetimes_.of(entered);
    lifetimes_.for_each_live_into(header, [&](const node& value) {
        const target::register_set free = class_of(value) & ~state.occupied;
        if (std::popcount(free) > working_registers && lifetimes_.next_use(value, round.begin) <= round.end &&
            state.find(value) == register_file::none)
            state.assign(target::register_count - 1 - static_cast<unsigned>(std::countl_zero(free)), value, true);
    });
    if (calls > 0 || round.end - round.begin >= small_loop)
        for_each_register(state.occupied, [&](unsigned number) {
            if (state.holders[number]->block != &header)
                state.saved |= set_of(number);
        });
}

void register_allocator::resolve_edge(const block& from, const block& to) {
    const register_file& source = exit_states_[from.id];
    const register_file& wanted = entry_states_[to.id];

    for_each_register(source.occupied & ~source.saved, [&](unsigned number) {
        const node& value = *source.holders[number];
        if (!lifetimes_.is_live_into(to, value))
            return;
        if (const unsigned kept_in = wanted.find(value); kept_in == register_file::none || wanted.is_saved(kept_in))
            moves_.add(slot_of(value), location::of_register(number));
    });
    for_each_register(wanted.occupied, [&](unsigned number) {
        if (const node& value = *wanted.holders[number]; value.block != &to)
            moves_.add(location::of_register(number), where(value, source));
    });
    const std::size_t edge = to.phis.empty() ? 0 : to.index_of_predecessor(from);
    for (const node* phi : to.phis)
        moves_.add(where(*phi, wanted), where(*phi->inputs[edge], source));

    out_ = &code_.blocks[from.id];
    const machine_instruction jump = out_->back();
    out_->pop_back();
    flush_moves();
    out_->push_back(jump);
}

} // namespace jvmkit::jit
