#include <jit/tiering.hpp>
#include <jvmkit/model/class_home.hpp>
#include <jvmkit/runtime/member_tables.hpp>

#include <algorithm>
#include <limits>

namespace jvmkit::jit {
namespace {

constexpr std::int32_t refill = 1000;
constexpr std::uint32_t traps_before_replacement = 8;
constexpr std::uint32_t traps_while_waiting = 64;
constexpr std::uint32_t heat_before_loop_code = 3;
constexpr std::uint32_t max_doublings = 7;
/// A method that needs this many compilations has too many paths to be compiled one by one.
constexpr std::uint32_t max_pruned_compilations = 6;

std::uint32_t patience(std::uint32_t at_first, const method_history& history) {
    return at_first << std::min(std::max(history.compilations, 1U) - 1, max_doublings);
}

/// After a redefinition, the declared method shares a version's code, and replaced code has no callers.
void for_each_method_running(const register_code& code, auto visit) {
    method& owner = *code.owner;
    if (owner.code == &code)
        visit(owner);
    if (!owner.holder->is_version)
        return;
    if (method& declared = *declared_method(declared_class(*owner.holder), owner); declared.code == &code)
        visit(declared);
}

} // namespace

method_history& tiering::history_of(register_code& code) {
    if (method_history::of(code) == nullptr) {
        histories_.emplace_back().source = &code;
        code.compiler_data.store(&histories_.back(), std::memory_order_release);
    }
    return *method_history::of(code);
}

void tiering::request_entry(register_code& code, method_history& history) {
    if (history.uncompilable || std::exchange(history.entry_requested, true))
        return;
    queue_.push_back({&code, std::nullopt});
    requested_.notify_one();
}

void tiering::method_is_hot(register_code& code) {
    const std::lock_guard lock(mutex_);
    method_history& history = history_of(code);
    code.fuel = history.uncompilable ? std::numeric_limits<std::int32_t>::max() : refill;
    ++history.heat;
    if (history.entry_code == nullptr)
        request_entry(code, history);
}

// A loop gets code of its own only if the method's is not enough: when one call of it goes on and on.
const void* tiering::loop_is_hot(register_code& code, std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    method_history& history = history_of(code);
    code.fuel = history.uncompilable ? std::numeric_limits<std::int32_t>::max() : refill;
    const auto ready = std::ranges::find(history.loop_code, index, &compiled_method::loop_entry);
    if (ready != history.loop_code.end())
        return (*ready)->begin;

    ++history.heat;
    if (history.entry_code == nullptr || history.entry_code->traps != 0) {
        request_entry(code, history);
    } else if (history.heat >= patience(heat_before_loop_code, history) && !history.uncompilable &&
               !std::exchange(history.loop_requested, true)) {
        queue_.push_back({&code, index});
        requested_.notify_one();
    }
    return nullptr;
}

void tiering::code_trapped(compiled_method& trapped, std::optional<safepoint_reader::position> failed) {
    const std::lock_guard lock(mutex_);
    if (failed) {
        auto& failures = history_of(*failed->code).failures;
        const method_history::failure* known = failures;
        while (known != nullptr && known->index != failed->index)
            known = known->next;
        if (known == nullptr) {
            class_home& home = *failed->code->owner->holder->home;
            const std::lock_guard arena_lock(home.mutex);
            failures = home.metadata.make<method_history::failure>(method_history::failure{failed->index, failures});
        }
    }
    if (trapped.retired)
        return;

    method_history& history = history_of(*trapped.source);
    if (trapped.loop_entry) {
        // The interpreter would enter it again, each time deeper in the native stack.
        retire(trapped, history);
    } else if (++trapped.traps >= patience(traps_before_replacement, history)) {
        history.heat += history.entry_requested ? 1 : 0;
        request_entry(*trapped.source, history);
        // If the replacement is late, interpreting is quicker; and recursion through traps is hard on the native stack.
        if (trapped.traps >= patience(traps_before_replacement, history) + traps_while_waiting)
            retire(trapped, history);
    }
}

void tiering::wait_until_compiled(register_code& code) {
    std::unique_lock lock(mutex_);
    done_.wait(lock, [&] { return closed_ || !history_of(code).entry_requested; });
}

bool tiering::wait_for_request() {
    std::unique_lock lock(mutex_);
    requested_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    return !closed_;
}

std::optional<request> tiering::take_request() {
    const std::lock_guard lock(mutex_);
    if (queue_.empty())
        return std::nullopt;
    const auto hottest = std::ranges::max_element(
        queue_, {}, [](const request& waiting) { return method_history::of(*waiting.code)->heat; });
    request next = *hottest;
    queue_.erase(hottest);
    next.prune_branches = history_of(*next.code).compilations < max_pruned_compilations;
    return next;
}

void tiering::finished(const request& done, compiled_method* code, std::uint32_t node_count) {
    const std::lock_guard lock(mutex_);
    method_history& history = history_of(*done.code);
    (done.loop_entry ? history.loop_requested : history.entry_requested) = false;
    done_.notify_all();
    if (code == nullptr)
        return;

    ++history.compilations;
    history.heat = 0;
    if (done.loop_entry)
        return history.loop_code.push_back(code);
    if (history.entry_code != nullptr)
        history.entry_code->retired = true;
    history.entry_code = code;
    history.node_count = node_count;
    for_each_method_running(*done.code, [&](method& target) {
        target.entry.store(code->begin, std::memory_order_release);
        target.compiled.store(true, std::memory_order_release);
    });
}

void tiering::gave_up(const request& done) {
    {
        const std::lock_guard lock(mutex_);
        history_of(*done.code).uncompilable = true;
    }
    finished(done, nullptr, 0);
}

void tiering::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    requested_.notify_all();
    done_.notify_all();
}

void tiering::withdraw(compiled_method& code) {
    const std::lock_guard lock(mutex_);
    retire(code, history_of(*code.source));
}

bool tiering::is_retired(const compiled_method& code) {
    const std::lock_guard lock(mutex_);
    return code.retired;
}

void tiering::forget_unloading_methods() {
    const std::lock_guard lock(mutex_);
    std::erase_if(queue_, [](const request& waiting) { return is_unloading(*waiting.code->owner->holder); });
    histories_.remove_if([](const method_history& history) { return is_unloading(*history.source->owner->holder); });
}

void tiering::retire(compiled_method& code, method_history& history) {
    code.retired = true;
    std::erase(history.loop_code, &code);
    if (history.entry_code != &code)
        return;
    history.entry_code = nullptr;
    for_each_method_running(*code.source, [&](method& target) {
        target.compiled = false;
        target.entry = adapter_;
    });
}

} // namespace jvmkit::jit
