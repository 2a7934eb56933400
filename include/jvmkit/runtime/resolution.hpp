#pragma once

#include <jvmkit/runtime/runtime.hpp>

// Resolution of constant-pool entries (JVMS 5.4.3), with access checks. Results and linkage errors are remembered in
// `java_class::resolved`.

namespace jvmkit {

java_class* resolve_class(java_thread& thread, java_class& referrer, std::uint16_t index);
field* resolve_field(java_thread& thread, java_class& referrer, std::uint16_t index);
/// For a signature-polymorphic reference this is the generic method.
method* resolve_method(java_thread& thread, java_class& referrer, std::uint16_t index);
/// The root slot of a string, class, method type, method handle or dynamic constant; a primitive is boxed.
reference* resolve_constant(java_thread& thread, java_class& referrer, std::uint16_t index);

/// What an entry has resolved to so far: a `java_class`, `field`, `method` or `reference`, or null.
template <class Target>
Target* resolved_entry(const java_class& referrer, std::uint16_t index) {
    const metadata_id entry = referrer.resolved[index].load(std::memory_order_acquire);
    return (entry & 1U) != 0 ? nullptr : from_id<Target>(entry);
}

/// Access control (JVMS 5.4.4). `through` is the class that the reference names.
bool can_access(runtime& vm, const java_class& referrer, const java_class& target);
bool can_access(java_thread& thread, java_class& referrer, const member& target, const java_class& through);
bool same_package(const java_class& first, const java_class& second);
/// A class whose claim to a nest fails is its own host. Only a `VirtualMachineError` is left pending.
java_class& nest_host_of(java_thread& thread, java_class& type);

} // namespace jvmkit
