#pragma once

#include <jvmkit/testing/suites/enrolment.hpp>
#include <jvmkit/testing/test_heap.hpp>

/// Starts a test that runs for each heap that `JVMKIT_TEST_POLICIES` names. Its body has `const policy_pair& policies`.
#define JVMKIT_HEAP_TEST(name) JVMKIT_SUITE_TEST(JVMKIT_UNIQUE(test), name, enrol_for_heaps, policy_pair, policies)
