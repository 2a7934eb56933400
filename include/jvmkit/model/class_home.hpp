#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/model/roots.hpp>
#include <jvmkit/support/arena.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <mutex>
#include <string>

namespace jvmkit {

/// Owns classes that are unloaded together, and all their metadata: a loader's, or one weak hidden class.
///
/// It lives while an instance or mirror of one of its classes, or its loader, is reachable, and while one of its
/// methods runs. Only then are its `roots` roots.
class class_home {
public:
    explicit class_home(std::pmr::memory_resource& low_memory) : metadata(&low_memory), roots(low_memory) {}

    /// Keeps a class for as long as this home lives.
    void depend_on(const java_class& other) {
        if (other.home != this && !other.home->permanent)
            roots.acquire(*other.mirror);
    }

    /// Guards `metadata` and the tables. Its holder never reaches a safepoint, so managed threads may wait for it.
    std::mutex mutex;
    arena metadata;
    root_table roots; ///< Mirrors, resolved constants, and those of compiled code.
    /// Methods that no class file declares.
    boost::unordered_flat_map<std::string, method*> synthetic_methods;

    bool permanent = true;
    bool pinned = false; ///< Its class has no mirror to reach it by yet.

    // The state of a collection that unloads classes. Outside one, every home counts as reached.
    bool reached = true;
    bool roots_visited = true;
};

inline bool is_unloading(const java_class& type) {
    return !type.home->reached;
}

} // namespace jvmkit
