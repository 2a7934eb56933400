#pragma once

#include <openjdk/known.hpp>

// The parts of `java.lang.Thread` that more than one file uses.

namespace jvmkit::openjdk {

inline const known_class thread_class{"java/lang/Thread"};
inline const known_field<reference> thread_name{"java/lang/Thread", "name"};
inline const known_field<bool> thread_is_daemon{"java/lang/Thread", "daemon"};

} // namespace jvmkit::openjdk
