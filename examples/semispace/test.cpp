#include "semispace.hpp"

#include <jvmkit/testing.hpp>

JVMKIT_TEST_POLICIES(jvmkit::direct_pointers, example::semispace, jvmkit::jit_dispatch)
JVMKIT_TEST_POLICIES(jvmkit::handles, example::semispace)
