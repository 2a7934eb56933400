#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <chrono>
#include <condition_variable>
#include <list>
#include <string>
#include <vector>

namespace jvmkit {

struct class_definition;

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

    /// Stands in for `define_class`, and passes `define` the definition or an altered one.
    using definition_hook = java_class* (*)(java_thread&, class_loader&, const class_definition&,
                                            function_ref<java_class*(const class_definition&)> define);

    explicit class_registry(runtime& vm);

    class_loader& boot_loader() { return boot_loader_; }
    /// The loader is permanent until its maker says otherwise.
    class_loader& add_loader(reference object);
    /// For one weak hidden class. It starts pinned.
    class_home& add_hidden_home();

    /// Lists a class that is ready for use.
    void add_class(java_class& type);
    void for_each_class(function_ref<void(java_class&)> visit);

    /// False if it has begun already, which makes the class its own supertype.
    bool begin(const unfinished_definition& definition);
    void end(const unfinished_definition& definition);

    /// The `java_class::selections` of a class that has selected nothing. It is never written to.
    interface_cache* no_selections() { return &no_selections_.header; }

    // The collector's side; see `heap_host`. These need the world stopped.
    void visit_roots(root_visitor visit);
    void start_tracing();
    bool visit_reached(function_ref<bool(reference)> is_live, root_visitor visit);
    void unload_unreached();

    /// Visits the code of every declared method, and `replaced_code`. Needs the world stopped.
    void for_each_code(function_ref<void(register_code&)> visit);

    /// Notes a class file's size, for a class that can be unloaded. True if there have been enough to collect for.
    bool wants_collection(std::size_t added);

    /// While this is not zero, nothing is unloaded.
    std::atomic<unsigned> deferrals = 0;
    std::atomic<std::uint64_t> unloaded_count = 0;

    const std::chrono::steady_clock::time_point created = std::chrono::steady_clock::now();
    std::atomic<std::uint32_t> next_interface_number = 0;
    std::atomic<std::uint32_t> next_selector = 0;
    /// Changes to the hierarchy that the compiler is still reacting to. Guarded by `runtime::hierarchy_mutex`.
    unsigned unsettled_hierarchy_changes = 0;

    loader_constraints constraints;

    std::atomic<definition_hook> hook = nullptr;
    /// What redefinition has replaced, and older frames may still run. Changes only while the world is stopped.
    std::vector<register_code*> replaced_code;

    /// Guards entering and leaving `class_state::initializing`, and the error of a class that failed verification.
    std::mutex initialization_mutex;
    std::condition_variable initialization_ended;

private:
    void for_each_home(function_ref<void(class_home&)> visit);

    runtime& vm_;
    class_loader boot_loader_;
    struct {
        interface_cache header;
        std::atomic<word> entry = 0;
    } no_selections_;

    std::mutex mutex_;
    std::list<class_loader> java_loaders_;
    std::list<class_home> hidden_homes_;
    std::vector<java_class*> classes_;
    std::vector<unfinished_definition> unfinished_;
    std::size_t growth_ = 0;
    bool is_traced_ = false;
};

/// The method that no class file declares and that `key` stands for in `home`. `make` builds it if it is new.
method& synthetic_method(class_home& home, const std::string& key, function_ref<method&(arena&)> make);

/// Keeps every class for a scope, in which C++ holds methods that no frame of its own thread does.
class unloading_deferred {
public:
    explicit unloading_deferred(runtime& vm) : registry_(*vm.classes) { ++registry_.deferrals; }
    ~unloading_deferred() { --registry_.deferrals; }
    unloading_deferred(const unloading_deferred&) = delete;
    unloading_deferred& operator=(const unloading_deferred&) = delete;

private:
    class_registry& registry_;
};

} // namespace jvmkit
