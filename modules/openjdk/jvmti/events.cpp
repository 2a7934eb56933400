// Which events an environment wants, and the start of the agents.

#include <jvmkit/runtime/class_registry.hpp>
#include <openjdk/boot.hpp>
#include <openjdk/jvmti/environment.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/jvmti/transformation.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace jvmkit::openjdk::jvmti {
namespace {

jvmtiError set_callbacks(jvmtiEnv* env, const jvmtiEventCallbacks* given, jint size) {
    if (size < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    jvmtiEventCallbacks callbacks{};
    if (given != nullptr)
        std::memcpy(&callbacks, given, std::min<std::size_t>(size, sizeof callbacks));
    environment::of(env).on_start = callbacks.VMInit;
    environment::of(env).on_class_file = callbacks.ClassFileLoadHook;
    return JVMTI_ERROR_NONE;
}

jvmtiError set_notification_mode(jvmtiEnv* env, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
    if (thread != nullptr || (event != JVMTI_EVENT_VM_INIT && event != JVMTI_EVENT_CLASS_FILE_LOAD_HOOK))
        fatal_error(fmt::format("jvmkit does not implement JVMTI's SetEventNotificationMode for event {}{}",
                                static_cast<int>(event), thread != nullptr ? " of one thread" : ""));
    environment& self = environment::of(env);
    (event == JVMTI_EVENT_VM_INIT ? self.wants_start : self.wants_class_files) = mode == JVMTI_ENABLE;
    if (self.wants_class_files)
        jdk().vm->classes->hook = define_transformed;
    return JVMTI_ERROR_NONE;
}

[[noreturn]] void refuse_to_start(std::string_view reason) {
    fmt::print("Error occurred during initialization of VM\n{}\n", reason);
    halt(EXIT_FAILURE);
}

} // namespace

void add_event_functions(function_table& table) {
    table.SetEventCallbacks = set_callbacks;
    table.SetEventNotificationMode = set_notification_mode;
}

void load_agents() {
    for (std::string agent : jdk().options.java_agents) {
        void* const library = dlopen((jdk().options.java_home + "/lib/libinstrument.so").c_str(), RTLD_LAZY);
        void* const on_load = library != nullptr ? dlsym(library, "Agent_OnLoad") : nullptr;
        if (on_load == nullptr)
            refuse_to_start(dlerror());
        if (reinterpret_cast<decltype(&Agent_OnLoad)>(on_load)(jni::java_vm(), agent.data(), nullptr) != JNI_OK)
            refuse_to_start("agent library failed to init: instrument");
    }
}

void start_live_phase(java_thread& thread) {
    enter_live_phase();
    for (environment* env : environments()) {
        const jvmtiEventVMInit callback = env->on_start;
        if (callback == nullptr || !env->wants_start)
            continue;
        const local_frame frame{thread};
        const jthread current = jni::local(thread, thread.object);
        const safe_region in_agent{thread};
        callback(env, jni::env_of(thread), current);
    }
}

} // namespace jvmkit::openjdk::jvmti
