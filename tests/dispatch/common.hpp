#pragma once

#include "fixtures/test_vm.hpp"

#include <jvmkit/testing/suites/vm_test.hpp>

namespace jvmkit::testing {

/// Runs the test that calls it once for each configuration.
inline vm_factory each_configuration() {
    return GENERATE(from_range(configurations()));
}

} // namespace jvmkit::testing
