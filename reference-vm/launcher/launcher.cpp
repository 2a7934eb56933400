#include <launcher/launcher.hpp>

#include <archive/jdk.hpp>
#include <launcher/overlay.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

namespace jvmkit::launcher {
namespace {

namespace fs = std::filesystem;

enum class action { run_java, print_home, list_vms };

struct options {
    action wanted = action::run_java;
    std::optional<std::string_view> vm;
    std::optional<std::string_view> jdk;
    std::span<char*> java_arguments;
};

std::optional<std::string_view> value_of(std::string_view argument, std::string_view prefix) {
    if (!argument.starts_with(prefix))
        return std::nullopt;
    return argument.substr(prefix.size());
}

/// The launcher's own options end at the first argument that is not one of them.
result<options> parse(std::span<char*> arguments) {
    options parsed;
    for (; !arguments.empty(); arguments = arguments.subspan(1)) {
        const std::string_view argument = arguments.front();
        if (argument == "--print-home") {
            parsed.wanted = action::print_home;
        } else if (argument == "--list-vms") {
            parsed.wanted = action::list_vms;
        } else if (const auto vm = value_of(argument, "--vm=")) {
            parsed.vm = vm;
        } else if (const auto folder = value_of(argument, "--jdk=")) {
            parsed.jdk = folder;
        } else if (const auto cache = value_of(argument, "--cache=")) {
            if (cache != "on" && cache != "jdk" && cache != "off")
                return failure{fmt::format("{} is not valid: choose on, jdk or off", argument)};
        } else {
            break;
        }
    }
    parsed.java_arguments = arguments;
    return parsed;
}

result<fs::path> find_libjvm(std::span<const bundled_vm> vms, std::string_view name) {
    const auto vm = std::ranges::find(vms, name, &bundled_vm::name);
    if (vm == vms.end()) {
        std::string message = fmt::format("--vm={} is not a bundled configuration; choose one of:", name);
        for (const bundled_vm& offered : vms)
            message += fmt::format("\n  {}", offered.name);
        return failure{message};
    }
    std::error_code error;
    const fs::path launcher = fs::read_symlink("/proc/self/exe", error);
    if (error)
        return failure{fmt::format("cannot read /proc/self/exe: {}", error.message())};
    return launcher.parent_path().parent_path() / vm->library;
}

result<fs::path> find_home(std::span<const bundled_vm> vms, const options& given) {
    const auto libjvm = find_libjvm(vms, given.vm.value_or(vms.front().name));
    if (!libjvm)
        return libjvm.error();
    const auto original = archive::find_jdk("--jdk", given.jdk);
    if (!original)
        return original.error();
    return provide_overlay(*original, *libjvm);
}

failure execute_java(const fs::path& home, std::span<char*> java_arguments) {
    std::string java = home / "bin/java";
    std::vector<char*> arguments{java.data()};
    arguments.insert(arguments.end(), java_arguments.begin(), java_arguments.end());
    arguments.push_back(nullptr);
    unsetenv("JDK_ALTERNATE_VM"); // It would make java load another VM.
    execv(java.c_str(), arguments.data());
    return {fmt::format("cannot run {}: {}", java, std::generic_category().message(errno))};
}

result<> launch(std::span<const bundled_vm> vms, std::span<char*> arguments) {
    const auto given = parse(arguments);
    if (!given)
        return given.error();
    if (given->wanted == action::list_vms) {
        for (const bundled_vm& vm : vms)
            fmt::print("{}\n", vm.name);
        return {};
    }
    const auto home = find_home(vms, *given);
    if (!home)
        return home.error();
    if (given->wanted == action::run_java)
        return execute_java(*home, given->java_arguments);
    fmt::print("{}\n", home->native());
    return {};
}

} // namespace

int run(std::span<const bundled_vm> vms, int argc, char** argv) {
    const auto outcome = launch(vms, {argv + 1, argv + argc});
    if (outcome)
        return EXIT_SUCCESS;
    fmt::print(stderr, "jvmkit: {}\n", outcome.error().message);
    return EXIT_FAILURE;
}

} // namespace jvmkit::launcher
