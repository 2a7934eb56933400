#pragma once

#include <jvmkit/testing/test_heap.hpp>

namespace jvmkit::testing {

extern const policy_pair direct_generational, handles_generational, direct_mark_sweep, handles_mark_sweep;

// Each runs the rest of a test once for each of its pairs.
#define JVMKIT_FOR_PAIRS(variable, ...)                                                                                \
    const policy_pair& variable = *GENERATE(__VA_ARGS__);                                                              \
    CAPTURE(variable.name)
#define JVMKIT_FOR_GENERATIONAL_PAIRS(variable) JVMKIT_FOR_PAIRS(variable, &direct_generational, &handles_generational)
#define JVMKIT_FOR_ALL_PAIRS(variable)                                                                                 \
    JVMKIT_FOR_PAIRS(variable, &direct_generational, &handles_generational, &direct_mark_sweep, &handles_mark_sweep)

} // namespace jvmkit::testing
