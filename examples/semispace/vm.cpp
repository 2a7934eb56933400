#include "semispace.hpp"

#include <jvmkit/jvmkit.hpp>

JVMKIT_EXPORT_JVM(jvmkit::basic_vm<jvmkit::direct_pointers, example::semispace, jvmkit::jit_dispatch>)
