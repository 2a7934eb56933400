#include "pair_counter.hpp"

#include <jvmkit/jvmkit.hpp>

JVMKIT_EXPORT_JVM(jvmkit::basic_vm<jvmkit::direct_pointers, jvmkit::generational, pair_counter>)
