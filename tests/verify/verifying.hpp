#pragma once

#include <fixtures/test_vm.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {

using classfile::byte_writer;
using classfile::class_builder;
using classfile::label;
using classfile::method_builder;
using op = classfile::opcode;
using Catch::Contains;

/// A VM with one Java loader, whose boot classes are `p/Base`, its subclasses `Left` and `Right`, and `Face`.
struct verifying {
    explicit verifying(const vm_options& options = {}) : vm(default_vm, options) {
        class_builder base("p/Base"), left("Left", "p/Base"), right("Right", "p/Base"), face("Face");
        base.default_constructor().field("open", "I").field("guarded", "I", access_flags::protected_);
        for (class_builder* each : {&base, &left, &right, &face.as_interface()})
            vm.library().add(*each);
    }

    /// Defines and links a class, and gives the error if any.
    std::string link(class_builder& source) {
        link_class(vm.thread(), vm.define(source, &loader));
        return vm.take_error();
    }

    /// The same for a new subclass of `p/Base` with one static method.
    std::string link(unsigned version, std::string_view descriptor, const std::function<void(method_builder&)>& write) {
        class_builder source("C" + std::to_string(count++), "p/Base");
        write(source.version(version).static_method("m", descriptor));
        return link(source);
    }

    test_vm vm;
    class_loader& loader = vm.new_loader();
    int count = 0;
};

} // namespace jvmkit::testing
