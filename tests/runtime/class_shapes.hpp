#pragma once

#include <fixtures/test_vm.hpp>

#include <catch2/catch.hpp>

// Shorthand for the hierarchies that tests of loading and linking are made of.

namespace jvmkit::testing {

using classfile::class_builder;
using bytecode = classfile::opcode;
using names = std::initializer_list<std::string_view>;

/// A class of a version that has default methods, nests and sealing, with a constructor.
class modern_class : public class_builder {
public:
    explicit modern_class(std::string_view name, std::string_view super = "java/lang/Object", names interfaces = {})
        : class_builder(name, super) {
        version(61).default_constructor();
        for (const std::string_view interface : interfaces)
            implements(interface);
    }
};

class modern_interface : public class_builder {
public:
    explicit modern_interface(std::string_view name, names interfaces = {}) : class_builder(name) {
        version(61).as_interface();
        for (const std::string_view interface : interfaces)
            implements(interface);
    }
};

/// Lets a temporary be passed as a builder.
inline class_builder& built(class_builder&& source) {
    return source;
}

/// Adds `int name()`, which gives `value`.
inline class_builder& returning(class_builder& source, int value, std::uint16_t flags = access_flags::public_,
                                std::string_view name = "m") {
    source.method(name, "()I", flags).push_int(value).op(bytecode::ireturn);
    return source;
}

/// Adds an attribute that lists classes.
inline class_builder& listing(class_builder& source, std::string_view attribute, names classes) {
    classfile::table_writer list;
    for (const std::string_view name : classes)
        list.add().u2(source.pool().class_(name));
    return source.attribute(attribute, list.encoded());
}

} // namespace jvmkit::testing
