#pragma once

#include <jvmkit/model/java_class.hpp>

// Building what subtype checks read.

namespace jvmkit {

/// Appends a class to the `display` that it has inherited, if there is room.
void join_display(java_class& type);

/// Builds `all_interfaces`, its filter and its table, from `super`, `interfaces` and `interface_number`.
void gather_interfaces(arena& memory, java_class& type);

} // namespace jvmkit
