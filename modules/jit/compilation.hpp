#pragma once

#include <jit/ir/graph.hpp>
#include <jvmkit/model/class_home.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <algorithm>
#include <optional>

namespace jvmkit::jit {

/// The objects that a compilation names. Each has one node, and is held by a root slot.
class object_constants {
public:
    object_constants(runtime& vm, graph& ir) : vm_(vm), ir_(ir), roots_(ir.subject.holder->home->roots) {}
    ~object_constants();
    object_constants(const object_constants&) = delete;
    object_constants& operator=(const object_constants&) = delete;

    /// The object in a slot that outlives all compiled code.
    node* in_root(reference* root);
    node* of(reference object);

    /// Hands over those of the slots made here that `is_used` accepts; the others are released.
    std::vector<reference*> take_roots(function_ref<bool(const reference*)> is_used);

private:
    node* find(reference object) const;

    runtime& vm_;
    graph& ir_;
    root_table& roots_; ///< Of the compiled method's home, so that a constant does not keep its own class.
    std::vector<node*> nodes_;
    std::vector<reference*> owned_;
};

/// One method's way through the compiler.
struct compilation {
    compilation(java_thread& compiling, register_code& compiled, std::optional<std::uint32_t> loop)
        : thread(compiling),
          vm(*compiling.vm),
          code(compiled),
          loop_entry(loop),
          ir(*compiled.owner),
          objects(vm, ir) {}

    void rely_on(const java_class& type) {
        if (!type.home->permanent && std::ranges::find(homes, type.home) == homes.end())
            homes.push_back(type.home);
    }

    java_thread& thread;
    runtime& vm;
    register_code& code;
    /// For on-stack replacement: the instruction to start at. The code then takes an interpreter frame's slots.
    std::optional<std::uint32_t> loop_entry;
    /// Whether a branch that the profile has never seen taken becomes a deoptimization.
    bool prune_branches = true;

    graph ir;
    object_constants objects;
    /// The code is right only while all of these stay false.
    std::vector<const std::atomic<bool>*> assumptions;
    /// The homes that must outlive it, less the permanent ones. All else that it names is reachable from these.
    std::vector<class_home*> homes;
    /// Of the optimized graph, before lowering.
    std::uint32_t node_count = 0;
};

} // namespace jvmkit::jit
