#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <string_view>
#include <vector>

// The life of a `java.lang.Thread`.

namespace jvmkit::openjdk {

/// Makes the system and main thread groups, and the `Thread` of the thread that boots.
bool adopt_main_thread(java_thread& thread);

/// Gives a thread that was attached from native code its `Thread`. An empty name is generated, and a null group is the
/// main one.
bool adopt_thread(java_thread& thread, std::string_view name, reference group, bool daemon);

/// `Thread.start`, with its exceptions.
void start_java_thread(java_thread& parent, reference thread_object);

/// Starts a daemon thread of the system group that runs C++ code.
bool start_service_thread(java_thread& parent, std::string_view name, void (*body)(java_thread&));

/// Reports an uncaught exception, runs `Thread.exit` and wakes those who join. The thread must detach next.
void retire_thread(java_thread& thread);

/// Waits until every other thread is a daemon.
void await_other_threads(java_thread& thread);

/// The thread of a `Thread` that is alive, or null. Another's stays valid inside `with_threads_pinned`.
java_thread* thread_of(java_thread& thread, reference thread_object);

/// The threads that are alive, which must be pinned or stopped.
std::vector<java_thread*> live_threads(java_thread& thread);

/// Gives the current thread a name that the system's tools show.
void publish_thread_name(java_thread& thread, reference name);

} // namespace jvmkit::openjdk
