// The up-calls by which the JDK links dynamic call sites, polymorphic calls and constants (JVMS 5.4.3.5 and 5.4.3.6).

#include <openjdk/invoke/linkage.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <openjdk/invoke/member_name.hpp>
#include <openjdk/reflection/results.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

using classfile::constant_tag;

constexpr std::string_view natives = "java/lang/invoke/MethodHandleNatives";
const known_method find_method_type{natives, "findMethodHandleType",
                                    "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
const known_method link_handle{
    natives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
const known_method link_method{natives, "linkMethod",
                               "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                               "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
const known_method link_site{natives, "linkCallSite",
                             "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                             "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
const known_method link_dynamic{natives, "linkDynamicConstant",
                                "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                "Ljava/lang/Object;)Ljava/lang/Object;"};

// Like those of results.hpp, these functions do nothing while an exception is pending.

reference accessible_type(java_thread& thread, java_class& caller, std::string_view descriptor) {
    const java_class* type = thread.failed() ? nullptr : load_type(thread, *caller.loader, descriptor);
    if (type == nullptr || type->is_primitive() || can_access(*thread.vm, caller, *type))
        return mirror_of(type);
    throw_new(thread, "java/lang/IllegalAccessError",
              fmt::format("failed to access class {} from class {}", external_name(*type), external_name(caller)));
    return {};
}

/// A `MethodType` for a method descriptor, and a `Class` for a field descriptor.
reference described_type(java_thread& thread, java_class& caller, std::string_view descriptor) {
    if (!descriptor.starts_with('('))
        return accessible_type(thread, caller, descriptor);
    const auto resolve = [&](classfile::described_type type) {
        return accessible_type(thread, caller, type.descriptor);
    };
    const classfile::method_descriptor signature{descriptor};
    const rooted parameters{thread, map_to_array(thread, class_class, signature, resolve)};
    const reference result = resolve(signature.return_type());
    return find_method_type.call<reference>(thread, result, parameters);
}

reference loadable_constant(java_thread& thread, java_class& caller, std::uint16_t index) {
    if (thread.failed())
        return {};
    const classfile::constant_pool& pool = caller.file.pool;
    switch (pool.tag(index)) {
    case constant_tag::integer: return box(thread, slot::of(pool.integer(index)), value_type::int_);
    case constant_tag::long_: return box(thread, slot::of(pool.long_(index)), value_type::long_);
    case constant_tag::float_: return box(thread, slot::of(pool.float_(index)), value_type::float_);
    case constant_tag::double_: return box(thread, slot::of(pool.double_(index)), value_type::double_);
    default:
        const reference* root = resolve_constant(thread, caller, index);
        return root != nullptr ? *root : reference{};
    }
}

/// In the form that the JDK handles fastest: null for none, a lone one as itself, and otherwise an array.
reference static_arguments(java_thread& thread, java_class& caller, classfile::index_list indexes) {
    const auto resolve = [&](std::uint16_t index) { return loadable_constant(thread, caller, index); };
    if (indexes.empty())
        return {};
    // Only a dynamic constant can be null or an array, and so be mistaken for one of the other forms.
    if (indexes.size() == 1 && caller.file.pool.tag(indexes[0]) != constant_tag::dynamic)
        return resolve(indexes[0]);
    return map_to_array(thread, object_class, indexes, resolve);
}

/// Runs the bootstrap method of a call site or dynamic constant, by way of `linker`.
reference bootstrap(java_thread& thread, java_class& caller, std::uint16_t index, const known_method& linker,
                    const auto&... appendix) {
    const classfile::dynamic_constant site = caller.file.pool.dynamic(index);
    const classfile::bootstrap_method& specifier = caller.file.bootstrap_methods[site.bootstrap_index];
    const rooted handle{thread, loadable_constant(thread, caller, specifier.method_handle_index)};
    const rooted name{thread, name_string(thread, site.name)};
    const rooted type{thread, described_type(thread, caller, site.descriptor)};
    const rooted arguments{thread, static_arguments(thread, caller, specifier.arguments)};
    return linker.call<reference>(thread, *caller.mirror, index, handle, name, type, arguments, appendix...);
}

reference method_handle_constant(java_thread& thread, java_class& caller, std::uint16_t index) {
    const classfile::constant_pool& pool = caller.file.pool;
    const auto [kind, member_index] = pool.method_handle(index);
    const classfile::member_constant named = pool.member_ref(member_index);
    const java_class* holder = resolve_class(thread, caller, named.class_index);
    if (holder == nullptr)
        return {};
    if (pool.tag(member_index) ==
        (holder->is_interface() ? constant_tag::method_ref : constant_tag::interface_method_ref)) {
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  fmt::format("Inconsistent constant pool data in classfile for class {}. Method '{}' at index {} "
                              "has the wrong kind of reference",
                              external_name(caller), named.name, index));
        return {};
    }
    const rooted name{thread, name_string(thread, named.name)};
    const rooted type{thread, described_type(thread, caller, named.descriptor)};
    return link_handle.call<reference>(thread, *caller.mirror, kind, *holder->mirror, name, type);
}

/// Runs an up-call that gives an invoker, and leaves its appendix in a one-element array.
linked_call link_invoker(java_thread& thread, function_ref<reference(const rooted&)> link) {
    const rooted appendix{thread, object_class.new_array(thread, 1)};
    const reference member_name = appendix ? link(appendix) : reference{};
    if (!member_name)
        return {};
    method& invoker = named_method(thread, member_name);
    if (!initialize_class(thread, *invoker.holder))
        return {};
    return {&invoker, read_element(thread, *appendix, 0)};
}

} // namespace

linked_call link_call_site(java_thread& thread, java_class& caller, std::uint16_t index) {
    return link_invoker(thread,
                        [&](const rooted& appendix) { return bootstrap(thread, caller, index, link_site, appendix); });
}

linked_call link_polymorphic(java_thread& thread, java_class& caller, std::uint16_t index, method& generic) {
    const std::string_view descriptor = caller.file.pool.member_ref(index).descriptor;
    if (generic.intrinsic_id != intrinsic::none)
        return {&polymorphic_instance(*thread.vm, generic, descriptor), {}};
    return link_invoker(thread, [&](const rooted& appendix) {
        const rooted name{thread, name_string(thread, generic.name())};
        const rooted type{thread, described_type(thread, caller, descriptor)};
        return link_method.call<reference>(thread, *caller.mirror, classfile::reference_kind::invoke_virtual,
                                           *generic.holder->mirror, name, type, appendix);
    });
}

reference link_constant(java_thread& thread, java_class& caller, std::uint16_t index) {
    // A dynamic constant may be among its own arguments.
    if (!check_native_stack(thread))
        return {};
    switch (caller.file.pool.tag(index)) {
    case constant_tag::method_type: return described_type(thread, caller, caller.file.pool.method_type(index));
    case constant_tag::method_handle: return method_handle_constant(thread, caller, index);
    default: return bootstrap(thread, caller, index, link_dynamic);
    }
}

void update_handle_layout(method_handle_layout& layout, java_class& type) {
    if (type.name == "java/lang/invoke/MethodHandle")
        layout.form = find_declared_field(type, "form")->offset;
    else if (type.name == "java/lang/invoke/LambdaForm")
        layout.entry = find_declared_field(type, "vmentry")->offset;
    else if (type.name == "java/lang/invoke/MemberName")
        layout.target = find_declared_field(type, member_name_fields[0].name)->offset;
}

} // namespace jvmkit::openjdk
