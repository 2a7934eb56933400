// The natives of MethodHandleNatives and MethodHandle.

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <openjdk/invoke/linkage.hpp>
#include <openjdk/invoke/member_name.hpp>
#include <openjdk/reflection/members.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

const known_field<reference> call_site_target{"java/lang/invoke/CallSite", "target"};

slot init(java_thread& thread, method&, const slot* arguments) {
    const auto member_name = arguments[0].as<reference>();
    const auto reflected = arguments[1].as<reference>();
    if (is_reflected_field(thread, reflected)) {
        bind_member_name(thread, member_name, reflected_field(thread, reflected));
        return {};
    }
    // A polymorphic method stays unbound, which tells the JDK to spin an invoker for it.
    method& target = reflected_method(thread, reflected);
    if (find_polymorphic_method(*target.holder, target.name()) != &target)
        bind_member_name(thread, member_name, target, *target.holder);
    return {};
}

slot expand(java_thread& thread, method&, const slot* arguments) {
    expand_member_name(thread, rooted{thread, arguments[0].as<reference>()});
    return {};
}

slot resolve(java_thread& thread, method&, const slot* arguments) {
    const rooted member_name{thread, arguments[0].as<reference>()};
    const auto caller_mirror = arguments[1].as<reference>();
    java_class* caller = caller_mirror ? &reflected_class(*thread.vm, caller_mirror) : nullptr;
    return resolve_member_name(thread, member_name, caller, arguments[3].as<bool>()) ? slot::of(*member_name) : slot{};
}

slot describe(java_thread& thread, method&, const slot* arguments) {
    return slot::of(describe_member_name(thread, rooted{thread, arguments[0].as<reference>()}));
}

slot field_offset(java_thread& thread, method&, const slot* arguments) {
    return slot::of<word>(named_field(thread, arguments[0].as<reference>()).offset);
}

slot static_base(java_thread& thread, method&, const slot* arguments) {
    return slot::of(*named_field(thread, arguments[0].as<reference>()).holder->mirror);
}

slot set_target(java_thread& thread, method&, const slot* arguments) {
    thread.vm->heap->exchange(thread, arguments[0].as<reference>(), call_site_target.offset(),
                              arguments[1].as<reference>());
    return {};
}

slot refuse_reflective_call(java_thread& thread, method& called, const slot*) {
    throw_new(thread, "java/lang/UnsupportedOperationException",
              fmt::format("MethodHandle.{} cannot be invoked reflectively", called.name()));
    return {};
}

constexpr std::string_view natives = "java/lang/invoke/MethodHandleNatives";
constexpr std::string_view handle = "java/lang/invoke/MethodHandle";

constexpr builtin builtins[] = {
    {natives, "registerNatives", "", do_nothing},
    {natives, "init", "", init},
    {natives, "expand", "", expand},
    {natives, "resolve", "", resolve},
    {natives, "getMemberVMInfo", "", describe},
    {natives, "objectFieldOffset", "", field_offset},
    {natives, "staticFieldOffset", "", field_offset},
    {natives, "staticFieldBase", "", static_base},
    {natives, "setCallSiteTargetNormal", "", set_target},
    {natives, "setCallSiteTargetVolatile", "", set_target},
    {natives, "clearCallSiteContext", "", do_nothing}, // The VM keeps nothing there.
    {natives, "getNamedCon", "", do_nothing},          // Nor has it a table of constants for the JDK to compare.
    {handle, "invoke", "", refuse_reflective_call},
    {handle, "invokeExact", "", refuse_reflective_call},
};

} // namespace

std::span<const builtin> invoke_builtins() {
    return builtins;
}

} // namespace jvmkit::openjdk
