#include <jvmkit/jvmkit.hpp>
#include <jvmkit/testing.hpp>

JVMKIT_TEST_POLICIES(jvmkit::direct_pointers, jvmkit::mark_sweep, jvmkit::threaded_dispatch)
