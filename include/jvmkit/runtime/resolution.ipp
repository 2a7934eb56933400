#include <jvmkit/runtime/resolution.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/strings.hpp>

#include <fmt/core.h>

namespace jvmkit {
namespace {

using classfile::constant_tag;

constexpr metadata_id failed_bit = 1;

/// Runs `attempt` unless the entry has an outcome. The first success or linkage error stands, whichever thread had it.
template <class Target>
Target* resolve_once(java_thread& thread, java_class& referrer, std::uint16_t index, auto attempt) {
    std::atomic<metadata_id>& entry = referrer.resolved[index];
    metadata_id outcome = entry.load(std::memory_order_acquire);
    if (outcome == 0) {
        metadata_id ours = id_of(attempt());
        if (ours == 0) {
            if (!is_pending(thread, "java/lang/LinkageError"))
                return nullptr;
            ours = id_of(referrer.home->roots.acquire(take_exception(thread))) | failed_bit;
        }
        if (entry.compare_exchange_strong(outcome, ours))
            outcome = ours;
        else if (std::is_same_v<Target, reference> || (ours & failed_bit) != 0)
            referrer.home->roots.release(from_id<reference>(ours & ~failed_bit));
    }
    if ((outcome & failed_bit) == 0)
        return from_id<Target>(outcome);
    thread.exception = *from_id<reference>(outcome & ~failed_bit);
    return nullptr;
}

[[gnu::cold]] std::nullptr_t fail(java_thread& thread, std::string_view error_class, std::string_view message) {
    throw_new(thread, error_class, message);
    return nullptr;
}

/// The format check does not look at the indexes in bytecode.
[[gnu::cold]] std::nullptr_t reject_index(java_thread& thread, const java_class& referrer, std::uint16_t index) {
    return fail(thread, "java/lang/VerifyError",
                fmt::format("Illegal type at constant pool entry {} in class {}", index, external_name(referrer)));
}

[[gnu::cold]] std::nullptr_t deny(java_thread& thread, const java_class& referrer, const member& target,
                                  std::string_view description) {
    if (thread.failed())
        return nullptr;
    const std::string_view access = target.flags.is_private()     ? "private "
                                    : target.flags.is_protected() ? "protected "
                                                                  : "";
    return fail(thread, "java/lang/IllegalAccessError",
                fmt::format("class {} tried to access {}{}", external_name(referrer), access, description));
}

java_class* link_class_reference(java_thread& thread, java_class& referrer, std::string_view name) {
    if (referrer.hidden && name == referrer.file.name)
        return &referrer;
    java_class* type = load_class(thread, *referrer.loader, name);
    if (type == nullptr || can_access(*thread.vm, referrer, *type))
        return type;
    const java_class& element = element_class(*type);
    return fail(thread, "java/lang/IllegalAccessError",
                element.flags.is_public() ? thread.vm->library.module_access_error(referrer, element)
                                          : fmt::format("failed to access class {} from class {}",
                                                        external_name(element), external_name(referrer)));
}

field* link_field_reference(java_thread& thread, java_class& referrer, const classfile::member_constant& wanted) {
    java_class* named = resolve_class(thread, referrer, wanted.class_index);
    if (named == nullptr)
        return nullptr;
    field* found = find_field(*named, wanted.name, wanted.descriptor);
    if (found == nullptr)
        return fail(thread, "java/lang/NoSuchFieldError", wanted.name);
    if (!can_access(thread, declared_class(referrer), *found, *named))
        return deny(thread, referrer, *found, fmt::format("field {}.{}", external_name(*found->holder), wanted.name));
    return constrain_loaders(thread, referrer, *found) ? found : nullptr;
}

method* link_method_reference(java_thread& thread, java_class& referrer, const classfile::member_constant& wanted,
                              bool of_interface) {
    java_class* named = resolve_class(thread, referrer, wanted.class_index);
    if (named == nullptr)
        return nullptr;
    if (named->is_interface() != of_interface)
        return fail(thread, "java/lang/IncompatibleClassChangeError",
                    fmt::format("Found {} {}, but {} was expected", of_interface ? "class" : "interface",
                                external_name(*named), of_interface ? "interface" : "class"));

    method* found = find_method(*named, wanted.name, wanted.descriptor);
    for (java_class* at = named; found == nullptr && at != nullptr; at = at->super)
        found = find_polymorphic_method(*at, wanted.name);
    if (found == nullptr)
        return fail(thread, "java/lang/NoSuchMethodError",
                    fmt::format("'{}'", classfile::java_method_name(named->name, wanted.name, wanted.descriptor)));
    if (!can_access(thread, declared_class(referrer), *found, *named))
        return deny(thread, referrer, *found, fmt::format("method '{}'", external_name(*found)));
    return constrain_loaders(thread, referrer, *found) ? found : nullptr;
}

reference* resolve_object(java_thread& thread, java_class& referrer, std::uint16_t index, auto make) {
    return resolve_once<reference>(thread, referrer, index, [&]() -> reference* {
        const reference value = make();
        return thread.failed() ? nullptr : referrer.home->roots.acquire(value);
    });
}

} // namespace

java_class* resolve_class(java_thread& thread, java_class& referrer, std::uint16_t index) {
    const classfile::constant_pool& pool = referrer.file.pool;
    if (pool.tag(index) != constant_tag::class_)
        return reject_index(thread, referrer, index);
    return resolve_once<java_class>(thread, referrer, index,
                                    [&] { return link_class_reference(thread, referrer, pool.class_name(index)); });
}

field* resolve_field(java_thread& thread, java_class& referrer, std::uint16_t index) {
    const classfile::constant_pool& pool = referrer.file.pool;
    if (pool.tag(index) != constant_tag::field_ref)
        return reject_index(thread, referrer, index);
    return resolve_once<field>(thread, referrer, index,
                               [&] { return link_field_reference(thread, referrer, pool.member_ref(index)); });
}

method* resolve_method(java_thread& thread, java_class& referrer, std::uint16_t index) {
    const classfile::constant_pool& pool = referrer.file.pool;
    const bool of_interface = pool.tag(index) == constant_tag::interface_method_ref;
    if (!of_interface && pool.tag(index) != constant_tag::method_ref)
        return reject_index(thread, referrer, index);
    return resolve_once<method>(thread, referrer, index, [&] {
        return link_method_reference(thread, referrer, pool.member_ref(index), of_interface);
    });
}

reference* resolve_constant(java_thread& thread, java_class& referrer, std::uint16_t index) {
    const classfile::constant_pool& pool = referrer.file.pool;
    switch (pool.tag(index)) {
    case constant_tag::class_: {
        const java_class* type = resolve_class(thread, referrer, index);
        return type != nullptr ? type->mirror : nullptr;
    }
    case constant_tag::string:
        return resolve_object(thread, referrer, index, [&] { return intern(thread, pool.string(index)); });
    case constant_tag::method_type:
    case constant_tag::method_handle:
    case constant_tag::dynamic:
        return resolve_object(thread, referrer, index,
                              [&] { return thread.vm->library.link_constant(thread, referrer, index); });
    default: return reject_index(thread, referrer, index);
    }
}

} // namespace jvmkit
