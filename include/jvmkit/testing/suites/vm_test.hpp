#pragma once

#include <jvmkit/testing/suites/enrolment.hpp>
#include <jvmkit/testing/test_vm.hpp>

namespace jvmkit::testing {

using bytecode = classfile::opcode;
using classfile::class_builder;
using classfile::label;
using classfile::method_builder;

/// Collects at every allocation, so that a wrong reference map shows at once.
inline vm_options under_stress() {
    vm_options options;
    options.heap.stress_interval = 1;
    options.heap.verify = true;
    return options;
}

/// A VM to test, in one of its modes.
struct vm_subject {
    vm_factory create;
    execution_mode mode;

    test_vm start(vm_options options = {},
                  std::unique_ptr<test_library> library = std::make_unique<test_library>()) const {
        options.compiler.mode = mode;
        options.compiler.verify_ir = true;
        return test_vm(create, options, std::move(library));
    }
};

} // namespace jvmkit::testing

/// Starts a test that runs for each VM that `JVMKIT_TEST_POLICIES` names. Its body has `const vm_subject& subject`.
#define JVMKIT_VM_TEST(name) JVMKIT_SUITE_TEST(JVMKIT_UNIQUE(test), name, enrol_for_vms, vm_subject, subject)
