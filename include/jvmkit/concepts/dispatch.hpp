#pragma once

#include <jvmkit/concepts/engine.hpp>
#include <jvmkit/concepts/heap.hpp>

#include <concepts>
#include <memory>

namespace jvmkit {

/// Decides how register code is run.
///
/// - `make_engine(vm, heap)` is a template over the heap's concrete type, so that allocation and barriers disappear
///   into the instructions that use them. It must work with every `managed_heap`.
/// - `make_compiler(vm)` gives null if nothing is to be compiled. The VM has its heap and engine by then, but no
///   thread or class.
/// - The engine follows the frame protocol of `model/frame.hpp`, polls on method entry and on backward branches, and
///   throws `StackOverflowError` before either stack runs out.
///
/// Models: `switch_dispatch`, `threaded_dispatch`, `jit_dispatch`.
template <class Dispatch>
concept dispatch_policy = requires(runtime& vm, heap& any_heap) {
    { Dispatch::make_engine(vm, any_heap) } -> std::convertible_to<std::unique_ptr<engine>>;
    { Dispatch::make_compiler(vm) } -> std::convertible_to<std::unique_ptr<compiler>>;
};

} // namespace jvmkit
