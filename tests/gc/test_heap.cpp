#include "test_heap.hpp"

#include <jvmkit/gc/generational.hpp>
#include <jvmkit/gc/managed_heap.hpp>
#include <jvmkit/gc/mark_sweep.hpp>
#include <jvmkit/object/direct_pointers.hpp>
#include <jvmkit/object/handles.hpp>

namespace jvmkit::testing {
namespace {

template <class Model, class Collector>
result<policy_pair::instance> create(const heap_options& options, heap_host& host) {
    auto made = managed_heap<Model, Collector>::create(options, host);
    if (!made)
        return made.error();
    auto* const objects = made->get();
    return policy_pair::instance{std::move(*made), [objects] { return objects->find_corruption(); }};
}

} // namespace

const policy_pair direct_generational{"direct, generational", create<direct_pointers, generational>};
const policy_pair handles_generational{"handles, generational", create<handles, generational>};
const policy_pair direct_mark_sweep{"direct, mark-sweep", create<direct_pointers, mark_sweep>};
const policy_pair handles_mark_sweep{"handles, mark-sweep", create<handles, mark_sweep>};

} // namespace jvmkit::testing
