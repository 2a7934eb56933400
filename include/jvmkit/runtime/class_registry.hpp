#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <string>
#include <vector>

namespace jvmkit {

/// A VM's loaders and classes, and the state that loading, linking and initialization share between them.
/// Nothing here reaches a safepoint.
class class_registry {
public:
    /// A definition whose supertypes are being loaded.
    struct unfinished_definition {
        const java_thread* thread;
        const class_loader* loader;
        std::string_view name;

        bool operator==(const unfinished_definition&) const = default;
    };

    explicit class_registry(runtime& vm);

    class_loader& boot_loader() { return boot_loader_; }
    class_loader& add_loader(reference object);

    /// Lists a class that is ready for use.
    void add_class(java_class& type);
    void for_each_class(function_ref<void(java_class&)> visit);

    /// False if it has begun already, which makes the class its own supertype.
    bool begin(const unfinished_definition& definition);
    void end(const unfinished_definition& definition);

    /// The method that no class file declares and that `key` stands for. `make` builds it if it is new.
    method& synthetic_method(const std::string& key, function_ref<method&(arena&)> make);

    /// The `java_class::selections` of a class that has selected nothing. It is never written to.
    interface_cache* no_selections() { return &no_selections_.header; }

    /// Needs the world stopped.
    void visit_roots(root_visitor visit);

    const std::chrono::steady_clock::time_point created = std::chrono::steady_clock::now();
    std::atomic<std::uint32_t> next_interface_number = 0;
    std::atomic<std::uint32_t> next_selector = 0;
    /// Changes to the hierarchy that the compiler is still reacting to. Guarded by `runtime::hierarchy_mutex`.
    unsigned unsettled_hierarchy_changes = 0;

    loader_constraints constraints;

    /// Guards entering and leaving `class_state::initializing`, and the error of a class that failed verification.
    std::mutex initialization_mutex;
    std::condition_variable initialization_ended;

private:
    std::pmr::memory_resource& memory_;
    class_loader boot_loader_;
    struct {
        interface_cache header;
        std::atomic<word> entry = 0;
    } no_selections_;

    std::mutex mutex_;
    std::deque<class_loader> java_loaders_;
    std::vector<java_class*> classes_;
    std::vector<unfinished_definition> unfinished_;
    arena synthetic_memory_;
    boost::unordered_flat_map<std::string, method*> synthetic_methods_;
};

} // namespace jvmkit
