#include <jvmkit/jvmkit.hpp>

using vm = jvmkit::basic_vm<jvmkit::handles, jvmkit::mark_sweep, jvmkit::jit_dispatch>;
JVMKIT_EXPORT_JVM(vm)
