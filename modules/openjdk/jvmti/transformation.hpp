#pragma once

#include <jvmkit/runtime/loading.hpp>

#include <optional>
#include <vector>

// Passing class files through the agents' `ClassFileLoadHook`.

namespace jvmkit::openjdk::jvmti {

using class_bytes = std::vector<std::byte>;

/// A class file on its way through the agents.
struct transformation {
    class_loader& loader;
    std::string_view name; ///< Empty if it is not known.
    const rooted* protection_domain = nullptr;
    java_class* redefined = nullptr;
    class_bytes bytes;

    /// Calls the environments that can retransform, or the others. True if any gave a new file.
    bool run_agents(java_thread& thread, bool retransforming);
};

/// The `class_registry::definition_hook`.
java_class* define_transformed(java_thread& thread, class_loader& loader, const class_definition& definition,
                               function_ref<java_class*(const class_definition&)> define);

// A retransformation starts from the file as it was before the environments that can retransform saw it.
class_bytes retransformation_base(const java_class& type);
void set_retransformation_base(const java_class& type, class_bytes bytes);

} // namespace jvmkit::openjdk::jvmti
