#include "sticky_marks.hpp"

#include <jvmkit/testing.hpp>

JVMKIT_TEST_POLICIES(jvmkit::direct_pointers, example::sticky_marks, jvmkit::jit_dispatch)
JVMKIT_TEST_POLICIES(jvmkit::handles, example::sticky_marks)
