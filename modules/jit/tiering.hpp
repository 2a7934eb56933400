#pragma once

#include <jit/method_history.hpp>
#include <jit/runtime/compiled_method.hpp>

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>

namespace jvmkit::jit {

struct request {
    register_code* code;
    std::optional<std::uint32_t> loop_entry;
    bool prune_branches = true;
};

/// Decides what to compile and when, and which code each method runs. Thread-safe; only the waits reach a safepoint.
///
/// Code that deoptimizes stays in use while the interpreter profiles the paths that it lacks, and is replaced once that
/// has happened often enough. Each replacement doubles the number, so that a method settles.
class tiering {
public:
    static constexpr std::int32_t initial_fuel = 3000;

    explicit tiering(const void* adapter) : adapter_(adapter) {}

    // What running code reports.
    void method_is_hot(register_code& code);
    /// Gives code that can take over at this instruction, if there is any.
    const void* loop_is_hot(register_code& code, std::uint32_t index);
    /// `failed` is where a speculation failed, if one did.
    void code_trapped(compiled_method& trapped, std::optional<safepoint_reader::position> failed);
    /// Needs the safe state.
    void wait_until_compiled(register_code& code);

    // The compiler thread's side.
    /// Needs the safe state. False once closed.
    bool wait_for_request();
    /// The hottest one. Needs the managed state, so that its class stays.
    std::optional<request> take_request();
    void finished(const request& done, compiled_method* code, std::uint32_t node_count);
    void gave_up(const request& done);
    void close();

    /// Stops code from being entered.
    void withdraw(compiled_method& code);
    bool is_retired(const compiled_method& code);
    void forget_unloading_methods();

private:
    method_history& history_of(register_code& code);
    void request_entry(register_code& code, method_history& history);
    void retire(compiled_method& code, method_history& history);

    const void* adapter_;
    std::mutex mutex_;
    std::condition_variable requested_;
    std::condition_variable done_;
    std::vector<request> queue_;
    std::list<method_history> histories_;
    bool closed_ = false;
};

} // namespace jvmkit::jit
