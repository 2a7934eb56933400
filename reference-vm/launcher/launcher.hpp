#pragma once

#include <span>
#include <string_view>

namespace jvmkit::launcher {

/// A VM that a launcher offers.
struct bundled_vm {
    std::string_view name;    ///< As given to `--vm`.
    std::string_view library; ///< Its libjvm.so, relative to the parent of the launcher's folder.
};

/// Replaces the process with `java` running on one of `vms`, by default the first. Returns an exit status only if the
/// arguments ask for something else, or on failure.
int run(std::span<const bundled_vm> vms, int argc, char** argv);

} // namespace jvmkit::launcher
