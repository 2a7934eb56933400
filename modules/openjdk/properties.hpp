#pragma once

#include <openjdk/launch_options.hpp>

#include <string>
#include <vector>

namespace jvmkit::openjdk {

/// The system properties that the VM supplies, as names and values in turn. A later one overrides an earlier one.
std::vector<std::string> system_properties(const launch_options& options);

} // namespace jvmkit::openjdk
