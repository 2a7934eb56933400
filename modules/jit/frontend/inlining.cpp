#include <jit/frontend/inlining.hpp>
#include <jit/method_history.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

// Sizes are in instructions of register code, and budgets in nodes.
constexpr std::size_t trivial_size = 8; ///< No larger than the call that it replaces.
constexpr std::size_t small_size = 32;
constexpr std::size_t hot_size = 120;
constexpr std::size_t forced_size = 600;
constexpr std::size_t small_callee_nodes = 120;
constexpr std::size_t hot_callee_nodes = 400;
constexpr std::size_t node_budget = 1500;
constexpr std::size_t node_limit = 8000;
constexpr unsigned max_depth = 9;
constexpr unsigned max_nesting = 48;
constexpr float rare_frequency = 0.05F;
constexpr float hot_frequency = 2;

/// Whether the callee would learn something that it cannot know by itself, such as which lambda it calls.
bool carries_behaviour(const node* argument) {
    return argument->known.exact && argument->known.type->hidden;
}

} // namespace

bool should_inline(const graph& ir, const scope& caller, const block& site, const method& target,
                   std::span<node* const> arguments) {
    const register_code* code = target.code.load(std::memory_order_acquire);
    if (code == nullptr || target.dont_inline || target.native.load(std::memory_order_relaxed) != nullptr ||
        ir.nodes.size() > node_limit)
        return false;

    unsigned nesting = 0;
    unsigned recursion = 0;
    for (const scope* outer = &caller; outer != nullptr; outer = outer->caller) {
        ++nesting;
        recursion += &outer->code == code ? 1 : 0;
    }
    const std::size_t size = code->instructions.size();
    if (nesting >= max_nesting)
        return false;
    if (target.force_inline || target.intrinsic_id != intrinsic::none)
        if (size <= trivial_size || (size <= forced_size && !site.cold && target.force_inline))
            return true;
    if (recursion > 1 || caller.depth >= max_depth)
        return false;
    if (size <= trivial_size && recursion == 0)
        return true;
    if (site.cold || site.frequency < rare_frequency || ir.nodes.size() > node_budget)
        return false;

    const bool is_hot = site.frequency >= hot_frequency || std::ranges::any_of(arguments, carries_behaviour);
    const method_history* history = method_history::of(*code);
    const std::size_t nodes = history != nullptr ? history->node_count.load(std::memory_order_relaxed) : 0;
    return size <= (is_hot ? hot_size : small_size) && nodes <= (is_hot ? hot_callee_nodes : small_callee_nodes);
}

} // namespace jvmkit::jit
