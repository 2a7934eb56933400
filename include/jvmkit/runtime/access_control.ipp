// Access control (JVMS 5.4.4).

#include <jvmkit/runtime/resolution.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

bool lists_as_member(const java_class& host, const java_class& type) {
    const classfile::constant_pool& pool = host.file.pool;
    return same_package(host, type) &&
           std::ranges::any_of(classfile::nest_members(pool, host.file.attributes),
                               [&](std::uint16_t index) { return pool.class_name(index) == type.name; });
}

bool are_nestmates(java_thread& thread, java_class& first, java_class& second) {
    const java_class& host = nest_host_of(thread, first);
    return !thread.failed() && &host == &nest_host_of(thread, second) && !thread.failed();
}

bool can_access_protected(const java_class& referrer, const member& target, const java_class& through) {
    if (through.is_array() && target.name() == "clone")
        return true;
    return is_subtype(referrer, *target.holder) &&
           (target.flags.is_static() || is_subtype(through, referrer) || is_subtype(referrer, through));
}

} // namespace

bool same_package(const java_class& first, const java_class& second) {
    return first.loader == second.loader && classfile::package_of(first.name) == classfile::package_of(second.name);
}

bool can_access(runtime& vm, const java_class& referrer, const java_class& target) {
    const java_class& element = element_class(target);
    if (referrer.privileged || element.is_primitive())
        return true;
    if (!element.flags.is_public())
        return same_package(referrer, element);
    return (referrer.loader == element.loader && referrer.module == element.module) ||
           vm.library.module_access_error(referrer, element).empty();
}

bool can_access(java_thread& thread, java_class& referrer, const member& target, const java_class& through) {
    if (target.flags.is_public() || target.holder == &referrer || referrer.privileged)
        return true;
    if (target.flags.is_private())
        return are_nestmates(thread, referrer, *target.holder);
    return same_package(referrer, *target.holder) ||
           (target.flags.is_protected() && can_access_protected(referrer, target, through));
}

java_class& nest_host_of(java_thread& thread, java_class& type) {
    if (java_class* known = type.nest_host.load(std::memory_order_acquire))
        return *known;
    java_class* host = &type;
    const bool has_file = !type.file.bytes.empty();
    if (const std::uint16_t index = has_file ? classfile::nest_host_index(type.file.pool, type.file.attributes) : 0) {
        java_class* claimed = resolve_class(thread, type, index);
        if (claimed != nullptr && !claimed->is_array() && lists_as_member(*claimed, type))
            host = claimed;
        if (claimed == nullptr) {
            if (is_pending(thread, "java/lang/VirtualMachineError"))
                return type;
            take_exception(thread);
        }
    }
    java_class* earlier = nullptr;
    return type.nest_host.compare_exchange_strong(earlier, host) ? *host : *earlier;
}

} // namespace jvmkit
