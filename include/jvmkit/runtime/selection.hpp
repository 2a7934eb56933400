#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/ops/executing_ops.hpp>

// Method selection (JVMS 5.4.6). It never throws or reaches a safepoint: where the specification wants an error, the
// selected method is one that throws it when called.

namespace jvmkit {

/// What a virtual or interface call of `resolved` runs on an instance of `receiver`.
method& select_method(runtime& vm, java_class& receiver, method& resolved);

/// What `invokespecial` runs in `caller`, given the class that the reference names.
method& select_special(runtime& vm, java_class& caller, java_class& named, method& resolved);

/// What to select for in place of `resolved`, when `invokeinterface` names an interface that only inherits it. A
/// receiver must implement that one too, and this way the `interface_cache` remembers that it does.
method& inherited_by_interface(runtime& vm, java_class& named, method& resolved);

namespace detail {
/// Selects, and fills the receiver's `interface_cache`.
metadata_id select_and_cache(java_thread& thread, metadata_id receiver, metadata_id resolved);
} // namespace detail

/// The fast path for a method that has a `vtable_index`; gives the selected method's id.
JVMKIT_INLINE auto select_virtual(auto& o, auto receiver_id, std::uint32_t vtable_index) {
    const word entry = sizeof(java_class) + word{vtable_index} * sizeof(method*);
    return o.template load_constant<metadata_id>(o.to_address(receiver_id) + entry);
}

/// The fast path for a method that an interface declares. A receiver that does not implement that interface selects a
/// method that throws `IncompatibleClassChangeError`.
JVMKIT_INLINE auto select_interface(auto& o, auto receiver_id, auto resolved_id, std::uint32_t selector) {
    const auto cache =
        o.to_address(o.template load<word>(o.to_address(receiver_id) + offsetof(java_class, selections)));
    const auto index = o.template load<word>(cache) & word{selector};
    const auto entry = o.template load<word>(cache + (index << 3U) + sizeof(interface_cache));
    return o.if_unlikely(
        o.to_uint32(entry) != resolved_id,
        [&]() JVMKIT_INLINE_LAMBDA { return o.call_leaf(detail::select_and_cache, receiver_id, resolved_id); },
        [&]() JVMKIT_INLINE_LAMBDA { return o.to_uint32(entry >> 32U); });
}

} // namespace jvmkit
