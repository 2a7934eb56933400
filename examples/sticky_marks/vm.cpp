#include "sticky_marks.hpp"

#include <jvmkit/jvmkit.hpp>

JVMKIT_EXPORT_JVM(jvmkit::basic_vm<jvmkit::direct_pointers, example::sticky_marks, jvmkit::jit_dispatch>)
