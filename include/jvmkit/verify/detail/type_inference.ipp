// Data flow to a fixed point, with a frame kept wherever paths can meet.
//
// A subroutine is analysed once, for all its callers. A state lists the subroutines that are active on every path to
// it, each with the variables touched since it was called. After `ret` those have their types from the subroutine, and
// the others from each `jsr`.

#include <jvmkit/verify/detail/type_inference.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace jvmkit::verification {
namespace {

using classfile::instruction;

/// States cost blocks times variables, so a small file could otherwise ask for gigabytes.
constexpr std::size_t max_kept_bytes = std::size_t{128} << 20;

struct activation {
    std::uint32_t entry;
    std::vector<bool> touched; ///< By variable.
};
using activations = std::vector<activation>; ///< The outermost first.

struct state {
    type_frame frame;
    activations active;
};

struct subroutine {
    std::set<std::uint32_t> callers;   ///< The offsets of those that have been reached.
    std::optional<std::uint32_t> exit; ///< The offset of its `ret`.
};

bool include(std::vector<bool>& into, const std::vector<bool>& more) {
    bool grew = false;
    for (std::size_t i = 0; i < into.size(); ++i)
        if (more[i] && !into[i])
            into[i] = grew = true;
    return grew;
}

/// Keeps the subroutines that are active in both. True if that changes anything.
bool merge_activations(activations& into, const activations& from) {
    bool changed = false;
    auto rest = from.begin();
    for (auto kept = into.begin(); kept != into.end();) {
        const auto same = std::ranges::find(rest, from.end(), kept->entry, &activation::entry);
        if (same == from.end()) {
            kept = into.erase(kept);
            changed = true;
        } else {
            changed |= include((kept++)->touched, same->touched);
            rest = same + 1;
        }
    }
    return changed;
}

class inference {
public:
    explicit inference(transfer& rules)
        : rules_(rules), code_(rules.code), types_(code_.types), starts_block_(code_.body.bytecode().size()) {}

    bool run() {
        find_blocks();
        rules_.enter();
        frame_.locals.resize(std::max<std::size_t>(frame_.locals.size(), code_.used_locals));
        bool sound = flow_to(0);
        while (sound && !pending_.empty())
            sound = run_block(pending_.extract(pending_.begin()).value());
        return sound;
    }

private:
    void find_blocks() {
        const auto mark = [&](std::uint32_t bci) -> bool { return starts_block_[bci] = true; };
        for (const auto& [range, caught] : code_.handlers)
            mark(range.handler_pc);
        for (const instruction& source : code_.instructions) {
            all_targets(source, mark);
            if (is_jsr(source.op) || source.op == bytecode::ret)
                mark(source.bci);
            if (is_jsr(source.op))
                subroutines_.try_emplace(source.target());
        }
    }

    bool run_block(std::uint32_t start) {
        const state& known = states_.at(start);
        frame_ = known.frame;
        active_ = known.active;
        for (const instruction* at = &code_.at(start);; ++at) {
            code_.position = at->bci;
            if (!flow_to_handlers(*at) || !rules_.apply(*at))
                return false;
            note_touched(*at);
            if (is_jsr(at->op))
                return call_subroutine(*at);
            if (at->op == bytecode::ret)
                return leave_subroutine(*at);
            // A constructor that throws leaves its object half made, and so of no use to a handler.
            if (at->op == bytecode::invokespecial && !flow_to_handlers(*at))
                return false;
            if (!all_targets(*at, [&](std::uint32_t target) { return flow_to(target); }))
                return false;
            if (!falls_through(at->op))
                return true;
            if (at->next_bci() == starts_block_.size() || starts_block_[at->next_bci()])
                return flow_to(at->next_bci());
        }
    }

    bool flow_to_handlers(const instruction& source) {
        return std::ranges::all_of(code_.handlers, [&](const method_code::handler& each) {
            return !each.range.covers(source.bci) || flow_to(each.range.handler_pc, {&each.caught, 1});
        });
    }

    bool flow_to(std::uint32_t target) { return flow_to(target, frame_.stack); }

    bool flow_to(std::uint32_t target, std::span<const type> stack) {
        if (target == starts_block_.size())
            return types_.fail("Control flow falls off the end of the code");
        const auto [entry, is_new] = states_.try_emplace(target);
        if (!is_new)
            return merge_into(entry->second, target, stack);
        entry->second = {{frame_.locals, {stack.begin(), stack.end()}, frame_.before_super}, active_};
        pending_.insert(target);
        kept_bytes_ += (frame_.locals.size() + stack.size()) * sizeof(type) +
                       active_.size() * (sizeof(activation) + frame_.locals.size() / 8);
        return kept_bytes_ <= max_kept_bytes || types_.fail("Method too complex to verify");
    }

    bool merge_into(state& known, std::uint32_t target, std::span<const type> stack) {
        if (known.frame.stack.size() != stack.size())
            return types_.fail("Stacks of {} and {} meet at offset {}", known.frame.stack.size(), stack.size(), target);
        bool changed = merge_activations(known.active, active_) || (frame_.before_super && !known.frame.before_super);
        known.frame.before_super |= frame_.before_super;
        const auto widen = [&](type& kept, type merged) {
            changed |= merged != kept;
            kept = merged;
        };
        for (std::size_t i = 0; i < stack.size(); ++i) {
            type& kept = known.frame.stack[i];
            const type merged = types_.merge(kept, stack[i]);
            if (merged == type::top)
                return types_.fail("{} and {} meet on the stack at offset {}", types_.describe(kept),
                                   types_.describe(stack[i]), target);
            widen(kept, merged);
        }
        for (std::size_t i = 0; i < frame_.locals.size(); ++i)
            if (type& kept = known.frame.locals[i]; kept != frame_.locals[i])
                widen(kept, types_.merge(kept, frame_.locals[i]));
        if (changed)
            pending_.insert(target);
        return !types_.failed();
    }

    void note_touched(const instruction& source) {
        if (active_.empty() || !has_local_operand(source.op))
            return;
        for (activation& each : active_)
            std::fill_n(each.touched.begin() + source.local(), moved_type(source.op).is_wide() ? 2 : 1, true);
    }

    bool call_subroutine(const instruction& jsr) {
        if (std::ranges::find(active_, jsr.target(), &activation::entry) != active_.end())
            return types_.fail("Recursive call to a subroutine");
        subroutine& called = subroutines_.at(jsr.target());
        called.callers.insert(jsr.bci);
        if (called.exit)
            pending_.insert(*called.exit);
        active_.push_back({jsr.target(), std::vector<bool>(frame_.locals.size())});
        return flow_to(jsr.target());
    }

    /// The translator tells which subroutine a `ret` leaves by the `astore` that starts it, as every compiler writes.
    bool is_plain_exit(std::uint32_t entry, const instruction& ret) const {
        const instruction& first = code_.at(entry);
        return subroutines_.size() == 1 || (first.op == bytecode::astore && first.local() == ret.local());
    }

    bool leave_subroutine(const instruction& ret) {
        const type address = frame_.locals[ret.local()];
        if (address.kind != type::return_address)
            return types_.fail("Bad type in local variable {}: expected a return address, found {}", ret.local(),
                               types_.describe(address));
        const auto left = std::ranges::find(active_, address.detail, &activation::entry);
        if (left == active_.end() || !is_plain_exit(address.detail, ret))
            return types_.fail("Illegal return from a subroutine");
        subroutine& called = subroutines_.at(address.detail);
        if (called.exit.value_or(ret.bci) != ret.bci)
            return types_.fail("Multiple returns from one subroutine");
        called.exit = ret.bci;

        const std::vector<bool> touched = left->touched;
        active_.erase(left, active_.end());
        const std::vector<type> at_exit = frame_.locals;
        return std::ranges::all_of(called.callers,
                                   [&](std::uint32_t caller) { return resume(caller, at_exit, touched); });
    }

    bool resume(std::uint32_t caller, std::span<const type> at_exit, const std::vector<bool>& touched) {
        const state& at_call = states_.at(caller);
        // The subroutine may have initialized an object through another copy of it.
        for (std::size_t i = 0; i < at_exit.size(); ++i)
            frame_.locals[i] =
                touched[i] || at_call.frame.locals[i].is_uninitialized() ? at_exit[i] : at_call.frame.locals[i];
        return flow_to(code_.at(caller).next_bci());
    }

    transfer& rules_;
    method_code& code_;
    type_system& types_;
    type_frame& frame_ = rules_.frame;
    activations active_;
    std::vector<bool> starts_block_; ///< By offset.
    boost::unordered_flat_map<std::uint32_t, state> states_;
    std::map<std::uint32_t, subroutine> subroutines_;
    std::set<std::uint32_t> pending_; ///< Taken in the order of the code, which compilers write to flow forward.
    std::size_t kept_bytes_ = 0;
};

} // namespace

bool infer_types(transfer& rules) {
    return inference(rules).run();
}

} // namespace jvmkit::verification
