// -XX:OnOutOfMemoryError, -XX:+CrashOnOutOfMemoryError and -XX:+ExitOnOutOfMemoryError.

#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>

#include <boost/algorithm/string/replace.hpp>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace jvmkit::openjdk {
namespace {

void announce(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

void run_command(std::string command) {
    boost::replace_all(command, "%p", std::to_string(getpid()));
    announce("#   Executing /bin/sh -c \"" + command + "\"...");
    if (std::system(command.c_str()) == -1) // NOLINT(cert-env33-c): the option is a command line.
        std::perror("OnOutOfMemoryError");
}

} // namespace

void library::allocation_failed(java_thread&, std::string_view message) {
    constexpr int exit_status = 3;
    static std::atomic_flag has_happened;
    if (has_happened.test_and_set())
        return;

    const out_of_memory_actions& actions = options.on_out_of_memory;
    const std::string error = std::string{"java.lang.OutOfMemoryError: "}.append(message);
    if (!actions.commands.empty())
        announce("#\n# " + error);
    for (const std::string& command : actions.commands)
        run_command(command);
    if (actions.crash) {
        announce("Aborting due to " + error);
        std::abort();
    }
    if (actions.exit) {
        announce("Terminating due to " + error);
        _exit(exit_status);
    }
}

} // namespace jvmkit::openjdk
