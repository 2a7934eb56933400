#pragma once

#include <jvmkit/model/options.hpp>
#include <jvmkit/support/result.hpp>
#include <openjdk/machine.hpp>

#include <deque>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace jvmkit::openjdk {

/// `-ea:name` or `-da:name`.
struct assertion_rule {
    std::string name; ///< In binary form; empty for the unnamed package.
    bool is_package = false;
    bool enabled = false;
};

struct assertion_options {
    bool in_user_classes = false;
    bool in_system_classes = false;
    std::vector<assertion_rule> rules; ///< A later one overrides an earlier one.

    /// A rule for the class itself wins, then one for the innermost package around it.
    bool enabled_in(std::string_view binary_name, bool is_system_class) const;
};

/// What the first failed allocation leads to.
struct out_of_memory_actions {
    std::vector<std::string> commands; ///< For the shell, with `%p` for the process id.
    bool crash = false;
    bool exit = false;
};

/// What java's options ask for.
struct launch_options {
    using pair = std::pair<std::string, std::string>;

    vm_options vm;
    std::string java_home;
    std::vector<pair> properties;     ///< A later one overrides an earlier one.
    std::vector<pair> module_patches; ///< A module, and its paths.
    std::string appended_boot_path;
    std::vector<std::string> java_agents; ///< Each a JAR, and perhaps `=` and its options.
    std::vector<std::string> arguments;   ///< As `RuntimeMXBean.getInputArguments` reports them.
    assertion_options assertions;
    int processor_count = 0;            ///< Zero for as many as the process may use.
    std::size_t max_trace_depth = 1024; ///< Zero for no limit.
    out_of_memory_actions on_out_of_memory;
    bool serve_management = false; ///< Start the JDK's JMX server.
    bool record_traces = true;
    bool explain_null_pointers = true;
    bool obey_container = true;
    bool check_jni = false;
    bool explicit_gc = true;
    bool handle_signals = true; ///< Not with `-Xrs`.

    /// The text that `vm` points to. It stays in place when the options move.
    std::deque<std::string> texts;
};

/// Parses the VM's options, in order. `machine` gives the default heap size. A failure has java's words.
result<launch_options> parse_options(std::span<const std::string> options, memory_sizes machine,
                                     bool ignore_unrecognized = false);

/// Splits the value of a variable such as `JAVA_TOOL_OPTIONS` at white space outside quotes.
result<std::vector<std::string>> split_options(std::string_view text, std::string_view variable);

} // namespace jvmkit::openjdk
