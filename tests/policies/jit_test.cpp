// The compiler, on each object model and each collector. The interpreted VMs are entered in fixtures/configurations.

#include <jvmkit/testing.hpp>

namespace jvmkit {

JVMKIT_TEST_POLICIES(direct_pointers, generational, jit_dispatch)
JVMKIT_TEST_POLICIES(handles, mark_sweep, jit_dispatch)

} // namespace jvmkit
