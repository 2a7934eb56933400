#pragma once

#include <string_view>

namespace jvmkit::openjdk {

/// Whether a `-XX:` option is one that tunes HotSpot, and so is accepted without effect. A switch has `+` or `-`.
bool is_tuning_flag(std::string_view name, bool is_switch);

} // namespace jvmkit::openjdk
