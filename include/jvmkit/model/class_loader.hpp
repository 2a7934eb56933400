#pragma once

#include <jvmkit/model/class_home.hpp>

#include <string_view>

namespace jvmkit {

/// A loader's name space, and the home of the classes that it defines.
class class_loader : public class_home {
public:
    using class_home::class_home;

    bool is_boot() const { return object == nullptr; }

    boost::unordered_flat_map<std::string_view, java_class*> classes; ///< Defined or initiated, by name.

    reference* object = nullptr; ///< The root slot of its `java.lang.ClassLoader`.
    bool trusted = false;        ///< Its classes come with the JDK, and the VM honours their annotations.
};

} // namespace jvmkit
