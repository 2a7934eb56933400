#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <span>
#include <string_view>

namespace jvmkit {

/// Loads `runtime::core`, and gives mirrors to the classes that had to come before `java.lang.Class`.
bool load_core_classes(java_thread& thread);

class_loader& boot_loader(runtime& vm);
/// Makes the VM's side of a `java.lang.ClassLoader`. Reaches no safepoint.
class_loader& new_loader(runtime& vm, reference object);

/// The class that `loader` already knows by this name, or null. Reaches no safepoint.
java_class* find_loaded_class(class_loader& loader, std::string_view name);
/// Loads a class or array class by its internal name. If there is none, the result is null: with no exception from the
/// boot loader, and with whatever a Java loader threw.
java_class* try_load_class(java_thread& thread, class_loader& loader, std::string_view name);
/// The same, but absence is a `NoClassDefFoundError`.
java_class* load_class(java_thread& thread, class_loader& loader, std::string_view name);
/// Loads the type that a field descriptor, or `V`, stands for.
java_class* load_type(java_thread& thread, class_loader& loader, std::string_view descriptor);
java_class* array_class_of(java_thread& thread, java_class& component);

struct class_definition {
    std::span<const std::byte> bytes; ///< Copied, so they may be anywhere but in the Java heap.
    std::string_view name;            ///< The name that the file must have; empty for any. A hidden class takes it.
    std::string_view source;          ///< For `-verbose:class`.
    const rooted* protection_domain = nullptr;
    java_class* nest_host = nullptr; ///< For a hidden class that joins a nest.
    bool hidden = false;
    bool weak = false;              ///< For a hidden class that may be unloaded before its loader.
    bool trusted = false;           ///< It comes with the JDK: the costly format checks are skipped.
    bool trust_annotations = false; ///< Implied by a trusted loader.
    bool tolerate_race = false;     ///< If another thread defined the name first, give that class instead of an error.
};

/// Parses a class, loads its supertypes, lays it out, builds its tables and gives it a mirror.
java_class* define_class(java_thread& thread, class_loader& loader, const class_definition& definition);

/// Visits every class defined so far. `visit` must not reach a safepoint.
void for_each_class(runtime& vm, function_ref<void(java_class&)> visit);

/// The class that a mirror reflects. Reaches no safepoint.
inline java_class& reflected_class(runtime& vm, reference mirror) {
    return **reinterpret_cast<java_class**>(vm.heap->body(mirror) + layout::mirror_class_offset);
}

} // namespace jvmkit
