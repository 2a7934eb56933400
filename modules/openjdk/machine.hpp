#pragma once

#include <cstddef>

// What the process may use: the machine, or less in a container with a control group of version 2.

namespace jvmkit::openjdk {

std::size_t available_memory();
int available_processors();

} // namespace jvmkit::openjdk
