#pragma once

#include <jvmkit/runtime/runtime.hpp>

// java.lang.invoke.MemberName: a symbolic reference, which the VM resolves in place.

namespace jvmkit::openjdk {

/// Makes a member name stand for a method, as `through` inherits it. Unless `exactly`, a method that can be overridden
/// is selected by the receiver. Reaches no safepoint, nor do the next three.
void bind_member_name(java_thread& thread, reference member_name, method& target, java_class& through,
                      bool exactly = false);
void bind_member_name(java_thread& thread, reference member_name, field& target, bool for_writing = false);

/// What a resolved member name stands for.
method& named_method(java_thread& thread, reference member_name);
field& named_field(java_thread& thread, reference member_name);

/// Resolves a member name as bytecode in `caller` would be; a null `caller` may access anything. A failure throws,
/// unless the attempt is `speculative`.
bool resolve_member_name(java_thread& thread, const rooted& member_name, java_class* caller, bool speculative);

/// Supplies the name and the type of one that the VM has bound.
void expand_member_name(java_thread& thread, const rooted& member_name);

/// The `{index, target}` pair that the JDK's assertions examine.
reference describe_member_name(java_thread& thread, const rooted& member_name);

} // namespace jvmkit::openjdk
