#pragma once

#include <jvmkit/model/roots.hpp>
#include <jvmkit/support/arena.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <mutex>
#include <string_view>

namespace jvmkit {

struct java_class;

/// A loader's name space, and the owner of all metadata of the classes that it defines.
class class_loader {
public:
    explicit class_loader(std::pmr::memory_resource& low_memory) : metadata(&low_memory), roots(low_memory) {}

    bool is_boot() const { return object == nullptr; }

    /// Guards `metadata` and `classes`. Its holder never reaches a safepoint, so managed threads may wait for it.
    std::mutex mutex;
    arena metadata;
    root_table roots;                                                 ///< Mirrors and resolved constants.
    boost::unordered_flat_map<std::string_view, java_class*> classes; ///< Defined or initiated, by name.

    reference* object = nullptr; ///< The root slot of its `java.lang.ClassLoader`.
    bool trusted = false;        ///< Its classes come with the JDK, and the VM honours their annotations.
};

} // namespace jvmkit
