#pragma once

// Runs any policies through the suites that the bundled ones pass. Link `jvmkit::testing`, which has the suites and
// Catch2's `main`. No JDK is needed.

#include <jvmkit/jvmkit.hpp>
#include <jvmkit/testing/suite.hpp>
#include <jvmkit/testing/test_heap.hpp>

namespace jvmkit::testing {

/// A `policy_pair::create`.
template <class Model, class Collector>
result<policy_pair::instance> create_heap(const heap_options& options, heap_host& host) {
    auto made = managed_heap<Model, Collector>::create(options, host);
    if (!made)
        return made.error();
    auto* const objects = made->get();
    return policy_pair::instance{std::move(*made), [objects] { return objects->find_corruption(); }};
}

template <class Model, class Collector>
bool enter_policies(std::string_view name) {
    if constexpr (collector<Collector, Model>)
        suite<policy_pair>::instance().add_subject({name, create_heap<Model, Collector>});
    else
        diagnosis::of_heap<Model, Collector>();
    return true;
}

template <class Model, class Collector, class Dispatch>
bool enter_policies(std::string_view name) {
    suite<vm_policies>::instance().add_subject({name, basic_vm<Model, Collector, Dispatch>::create});
    return enter_policies<Model, Collector>(name);
}

} // namespace jvmkit::testing

/// Runs the heap suites on an object model and a collector and, if a dispatcher follows, the instruction suites on the
/// VM of all three. Use it at namespace scope, any number of times.
#define JVMKIT_TEST_POLICIES(...)                                                                                      \
    [[maybe_unused]] static const bool JVMKIT_UNIQUE(entered) =                                                        \
        ::jvmkit::testing::enter_policies<__VA_ARGS__>(#__VA_ARGS__);
