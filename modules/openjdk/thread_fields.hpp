#pragma once

#include <openjdk/known.hpp>

// The parts of `java.lang.Thread` that more than one file uses.

namespace jvmkit::openjdk {

inline const known_class thread_class{"java/lang/Thread"};
inline const known_field<reference> thread_name{"java/lang/Thread", "name"};
inline const known_field<bool> thread_is_daemon{"java/lang/Thread", "daemon"};
inline const known_field<std::int32_t> thread_priority{"java/lang/Thread", "priority"};
inline const known_field<std::int32_t> thread_status{"java/lang/Thread", "threadStatus"};
inline const known_field<std::int64_t> thread_id{"java/lang/Thread", "tid"};

/// The bits of `threadStatus`, which are JVMTI's.
namespace status_bit {
enum : std::int32_t {
    alive = 0x1,
    terminated = 0x2,
    runnable = 0x4,
    indefinitely = 0x10,
    with_timeout = 0x20,
    sleeping = 0x40,
    waiting = 0x80,
    in_object_wait = 0x100,
    parked = 0x200,
    blocked = 0x400,
};
} // namespace status_bit

} // namespace jvmkit::openjdk
