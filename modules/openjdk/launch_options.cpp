#include <jvmkit/model/value.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/tuning_flags.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <optional>
#include <ranges>

namespace jvmkit::openjdk {
namespace {

constexpr std::size_t kilobyte = 1024, megabyte = kilobyte * kilobyte, gigabyte = kilobyte * megabyte;
/// Leaves room below the limit of narrow references for metadata, and for a collector's own spaces.
constexpr std::size_t largest_default_heap = narrow_reach / 4, largest_derived_heap = narrow_reach / 4 * 3;

/// Options that tune HotSpot, or ask for what already holds. A final `*` stands for any ending.
constexpr std::string_view without_effect[] = {
    "-Xshare:auto",    "-Xshare:on",         "-Xshare:off", "-Xmaxf*",  "-Xminf*", "-Xloggc:*",
    "-Xmixed",         "-Xnoclassgc",        "-Xdebug",     "-Xfuture", "-Xdiag",  "-verbose:jni",
    "-verbose:module", "--illegal-access=*", "vfprintf",    "exit",     "abort",
};

/// Options that the library reads as properties. A name that ends in a dot is numbered, as the option may repeat.
constexpr std::pair<std::string_view, std::string_view> module_properties[] = {
    {"--module-path=", "jdk.module.path"},
    {"--upgrade-module-path=", "jdk.module.upgrade.path"},
    {"--limit-modules=", "jdk.module.limitmods"},
    {"--add-modules=", "jdk.module.addmods."},
    {"--add-reads=", "jdk.module.addreads."},
    {"--add-exports=", "jdk.module.addexports."},
    {"--add-opens=", "jdk.module.addopens."},
    {"--patch-module=", "jdk.module.patch."},
    {"--enable-native-access=", "jdk.module.enable.native.access."},
};

bool matches_any(std::span<const std::string_view> patterns, std::string_view text) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) {
        return pattern.ends_with('*') ? text.starts_with(pattern.substr(0, pattern.size() - 1)) : text == pattern;
    });
}

/// Removes `prefix` from `text` if it is there.
bool take(std::string_view& text, std::string_view prefix) {
    const bool present = text.starts_with(prefix);
    text.remove_prefix(present ? prefix.size() : 0);
    return present;
}

/// What is before the first `=`, and what is after it.
std::pair<std::string_view, std::string_view> split_assignment(std::string_view text) {
    const std::size_t equals = text.find('=');
    return {text.substr(0, equals), equals != std::string_view::npos ? text.substr(equals + 1) : ""};
}

/// A number, with or without one of the suffixes k, m, g and t.
std::optional<std::size_t> parse_size(std::string_view text) {
    std::size_t number = 0;
    const int base = take(text, "0x") ? 16 : 10;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    if (error != std::errc{} || text.end() - end > 1)
        return std::nullopt;
    const std::size_t unit = end != text.end() ? std::string_view{"kKmMgGtT"}.find(*end) : 0;
    if (unit == std::string_view::npos)
        return std::nullopt;
    const std::size_t shift = end != text.end() ? (unit / 2 + 1) * 10 : 0;
    return number <= std::numeric_limits<std::size_t>::max() >> shift ? std::optional{number << shift} : std::nullopt;
}

std::size_t share_of(std::size_t memory, double percentage) {
    return static_cast<std::size_t>(static_cast<double>(memory) * percentage / 100);
}

bool parse_percentage(std::string_view text, double& percentage) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), percentage);
    return error == std::errc{} && end == text.end() && percentage >= 0 && percentage <= 100;
}

class option_parser {
public:
    explicit option_parser(bool ignore_unrecognized) : ignore_unrecognized_(ignore_unrecognized) {}

    result<> parse(std::string_view option) {
        std::string_view rest = option;
        if (!option.starts_with("-Djava.class.path=") && !option.starts_with("-Dsun.java."))
            options_.arguments.emplace_back(option);
        if (take(rest, "-D"))
            return set_property(rest);
        if (take(rest, "-XX:"))
            return parse_flag(rest);
        if (take(rest, "-Xmx"))
            return set_size(maximum_heap_, rest, 1, "Invalid maximum heap size", option);
        if (take(rest, "-Xms"))
            return set_size(options_.vm.heap.initial_size, rest, 0, "Invalid initial heap size", option);
        if (take(rest, "-Xmn"))
            return set_size(options_.vm.heap.nursery_size, rest, 1, "Invalid initial young generation size", option);
        if (take(rest, "-Xss"))
            return set_size(stack_size_, rest, 0, "Invalid thread stack size", option);
        if (take(rest, "-Xbootclasspath/a:"))
            return append_to_boot_path(rest);
        if (take(rest, "-javaagent:"))
            return add_java_agent(rest);
        if (option.starts_with("-agent") || option.starts_with("-Xrun"))
            return failure{fmt::format("jvmkit does not support native agents: {}", option)};
        if (parse_switch(option) || parse_assertion(option) || parse_module_option(option) ||
            matches_any(without_effect, option) || parse_logging(option) || ignore_unrecognized_)
            return {};
        return failure{fmt::format("Unrecognized option: {}", option)};
    }

    result<launch_options> finish(memory_sizes machine) {
        constexpr std::size_t smallest_heap = 2 * megabyte, smallest_stack = 144 * kilobyte, largest_stack = gigabyte;
        heap_options& heap = options_.vm.heap;
        const std::size_t memory = memory_ != 0              ? memory_
                                   : options_.obey_container ? machine.permitted
                                                             : machine.physical;
        heap.maximum_size = maximum_heap_ != 0 ? maximum_heap_ : std::max(heap.initial_size, default_heap_size(memory));
        if (heap.initial_size == 0)
            heap.initial_size = std::min(share_of(memory, initial_percentage_), heap.maximum_size);
        if (heap.maximum_size < smallest_heap)
            return failure{"Too small maximum heap"};
        if (heap.initial_size > heap.maximum_size)
            return failure{"Initial heap size set to a larger value than the maximum heap size"};
        if (stack_size_ != 0 && (stack_size_ < smallest_stack || stack_size_ > largest_stack))
            return failure{"The Java thread stack size must be between 144k and 1g"};
        if (stack_size_ != 0)
            options_.vm.stack_size = stack_size_;
        return std::move(options_);
    }

private:
    std::size_t default_heap_size(std::size_t memory) const {
        constexpr std::size_t modest_heap = 126 * megabyte;
        if (const std::size_t small = share_of(memory, small_memory_percentage_); small < modest_heap)
            return small;
        const std::size_t share = share_of(memory, maximum_percentage_.value_or(25));
        return std::clamp(share, modest_heap, maximum_percentage_ ? largest_derived_heap : largest_default_heap);
    }

    result<> set_property(std::string_view assignment) {
        options_.properties.emplace_back(split_assignment(assignment));
        if (assignment.starts_with("com.sun.management") && !std::exchange(options_.serve_management, true))
            parse_module_option("--add-modules=jdk.management.agent");
        return {};
    }

    static result<> set_size(std::size_t& size, std::string_view text, std::size_t least, std::string_view complaint,
                             std::string_view option) {
        const std::optional<std::size_t> parsed = parse_size(text);
        if (!parsed || *parsed < least)
            return failure{fmt::format("{}: {}", complaint, option)};
        size = *parsed;
        return {};
    }

    result<> append_to_boot_path(std::string_view paths) {
        options_.appended_boot_path.append(options_.appended_boot_path.empty() ? "" : ":").append(paths);
        return {};
    }

    result<> add_java_agent(std::string_view agent) {
        if (options_.java_agents.empty())
            parse_module_option("--add-modules=java.instrument");
        options_.java_agents.emplace_back(agent);
        return {};
    }

    bool parse_switch(std::string_view option) {
        if (option == "-Xint")
            options_.vm.compiler.mode = execution_mode::interpreted;
        else if (option == "-Xbatch")
            options_.vm.compiler.blocking = true;
        else if (option == "-Xcomp")
            options_.vm.compiler.mode = execution_mode::compiled;
        else if (option == "-Xverify:none" || option == "-noverify")
            options_.vm.verification = verification_scope::none;
        else if (option == "-Xverify:remote")
            options_.vm.verification = verification_scope::remote;
        else if (option == "-Xverify:all" || option == "-Xverify")
            options_.vm.verification = verification_scope::all;
        else if (option == "-Xcheck:jni")
            options_.check_jni = true;
        else if (option == "-Xrs")
            options_.handle_signals = false;
        else if (option == "--enable-preview")
            options_.vm.enable_preview = true;
        else
            return false;
        return true;
    }

    bool parse_logging(std::string_view option) {
        if (option == "-verbose:gc" || option == "-Xlog:gc" || option == "-Xlog:gc*")
            options_.vm.heap.verbose = true;
        else if (option == "-verbose:class" || option == "-verbose" || option == "-Xlog:class+load")
            options_.vm.verbose_class = true;
        else if (option != "-Xlog" && !option.starts_with("-Xlog:"))
            return false;
        return true;
    }

    bool parse_assertion(std::string_view option) {
        assertion_options& assertions = options_.assertions;
        const bool enabled = option.starts_with("-e");
        if (option == "-esa" || option == "-dsa" || option == "-enablesystemassertions" ||
            option == "-disablesystemassertions") {
            assertions.in_system_classes = enabled;
            return true;
        }
        if (!take(option, "-ea") && !take(option, "-da") && !take(option, "-enableassertions") &&
            !take(option, "-disableassertions"))
            return false;
        if (option.empty() || option == ":") {
            assertions.in_user_classes = enabled;
            return true;
        }
        if (!take(option, ":"))
            return false;
        const bool is_package = option.ends_with("...");
        option.remove_suffix(is_package ? 3 : 0);
        assertions.rules.push_back({std::string{option}, is_package, enabled});
        return true;
    }

    bool parse_module_option(std::string_view option) {
        for (const auto& [prefix, property] : module_properties) {
            if (!take(option, prefix))
                continue;
            const std::string number = property.ends_with('.') ? std::to_string(repetitions_[prefix]++) : "";
            options_.properties.emplace_back(std::string{property} + number, option);
            if (prefix == "--patch-module=")
                options_.module_patches.emplace_back(split_assignment(option));
            return true;
        }
        return false;
    }

    result<> parse_flag(std::string_view flag) {
        const bool is_boolean = flag.starts_with('+') || flag.starts_with('-');
        const auto [name, value] = split_assignment(flag.substr(is_boolean ? 1 : 0));
        if (is_boolean ? set_boolean_flag(name, flag.front() == '+') : set_text_flag(name, value))
            return {};
        if (const std::optional<bool> valid = is_boolean ? std::nullopt : set_numeric_flag(name, value))
            return *valid ? result<>{} : failure{fmt::format("Improperly specified VM option '{}'", flag)};
        if (is_tuning_flag(name, is_boolean) || ignore_unrecognized_)
            return {};
        if (is_tuning_flag(name, !is_boolean))
            return failure{
                fmt::format("{} +/- setting for VM option '{}'", is_boolean ? "Unexpected" : "Missing", name)};
        return failure{fmt::format("Unrecognized VM option '{}'", flag.substr(is_boolean ? 1 : 0))};
    }

    bool set_boolean_flag(std::string_view name, bool value) {
        if (name == "VerifyHeap")
            options_.vm.heap.verify = value;
        else if (name == "PrintGC")
            options_.vm.heap.verbose = value;
        else if (name == "PrintCompilation")
            options_.vm.compiler.print_compilation = value;
        else if (name == "BytecodeVerificationRemote")
            options_.vm.verification =
                value ? std::max(options_.vm.verification, verification_scope::remote) : verification_scope::none;
        else if (name == "BytecodeVerificationLocal")
            options_.vm.verification =
                value ? verification_scope::all : std::min(options_.vm.verification, verification_scope::remote);
        else if (name == "VerifyIR")
            options_.vm.compiler.verify_ir = value;
        else if (name == "PerfMap")
            options_.vm.compiler.perf_map = value;
        else if (name == "DisableExplicitGC")
            options_.explicit_gc = !value;
        else if (name == "CheckJNICalls")
            options_.check_jni = value;
        else if (name == "ReduceSignalUsage")
            options_.handle_signals = !value;
        else if (name == "UseContainerSupport")
            options_.obey_container = value;
        else if (name == "StackTraceInThrowable")
            options_.record_traces = value;
        else if (name == "ShowCodeDetailsInExceptionMessages")
            options_.explain_null_pointers = value;
        else if (name == "ExitOnOutOfMemoryError")
            options_.on_out_of_memory.exit = value;
        else if (name == "CrashOnOutOfMemoryError")
            options_.on_out_of_memory.crash = value;
        else
            return false;
        return true;
    }

    bool set_text_flag(std::string_view name, std::string_view value) {
        if (name == "PrintIR")
            options_.vm.compiler.print_ir = options_.texts.emplace_back(value).c_str();
        else if (name == "CompileOnly")
            options_.vm.compiler.only = options_.texts.emplace_back(value).c_str();
        else if (name == "OnOutOfMemoryError")
            options_.on_out_of_memory.commands.emplace_back(value);
        else
            return false;
        return true;
    }

    /// Whether the value is valid; nothing if there is no such flag.
    std::optional<bool> set_numeric_flag(std::string_view name, std::string_view value) {
        if (name == "MaxRAMPercentage")
            return parse_percentage(value, maximum_percentage_.emplace());
        if (name == "MinRAMPercentage")
            return parse_percentage(value, small_memory_percentage_);
        if (name == "InitialRAMPercentage")
            return parse_percentage(value, initial_percentage_);
        if (name == "ActiveProcessorCount" && value == "-1")
            value = "0";
        const std::optional<std::size_t> parsed = parse_size(value);
        const std::size_t number = parsed.value_or(0);
        if (name == "GCStress")
            options_.vm.heap.stress_interval = number;
        else if (name == "MaxHeapSize")
            maximum_heap_ = number;
        else if (name == "MaxRAM")
            memory_ = number;
        else if (name == "MaxRAMFraction")
            maximum_percentage_ = 100.0 / static_cast<double>(std::max<std::size_t>(number, 1));
        else if (name == "InitialHeapSize")
            options_.vm.heap.initial_size = number;
        else if (name == "NewSize")
            options_.vm.heap.nursery_size = number;
        else if (name == "ThreadStackSize")
            stack_size_ = std::min(number, gigabyte) * kilobyte;
        else if (name == "MaxJavaStackTraceDepth")
            options_.max_trace_depth = number;
        else if (name == "ActiveProcessorCount")
            options_.processor_count = static_cast<int>(std::min<std::size_t>(number, std::numeric_limits<int>::max()));
        else if (name == "MaxDirectMemorySize")
            options_.properties.emplace_back("sun.nio.MaxDirectMemorySize", std::to_string(number));
        else
            return std::nullopt;
        return parsed.has_value();
    }

    const bool ignore_unrecognized_;
    launch_options options_;
    std::size_t maximum_heap_ = 0;
    std::size_t stack_size_ = 0;
    std::size_t memory_ = 0;
    std::optional<double> maximum_percentage_;
    double small_memory_percentage_ = 50;
    double initial_percentage_ = 0;
    std::map<std::string_view, unsigned> repetitions_;
};

} // namespace

result<launch_options> parse_options(std::span<const std::string> options, memory_sizes machine,
                                     bool ignore_unrecognized) {
    option_parser parser{ignore_unrecognized || std::ranges::count(options, "-XX:+IgnoreUnrecognizedVMOptions") != 0};
    for (const std::string& option : options) {
        if (const result<> parsed = parser.parse(option); !parsed)
            return parsed.error();
    }
    return parser.finish(machine);
}

result<std::vector<std::string>> split_options(std::string_view text, std::string_view variable) {
    constexpr std::string_view spaces = " \t\n\v\f\r";
    std::vector<std::string> options;
    bool in_option = false;
    char quote = 0;
    for (const char each : text) {
        if (quote == 0 && spaces.find(each) != std::string_view::npos) {
            in_option = false;
            continue;
        }
        if (!std::exchange(in_option, true))
            options.emplace_back();
        if (each == quote || (quote == 0 && (each == '"' || each == '\'')))
            quote = quote == 0 ? each : '\0';
        else
            options.back() += each;
    }
    if (quote != 0)
        return failure{fmt::format("Unmatched quote in {}", variable)};
    return options;
}

bool assertion_options::enabled_in(std::string_view binary_name, bool is_system_class) const {
    const auto last_rule = [&](std::string_view name, bool is_package) -> const assertion_rule* {
        const auto found = std::find_if(rules.rbegin(), rules.rend(), [&](const assertion_rule& rule) {
            return rule.is_package == is_package && rule.name == name;
        });
        return found != rules.rend() ? &*found : nullptr;
    };
    const assertion_rule* rule = last_rule(binary_name, false);
    if (rule == nullptr && binary_name.find('.') == std::string_view::npos)
        rule = last_rule("", true);
    for (std::string_view name = binary_name; rule == nullptr && name.find('.') != std::string_view::npos;) {
        name = name.substr(0, name.rfind('.'));
        rule = last_rule(name, true);
    }
    return rule != nullptr ? rule->enabled : is_system_class ? in_system_classes : in_user_classes;
}

} // namespace jvmkit::openjdk
