#include <openjdk/invoke/member_name.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/selection.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/invoke/linkage.hpp>
#include <openjdk/reflection/members.hpp>
#include <openjdk/reflection/results.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

using classfile::reference_kind;

constexpr std::string_view member_name_class = "java/lang/invoke/MemberName";
const known_field<reference> member_holder{member_name_class, "clazz"};
const known_field<reference> member_text{member_name_class, "name"};
const known_field<reference> member_type{member_name_class, "type"};
const known_field<std::int32_t> member_flags{member_name_class, "flags"};
const known_field<member*> member_target{member_name_class, member_name_fields[0].name};
const known_field<reference> type_result{"java/lang/invoke/MethodType", "rtype"};
const known_field<reference> type_parameters{"java/lang/invoke/MethodType", "ptypes"};

/// `MemberName.flags` has these above the member's modifiers.
namespace flag {
constexpr std::int32_t method = 1 << 16;
constexpr std::int32_t constructor = 1 << 17;
constexpr std::int32_t field = 1 << 18;
constexpr std::int32_t caller_sensitive = 1 << 20;
constexpr std::int32_t trusted_final = 1 << 21;
constexpr int kind_shift = 24;
} // namespace flag

reference_kind kind_of(java_thread& thread, reference member_name) {
    return static_cast<reference_kind>(member_flags.get(thread, member_name) >> flag::kind_shift & 0xF);
}

void bind(java_thread& thread, reference member_name, member& target, const java_class& holder, reference_kind kind,
          std::int32_t flags) {
    member_holder.set(thread, member_name, *holder.mirror);
    member_flags.set(thread, member_name, flags | target.flags.bits | static_cast<int>(kind) << flag::kind_shift);
    member_target.set(thread, member_name, &target);
}

reference_kind call_kind(const method& target, const java_class& through, bool exactly) {
    if (target.flags.is_static())
        return reference_kind::invoke_static;
    if (exactly || is_constructor(target) || target.flags.has_any(access_flags::private_ | access_flags::final_) ||
        target.holder->flags.is_final())
        return reference_kind::invoke_special;
    return target.holder->is_interface() && through.is_interface() ? reference_kind::invoke_interface
                                                                   : reference_kind::invoke_virtual;
}

std::string mirror_descriptor(java_thread& thread, reference mirror) {
    const java_class& type = reflected_class(*thread.vm, mirror);
    return type.is_primitive() ? std::string{descriptor_char(type.primitive_type)}
                               : classfile::descriptor_of(type.name);
}

/// The descriptor for a member name's type, which is a `Class`, a `MethodType` or already a `String`.
std::string type_descriptor(java_thread& thread, reference type) {
    const java_class& form = class_of(thread, type);
    if (&form == thread.vm->core.string)
        return string_text(thread, type);
    if (&form == thread.vm->core.class_)
        return mirror_descriptor(thread, type);

    std::string text = "(";
    const reference parameters = type_parameters.get(thread, type);
    for (std::int32_t i = 0, count = array_length(thread, parameters); i < count; ++i)
        text += mirror_descriptor(thread, read_element(thread, parameters, i));
    return text + ')' + mirror_descriptor(thread, type_result.get(thread, type));
}

/// One attempt to resolve a member name.
struct member_resolver {
    java_thread& thread;
    const rooted& member_name;
    java_class* caller;
    bool speculative;
    java_class& named = reflected_class(*thread.vm, member_holder.get(thread, *member_name));
    reference_kind kind = kind_of(thread, *member_name);
    std::string name = string_text(thread, member_text.get(thread, *member_name));
    std::string descriptor = type_descriptor(thread, member_type.get(thread, *member_name));

    bool resolve() const {
        return link_class(thread, named) && (kind <= reference_kind::put_static ? resolve_field() : resolve_method());
    }

    /// The JDK itself checks access to a field, and whether it is static.
    bool resolve_field() const {
        field* target = find_field(named, name, descriptor);
        if (target == nullptr) {
            if (!speculative)
                throw_new(thread, "java/lang/NoSuchFieldError", name);
            return false;
        }
        bind_member_name(thread, *member_name, *target, kind >= reference_kind::put_field);
        return true;
    }

    bool resolve_method() const {
        if (kind == (named.is_interface() ? reference_kind::invoke_virtual : reference_kind::invoke_interface))
            return fail("IncompatibleClassChangeError", named.is_interface()
                                                            ? "Found interface, but class was expected: "
                                                            : "Found class, but interface was expected: ");
        method* target = find();
        if (target == nullptr)
            return fail("NoSuchMethodError", "");
        if (caller != nullptr && !can_access(thread, *caller, *target, named))
            return fail("IllegalAccessError", fmt::format("class {} tried to access method ", external_name(*caller)));
        if (target->flags.is_static() != (kind == reference_kind::invoke_static))
            return fail("IncompatibleClassChangeError",
                        target->flags.is_static() ? "Expected instance not static method " : "Expected static method ");
        if (kind == reference_kind::invoke_special && !is_constructor(*target))
            return resolve_special(*target);
        bind_member_name(thread, *member_name, *target, named);
        return true;
    }

    bool resolve_special(method& resolved) const {
        if (resolved.flags.is_abstract())
            return fail("AbstractMethodError", "");
        method& selected = caller != nullptr ? select_special(*thread.vm, *caller, named, resolved) : resolved;
        bind_member_name(thread, *member_name, selected, named, true);
        return true;
    }

    method* find() const {
        if (name.starts_with('<'))
            return name == "<init>" ? find_declared_method(named, name, descriptor) : nullptr;
        // Of the polymorphic methods, only those that the VM supplies exist at every type. The JDK spins the others.
        if (method* generic = find_polymorphic_method(named, name))
            return generic->intrinsic_id != intrinsic::none ? &polymorphic_instance(*thread.vm, *generic, descriptor)
                                                            : nullptr;
        return find_method(named, name, descriptor);
    }

    /// The JDK probes for pregenerated lambda forms all the time, so a speculative failure makes no exception.
    bool fail(std::string_view error, std::string_view message) const {
        if (!speculative)
            throw_new(thread, fmt::format("java/lang/{}", error),
                      fmt::format("{}'{}'", message, classfile::java_method_name(named.name, name, descriptor)));
        return false;
    }
};

} // namespace

void bind_member_name(java_thread& thread, reference member_name, method& target, java_class& through, bool exactly) {
    const reference_kind kind = call_kind(target, through, exactly);
    // A virtual call names a class, even where that inherits the method from an interface.
    const bool inherited = kind == reference_kind::invoke_virtual && target.holder->is_interface();
    bind(thread, member_name, target, inherited ? through : *target.holder, kind,
         (is_constructor(target) ? flag::constructor : flag::method) |
             (target.caller_sensitive ? flag::caller_sensitive : 0));
}

void bind_member_name(java_thread& thread, reference member_name, field& target, bool for_writing) {
    const reference_kind of_static = for_writing ? reference_kind::put_static : reference_kind::get_static;
    const reference_kind of_instance = for_writing ? reference_kind::put_field : reference_kind::get_field;
    bind(thread, member_name, target, *target.holder, target.flags.is_static() ? of_static : of_instance,
         flag::field | (is_trusted_final(target) ? flag::trusted_final : 0));
}

method& named_method(java_thread& thread, reference member_name) {
    return static_cast<method&>(*member_target.get(thread, member_name));
}

field& named_field(java_thread& thread, reference member_name) {
    return static_cast<field&>(*member_target.get(thread, member_name));
}

bool resolve_member_name(java_thread& thread, const rooted& member_name, java_class* caller, bool speculative) {
    if (member_target.get(thread, *member_name) != nullptr ||
        member_resolver{thread, member_name, caller, speculative}.resolve())
        return true;
    if (speculative)
        take_exception(thread);
    return false;
}

void expand_member_name(java_thread& thread, const rooted& member_name) {
    const member* target = member_target.get(thread, *member_name);
    if (target == nullptr)
        return throw_new(thread, "java/lang/InternalError", "nothing to expand");
    const auto supply = [&](const known_field<reference>& which, std::string_view text) {
        if (!which.get(thread, *member_name))
            if (const reference string = name_string(thread, text))
                which.set(thread, *member_name, string);
    };
    supply(member_text, target->name());
    supply(member_type, target->descriptor());
}

reference describe_member_name(java_thread& thread, const rooted& member_name) {
    const reference_kind kind = kind_of(thread, *member_name);
    std::int64_t index = -1;
    rooted target{thread, *member_name};
    if (kind <= reference_kind::put_static) {
        index = named_field(thread, *member_name).offset;
        target.set(member_holder.get(thread, *member_name));
    } else if (kind == reference_kind::invoke_virtual || kind == reference_kind::invoke_interface) {
        const method& called = named_method(thread, *member_name);
        index = called.holder->is_interface() ? called.selector : called.vtable_index;
    }
    const rooted boxed_index{thread, box(thread, slot::of(index), value_type::long_)};
    return tuple_of(thread, boxed_index, target);
}

} // namespace jvmkit::openjdk
