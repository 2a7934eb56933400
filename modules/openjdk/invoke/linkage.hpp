#pragma once

#include <openjdk/library.hpp>

#include <span>

// The VM's half of java.lang.invoke. The `link_` functions are those of `class_library`.

namespace jvmkit::openjdk {

linked_call link_call_site(java_thread& thread, java_class& caller, std::uint16_t index);
linked_call link_polymorphic(java_thread& thread, java_class& caller, std::uint16_t index, method& generic);
reference link_constant(java_thread& thread, java_class& caller, std::uint16_t index);

/// Added to `java.lang.invoke.MemberName`: the `method*` or `field*` that it has resolved to.
inline constexpr injected_field member_name_fields[] = {{"vmtarget", "J"}};

/// Takes from a boot class being prepared what it contributes to the layout, if anything. So the layout is complete
/// before the first method handle exists, and a program that has none loads no class for it.
void update_handle_layout(method_handle_layout& layout, java_class& type);

/// The natives of `MethodHandleNatives`, and what `MethodHandle.invoke` does when it is called reflectively.
std::span<const builtin> invoke_builtins();

} // namespace jvmkit::openjdk
