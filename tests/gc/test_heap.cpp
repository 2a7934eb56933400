#include "test_heap.hpp"

#include <jvmkit/gc/generational.hpp>
#include <jvmkit/gc/mark_sweep.hpp>
#include <jvmkit/object/direct_pointers.hpp>
#include <jvmkit/object/handles.hpp>
#include <jvmkit/testing.hpp>

namespace jvmkit::testing {

const policy_pair direct_generational{"direct, generational", create_heap<direct_pointers, generational>};
const policy_pair handles_generational{"handles, generational", create_heap<handles, generational>};
const policy_pair direct_mark_sweep{"direct, mark-sweep", create_heap<direct_pointers, mark_sweep>};
const policy_pair handles_mark_sweep{"handles, mark-sweep", create_heap<handles, mark_sweep>};

} // namespace jvmkit::testing
