#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <string>
#include <vector>

// Loader constraints (JVMS 5.3.4): where a value passes between the classes of two loaders, both must mean the same
// class by the name of its type. The verifier and the compiler rely on that.

namespace jvmkit {

/// A VM's constraints. Nothing here reaches a safepoint.
class loader_constraints {
public:
    /// Binds two loaders to agree on a name. False if they cannot.
    bool impose(std::string_view name, class_loader& first, class_loader& second);
    /// Enters a class in a loader's table, and gives the one that the table then has. Null if a constraint forbids it.
    java_class* record(class_loader& loader, java_class& type);
    /// Needs the world stopped.
    void forget_unloading_loaders();

private:
    /// Loaders that agree on a name, and the class that they mean once one of them has loaded it.
    struct agreement {
        java_class* type = nullptr;
        std::vector<const class_loader*> loaders;
    };
    using agreements = std::vector<agreement>;

    struct name_hash : boost::hash<std::string_view> {
        using is_transparent = void;
    };

    static agreements::iterator find(agreements& among, const class_loader& loader);

    std::mutex mutex_; ///< Taken before a loader's.
    boost::unordered_flat_map<std::string, agreements, name_hash, std::equal_to<>> by_name_;
};

/// Makes `loader` know a class by its name, unless it has one already, and gives the one that stands. Null, with a
/// `LinkageError`, if that would break a constraint.
java_class* record_class(java_thread& thread, class_loader& loader, java_class& type);

/// Imposes the constraints for `user` to refer to, override or implement a member.
bool constrain_loaders(java_thread& thread, const java_class& user, const member& used);

/// Imposes them for all the methods that a class selects in place of those of its supertypes (JVMS 5.4.2).
bool constrain_overriders(java_thread& thread, java_class& type);

} // namespace jvmkit
