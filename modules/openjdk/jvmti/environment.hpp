#pragma once

#include <jni/environment.hpp>
#include <jvmkit/runtime/thread_context.hpp>

#include <jvmti.h>

#include <atomic>
#include <span>
#include <vector>

// Each file of JVMTI functions enters its own in the table. They are called in the safe state.

namespace jvmkit::openjdk::jvmti {

using function_table = jvmtiInterface_1_;

void add_unsupported_functions(function_table& table);
void add_capability_functions(function_table& table);
void add_class_functions(function_table& table);
void add_event_functions(function_table& table);
void add_redefinition_functions(function_table& table);
void add_search_path_functions(function_table& table);

/// What a `jvmtiEnv*` points at. It is never freed, so an event needs no lock.
struct environment : jvmtiEnv {
    std::atomic<const void*> storage = nullptr;
    std::atomic<bool> can_redefine = false;
    std::atomic<bool> can_retransform = false;
    std::atomic<bool> keeps_method_order = false;

    std::atomic<jvmtiEventVMInit> on_start = nullptr;
    std::atomic<jvmtiEventClassFileLoadHook> on_class_file = nullptr;
    std::atomic<bool> wants_start = false;
    std::atomic<bool> wants_class_files = false;

    static environment& of(jvmtiEnv* env) { return *static_cast<environment*>(env); }
};

/// Oldest first.
std::vector<environment*> environments();

bool is_live();
void enter_live_phase();

/// Calls `work(thread)` in the managed state, for a function of the live phase.
jvmtiError with_thread(function_ref<jvmtiError(java_thread&)> work);

/// The class that a handle reflects; null if it is no `Class`.
java_class* class_or_null(java_thread& thread, jclass handle);

/// Frees the local references that an event makes.
class local_frame {
public:
    explicit local_frame(java_thread& thread) : locals_(thread.context->locals), mark_(locals_.push_frame()) {}
    ~local_frame() { locals_.pop_frame(mark_); }
    local_frame(const local_frame&) = delete;
    local_frame& operator=(const local_frame&) = delete;

private:
    local_roots& locals_;
    local_roots::frame_mark mark_;
};

} // namespace jvmkit::openjdk::jvmti
