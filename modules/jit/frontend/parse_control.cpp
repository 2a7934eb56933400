// Branches, switches and returns.

#include <jit/frontend/parser.hpp>
#include <jvmkit/code/operands.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace jvmkit::jit {
namespace {

constexpr std::size_t max_threaded_results = 6;
constexpr std::size_t min_jump_table_ranges = 6;
constexpr std::int64_t max_table_entries_per_range = 8;

bool is_branch(opcode code) {
    return traits_of(code).flow == control_flow::branch;
}

} // namespace

/// Consecutive keys that a switch treats alike.
struct parser::case_range {
    static constexpr std::uint32_t never_taken = ~0U;

    std::int64_t low, high;
    std::uint32_t target;
    float weight;
};

comparison parser::branch_test(opcode code) {
    const instruction& at = scope_->at();
    if (code >= opcode::if_same) {
        const bool equal = code == opcode::if_same || code == opcode::if_null;
        return {equal ? condition::equal : condition::not_equal, use(at.a, rep::reference),
                code >= opcode::if_null ? null() : use(at.b, rep::reference)};
    }
    const bool immediate = code >= opcode::if_eq_immediate;
    const opcode first = immediate ? opcode::if_eq_immediate : opcode::if_eq;
    return {static_cast<condition>(static_cast<unsigned>(code) - static_cast<unsigned>(first)), use(at.a, rep::int32),
            immediate ? int32(at.comparand()) : use(at.b, rep::int32)};
}

void parser::parse_branch(opcode code) {
    scope& in = *scope_;
    const instruction::branch_payload profile = in.at().branch;
    const auto follow = [&](bool taken) { flow_to(in, in.index + (taken ? profile.distance : 1), in.slots); };

    const comparison test = simplify(branch_test(code));
    if (const auto outcome = decide(test))
        return follow(*outcome);
    if (job_.prune_branches && !in.failed_here() && (profile.taken == 0) != (profile.not_taken == 0)) {
        speculate(profile.taken != 0 ? test : !test);
        return follow(profile.taken != 0);
    }

    const float taken = static_cast<float>(profile.taken) + 0.5F;
    const arms successors = branch(test, taken / (taken + static_cast<float>(profile.not_taken) + 0.5F));
    current = successors.then;
    follow(true);
    current = successors.otherwise;
    follow(false);
}

void parser::parse_switch() {
    const switch_table& table = *scope_->at().table;
    node* key = use(scope_->at().a, rep::int32);

    std::vector<case_range> cases;
    const auto add = [&](std::int64_t low, std::int64_t high, const switch_table::target& to) {
        const std::uint32_t count = to.count.load(std::memory_order_relaxed);
        const bool pruned = count == 0 && job_.prune_branches && !key->is(op::constant);
        const std::uint32_t target = pruned ? case_range::never_taken : scope_->index + to.distance;
        if (cases.empty() || cases.back().target != target)
            cases.push_back({low, high, target, 0});
        cases.back().high = high;
        cases.back().weight += static_cast<float>(count) + (pruned ? builder::rare : 1);
    };
    constexpr std::int64_t lowest = std::numeric_limits<std::int32_t>::min();
    constexpr std::int64_t highest = std::numeric_limits<std::int32_t>::max();
    std::int64_t next = lowest;
    for (const switch_table::target& listed : table.cases) {
        if (next < listed.key)
            add(next, listed.key - std::int64_t{1}, table.otherwise);
        add(listed.key, listed.key, listed);
        next = listed.key + std::int64_t{1};
    }
    if (next <= highest)
        add(next, highest, table.otherwise);

    if (key->is(op::constant))
        return take_case(*std::ranges::lower_bound(cases, key->signed_value(), {}, &case_range::high));
    emit_case_search(key, cases);
}

void parser::take_case(const case_range& taken) {
    taken.target == case_range::never_taken ? trap() : flow_to(*scope_, taken.target, scope_->slots);
}

// A binary search that halves the executions, not the cases, and ends in a table where the keys are dense.
void parser::emit_case_search(node* key, std::span<const case_range> cases) {
    if (cases.size() == 1)
        return take_case(cases.front());

    const auto weight_of = [](std::span<const case_range> some) {
        return std::transform_reduce(some.begin(), some.end(), 0.0F, std::plus{}, [](auto& one) { return one.weight; });
    };
    const float total = weight_of(cases);
    const auto inner = cases.subspan(1, cases.size() - 2);
    const bool one_dominates = std::ranges::max(cases, {}, &case_range::weight).weight > total * 0.75F;
    const auto is_dense = [&](std::span<const case_range> some) {
        return some.size() >= min_jump_table_ranges && !one_dominates &&
               some.back().high - some.front().low < std::ssize(some) * max_table_entries_per_range;
    };
    if (is_dense(cases))
        return emit_jump_table(key, cases);

    std::size_t split = 1;
    if (is_dense(inner)) {
        split = cases.front().high - cases.front().low > cases.back().high - cases.back().low ? 1 : cases.size() - 1;
    } else {
        for (float below = cases[0].weight; split + 1 < cases.size() && below + cases[split].weight / 2 < total / 2;)
            below += cases[split++].weight;
    }
    node* pivot = int32(static_cast<std::int32_t>(cases[split].low));
    const arms halves = branch({condition::less, key, pivot}, weight_of(cases.first(split)) / total);
    current = halves.then;
    emit_case_search(key, cases.first(split));
    current = halves.otherwise;
    emit_case_search(key, cases.subspan(split));
}

void parser::emit_jump_table(node* key, std::span<const case_range> cases) {
    const std::int64_t low = cases.front().low;
    block& from = *current;
    terminate(op::jump_table, {binary(op::subtract, key, int32(static_cast<std::int32_t>(low)))});
    from.table = ir.make_array<block*>(static_cast<std::size_t>(cases.back().high - low + 1));

    float total = 0;
    boost::unordered_flat_map<std::uint32_t, std::pair<float, block*>> targets;
    for (const case_range& range : cases) {
        targets[range.target].first += range.weight;
        total += range.weight;
    }
    for (const case_range& range : cases) {
        auto& [weight, successor] = targets[range.target];
        if (successor == nullptr) {
            current = successor = add_successor(from, weight / total);
            successor->cold = from.cold || range.target == case_range::never_taken;
            take_case(range);
        }
        std::ranges::fill(from.table.subspan(range.low - low, range.high - range.low + 1), successor);
    }
}

void parser::parse_return(scope& in, const instruction& at, std::span<node*> slots) {
    node* result = nullptr;
    if (at.load_opcode() == opcode::return_value) {
        result = slots[at.a];
        settle(*result, rep_of(in.code.owner->type));
    }
    if (in.caller != nullptr)
        yield(in.returns, result);
    else if (result != nullptr)
        terminate(op::return_, {to_slot_bits(result)});
    else
        terminate(op::return_);
}

void parser::yield(open_paths& results, node* value) {
    if (current != nullptr)
        results.push_back(suspend(ir.copy(std::span(&value, value != nullptr ? 1 : 0))));
}

// Where the next instruction branches on the result, each path takes that branch by itself, and mostly knows which way.
void parser::continue_with(const open_paths& results) {
    if (results.empty())
        return;
    scope& in = *scope_;
    const slot_index destination = in.at().a;
    const bool has_value = has_destination(in.at());
    if (results.size() == 1) {
        resume_path(results.front());
        return has_value ? define(results.front().values[0]) : void();
    }

    if (has_value && results.size() <= max_threaded_results && in.index + 1 < in.flow.regions[in.region].end) {
        const instruction& next = in.code.instructions[in.index + 1];
        if (const opcode code = next.load_opcode(); is_branch(code) && next.a == destination) {
            ++in.index;
            for (const open_path& path : results) {
                resume_path(path);
                in.slots[destination] = path.values[0];
                in.state_before = nullptr;
                parse_branch(code);
            }
            return;
        }
    }

    bit_set wanted(1);
    wanted.set(0, has_value);
    node* value = has_value ? results.front().values[0] : nullptr;
    join(results, wanted, {&value, 1}, false);
    if (has_value)
        define(value);
}

} // namespace jvmkit::jit
