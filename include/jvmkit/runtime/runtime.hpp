#pragma once

#include <jvmkit/concepts/class_library.hpp>
#include <jvmkit/concepts/engine.hpp>
#include <jvmkit/concepts/heap.hpp>
#include <jvmkit/model/options.hpp>
#include <jvmkit/support/arena.hpp>
#include <jvmkit/support/result.hpp>

#include <array>
#include <memory>
#include <mutex>

namespace jvmkit {

class class_registry;
class monitor_table;
class string_table;
class thread_registry;

/// Classes that the VM itself names. `load_core_classes` fills them in.
struct core_classes {
    java_class* object = nullptr;
    java_class* class_ = nullptr;
    java_class* string = nullptr;
    java_class* throwable = nullptr;
    java_class* cloneable = nullptr;
    java_class* serializable = nullptr;
    java_class* object_array = nullptr;
    std::array<java_class*, 9> primitives{};       ///< By `value_type`, `void` included.
    std::array<java_class*, 9> primitive_arrays{}; ///< By `value_type`.
};

/// What lets errors be thrown when there is no room to make them. `preallocate_errors` fills in these root slots.
struct error_reserve {
    reference* out_of_memory = nullptr;
    reference* stack_overflow = nullptr;
    reference* ballast = nullptr; ///< Dropped to make room for the first `OutOfMemoryError` and its stack trace.
    std::atomic<std::uint32_t> failed_attempts = 0; ///< At making a fresh `OutOfMemoryError`.
};

/// One Java VM: all of its state, and nothing that depends on its policies. `basic_vm` supplies those.
///
/// The runtime's operations are free functions, which take the current thread in the managed state. Unless one says
/// otherwise it may reach a safepoint, and fails by leaving an exception pending and returning null or false. A
/// `reference` parameter needs no root in the caller.
class runtime : public heap_host {
public:
    runtime(const vm_options& options, class_library& library);
    virtual ~runtime();

    void stop_the_world(java_thread& caller, function_ref<void()> work) final;
    void throw_out_of_memory(java_thread& thread) final;
    void for_each_thread(function_ref<void(java_thread&)> visit) final;
    void visit_roots(root_visitor visit) final;
    void visit_weak_roots(root_visitor visit) final;
    void visit_strong_roots(root_visitor visit) final;
    bool visit_reached_classes(function_ref<bool(reference)> is_live, root_visitor visit) final;
    void collection_finished() final;

    const vm_options options;
    class_library& library;
    jvmkit::heap* heap = nullptr;
    jvmkit::engine* engine = nullptr;
    jvmkit::compiler* compiler = nullptr; ///< Null if nothing is ever compiled.

    low_memory metadata_memory;
    root_table global_roots{metadata_memory};
    root_table weak_roots{metadata_memory};
    core_classes core;
    error_reserve errors;
    /// Where `soft_clock` counts from.
    const std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now();

    /// Held to change `overridden` or `has_subclasses`, and to install code that relies on them; never across a
    /// safepoint.
    std::mutex hierarchy_mutex;

    const std::unique_ptr<class_registry> classes;
    const std::unique_ptr<thread_registry> threads;
    const std::unique_ptr<monitor_table> monitors;
    const std::unique_ptr<string_table> strings;
};

/// Ends the process, where not even an exception can be thrown.
[[noreturn, gnu::cold]] void abort_vm(std::string_view reason);

/// Makes a VM of some configuration, or says why it cannot.
using vm_factory = result<std::unique_ptr<runtime>> (*)(const vm_options&, class_library&);

} // namespace jvmkit
