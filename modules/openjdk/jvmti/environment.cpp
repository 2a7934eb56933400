// Environments, their storage and their memory.

#include <openjdk/jvmti/environment.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/library.hpp>

#include <cstdlib>
#include <map>
#include <mutex>

namespace jvmkit::openjdk::jvmti {
namespace {

std::atomic<bool> live = false;
std::mutex registry_mutex;

std::vector<environment*>& registry() {
    static auto& all = *new std::vector<environment*>; // Daemon threads go on loading classes during the exit.
    return all;
}

jvmtiError dispose(jvmtiEnv* env) {
    const std::lock_guard lock{registry_mutex};
    std::erase(registry(), env);
    return JVMTI_ERROR_NONE;
}

template <class Value>
jvmtiError give(Value* out, Value value) {
    if (out == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    *out = value;
    return JVMTI_ERROR_NONE;
}

jvmtiError allocate(jvmtiEnv*, jlong size, unsigned char** memory) {
    if (size < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    if (memory == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    *memory = size != 0 ? static_cast<unsigned char*>(std::malloc(size)) : nullptr;
    return *memory != nullptr || size == 0 ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError deallocate(jvmtiEnv*, unsigned char* memory) {
    std::free(memory);
    return JVMTI_ERROR_NONE;
}

jvmtiError get_phase(jvmtiEnv*, jvmtiPhase* phase) {
    return give(phase, is_live() ? JVMTI_PHASE_LIVE : JVMTI_PHASE_ONLOAD);
}

jvmtiError get_storage(jvmtiEnv* env, void** data) {
    return give(data, const_cast<void*>(environment::of(env).storage.load()));
}

jvmtiError set_storage(jvmtiEnv* env, const void* data) {
    environment::of(env).storage = data;
    return JVMTI_ERROR_NONE;
}

thread_local std::map<const jvmtiEnv*, const void*> thread_storage;

jvmtiError get_thread_storage(jvmtiEnv* env, jthread thread, void** data) {
    if (thread != nullptr)
        fatal_error("jvmkit does not implement JVMTI's GetThreadLocalStorage for a named thread");
    const auto found = thread_storage.find(env);
    return give(data, found != thread_storage.end() ? const_cast<void*>(found->second) : nullptr);
}

jvmtiError set_thread_storage(jvmtiEnv* env, jthread thread, const void* data) {
    if (thread != nullptr)
        fatal_error("jvmkit does not implement JVMTI's SetThreadLocalStorage for a named thread");
    thread_storage[env] = data;
    return JVMTI_ERROR_NONE;
}

function_table make_table() {
    function_table table{};
    add_unsupported_functions(table);
    table.DisposeEnvironment = dispose;
    table.Allocate = allocate;
    table.Deallocate = deallocate;
    table.GetPhase = get_phase;
    table.GetEnvironmentLocalStorage = get_storage;
    table.SetEnvironmentLocalStorage = set_storage;
    table.GetThreadLocalStorage = get_thread_storage;
    table.SetThreadLocalStorage = set_thread_storage;
    add_capability_functions(table);
    add_class_functions(table);
    add_event_functions(table);
    add_redefinition_functions(table);
    add_search_path_functions(table);
    return table;
}

} // namespace

void* new_environment(jint version) {
    if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI ||
        (version & JVMTI_VERSION_MASK_MAJOR) > JVMTI_VERSION)
        return nullptr;
    static const function_table functions = make_table();
    const std::lock_guard lock{registry_mutex};
    return registry().emplace_back(new environment{{&functions}});
}

std::vector<environment*> environments() {
    const std::lock_guard lock{registry_mutex};
    return registry();
}

bool is_live() {
    return live;
}

void enter_live_phase() {
    live = true;
}

jvmtiError with_thread(function_ref<jvmtiError(java_thread&)> work) {
    if (!is_live())
        return JVMTI_ERROR_WRONG_PHASE;
    java_thread* const thread = jni::current_thread();
    return thread != nullptr ? work(jni::managed_scope{*thread}) : JVMTI_ERROR_UNATTACHED_THREAD;
}

java_class* class_or_null(java_thread& thread, jclass handle) {
    const reference object = jni::resolve(handle);
    return object && &class_of(thread, object) == thread.vm->core.class_ ? &jni::class_from(thread, handle) : nullptr;
}

} // namespace jvmkit::openjdk::jvmti
