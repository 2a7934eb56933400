#pragma once

#include "fixtures/test_vm.hpp"

#include <catch2/catch.hpp>

namespace jvmkit::testing {

using bytecode = classfile::opcode;
using classfile::class_builder;
using classfile::label;
using classfile::method_builder;

/// Runs the test that calls it once for each configuration.
inline vm_factory each_configuration() {
    return GENERATE(from_range(configurations()));
}

/// Collects at every allocation, so that a wrong reference map shows at once.
inline vm_options under_stress() {
    vm_options options;
    options.heap.stress_interval = 1;
    options.heap.verify = true;
    return options;
}

} // namespace jvmkit::testing
