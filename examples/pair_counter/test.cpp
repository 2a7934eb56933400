#include "pair_counter.hpp"

#include <jvmkit/testing.hpp>

JVMKIT_TEST_POLICIES(jvmkit::direct_pointers, jvmkit::generational, pair_counter)
