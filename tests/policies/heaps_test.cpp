// Each parameter of the object models and the collectors, away from its default.

#include <jvmkit/testing.hpp>

namespace jvmkit {

JVMKIT_TEST_POLICIES(wide_direct_pointers, basic_generational<adaptive_nursery, 4096>, jit_dispatch)
JVMKIT_TEST_POLICIES(wide_direct_pointers, basic_mark_sweep<25>)
JVMKIT_TEST_POLICIES(direct_pointers, basic_generational<fixed_nursery<1 << 20, 3>, 64, mark_sweep_mature>)
JVMKIT_TEST_POLICIES(handles, basic_generational<adaptive_nursery, 512, mark_sweep_mature>)

} // namespace jvmkit
