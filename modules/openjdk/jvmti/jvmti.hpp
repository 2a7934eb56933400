#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <jni.h>

#include <string>

// The part of JVMTI that the JDK's libinstrument needs, as the rest of the VM sees it.

namespace jvmkit::openjdk::jvmti {

/// A new `jvmtiEnv`; null unless `version` is one of JVMTI's.
void* new_environment(jint version);

/// Gives each `-javaagent` to libinstrument, before any class is loaded. Ends the process if one is refused.
void load_agents();
/// What agents have added to the boot class path by then, each entry after a colon.
const std::string& early_boot_path();
/// The class library is ready: runs the agents' `premain`.
void start_live_phase(java_thread& thread);

/// Needs the world stopped.
void forget_unloading_classes();

} // namespace jvmkit::openjdk::jvmti
