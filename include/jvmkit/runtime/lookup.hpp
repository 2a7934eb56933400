#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <string>
#include <string_view>

// Finding members by name. Nothing here throws or reaches a safepoint; absence is null.

namespace jvmkit {

/// Among a class's own members. An empty descriptor matches any, and then injected fields are found too.
field* find_declared_field(java_class& type, std::string_view name, std::string_view descriptor = {});
method* find_declared_method(java_class& type, std::string_view name, std::string_view descriptor);

/// As resolution searches supertypes (JVMS 5.4.3.2 to 5.4.3.4), for a class or an interface.
field* find_field(java_class& type, std::string_view name, std::string_view descriptor);
method* find_method(java_class& type, std::string_view name, std::string_view descriptor);

/// The signature-polymorphic method of this name that `type` declares (JVMS 2.9.3).
method* find_polymorphic_method(java_class& type, std::string_view name);

/// A hidden method that stands for a polymorphic one at one descriptor. It keeps the `intrinsic_id` of `generic`, and
/// is not native. There is one for each name and erased descriptor.
method& polymorphic_instance(runtime& vm, method& generic, std::string_view descriptor);

/// What an array class holds in its last dimension; any other class itself.
const java_class& element_class(const java_class& type);

/// As `Class.getName` spells it.
std::string external_name(const java_class& type);
/// As linkage errors spell it: `int java.lang.String.indexOf(int, int)`.
std::string external_name(const method& target);

} // namespace jvmkit
