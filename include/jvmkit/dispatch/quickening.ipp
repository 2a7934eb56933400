#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/dispatch/folding.hpp>
#include <jvmkit/dispatch/quickening.hpp>
#include <jvmkit/dispatch/transitions.hpp>
#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/selection.hpp>

#include <fmt/core.h>

namespace jvmkit::interpreter {
namespace {

constexpr std::string_view incompatible_change = "java/lang/IncompatibleClassChangeError";
constexpr std::string_view illegal_access = "java/lang/IllegalAccessError";

/// From this class-file version on, only initializers may write final fields.
constexpr std::uint16_t strict_finals_version = 53;

/// In the `appendix` of a dynamic call site that has no target: the rest is the root slot of its error.
constexpr metadata_id failed_bit = 1;

/// The instruction that is being resolved, and the ways on from it.
struct unresolved_site {
    explicit unresolved_site(java_thread& running)
        : thread(running),
          top(*top_frame(running)),
          at(const_cast<instruction&>(*top.pc)),
          caller(*top.code->owner),
          holder(*caller.holder) {}

    /// Racing threads write the same payload.
    position quicken(opcode op, auto payload) const {
        __atomic_store_n(&at.constant, std::bit_cast<word>(payload), __ATOMIC_RELAXED);
        return quicken(op);
    }
    position quicken(opcode op) const {
        const bool knows_target = op == opcode::call_static || op == opcode::call_direct;
        change_form(*top.code, at, knows_target ? choose_call_form(*at.site, op) : form_of(op));
        return {&at, top.slots()};
    }
    position done() const { return thread.failed() ? unwind(thread) : position{&at + 1, top.slots()}; }
    position raise(std::string_view error, std::string_view message) const {
        throw_new(thread, error, message);
        return unwind(thread);
    }
    slot& operand() const { return top.slots()[at.a]; }

    java_thread& thread;
    frame& top;
    instruction& at;
    method& caller;
    java_class& holder;
};

// Fields.

/// The typed forms follow their `resolve_` opcode.
opcode typed_access(opcode unresolved, bool writes, const field& target) {
    // By `value_type`: void, boolean, byte, char, short, int, long, float, double, reference.
    constexpr std::uint8_t loads[] = {0, 1, 1, 2, 3, 4, 5, 4, 5, 6}, stores[] = {0, 1, 2, 3, 3, 4, 5, 4, 5, 6};
    constexpr int volatile_form = 7;
    static_assert(int(opcode::resolve_get_field) + volatile_form == int(opcode::get_field_volatile));
    static_assert(int(opcode::resolve_put_static) + volatile_form == int(opcode::put_static_volatile));
    const int steps = target.flags.is_volatile() ? volatile_form : (writes ? stores : loads)[int(target.type)];
    return static_cast<opcode>(static_cast<int>(unresolved) + steps);
}

std::string_view staticness(bool is_static) {
    return is_static ? "static" : "non-static";
}

/// Why `caller` may not write a final field; empty if it may.
std::string final_write_error(const method& caller, const field& target) {
    const bool is_static = target.flags.is_static();
    const std::string_view initializer = is_static ? "<clinit>" : "<init>";
    const bool own = &declared_class(*caller.holder) == target.holder;
    if (own && (caller.name() == initializer || caller.holder->file.major_version < strict_finals_version))
        return {};
    const std::string reason =
        own ? fmt::format("method ({}) than the initializer method {} ", caller.name(), initializer)
            : fmt::format("class ({}) than the field's declaring class", external_name(*caller.holder));
    return fmt::format("Update to {} final field {}.{} attempted from a different {}", staticness(is_static),
                       external_name(*target.holder), target.name(), reason);
}

// Calls.

position quicken_to_call(const unresolved_site& site, opcode op, const method& target) {
    site.at.site->target.store(id_of(&target), std::memory_order_release);
    return site.quicken(op);
}

position link_static(const unresolved_site& site, method& target) {
    if (!initialize_class(site.thread, *target.holder))
        return unwind(site.thread);
    if (target.holder->is_initialized())
        return quicken_to_call(site, opcode::call_static, target);
    site.at.site->target.store(id_of(&target), std::memory_order_release);
    return call_from_site(site.thread, &target);
}

position link_special(const unresolved_site& site, method& resolved) {
    java_class* named = resolve_class(site.thread, site.holder, site.holder.file.pool.first_index(site.at.c));
    if (named == nullptr)
        return unwind(site.thread);
    if (resolved.name() == "<init>" && resolved.holder != named)
        return site.raise("java/lang/NoSuchMethodError",
                          fmt::format("{}: method '{}' not found", external_name(*named),
                                      classfile::java_method_name({}, resolved.name(), resolved.descriptor())));
    return quicken_to_call(site, opcode::call_direct,
                           select_special(*site.thread.vm, declared_class(site.holder), *named, resolved));
}

/// Selection is what checks the receiver, so even a private method, or one of `Object`, goes through it.
position link_interface(const unresolved_site& site, method& resolved) {
    java_class& named = *resolved_entry<java_class>(site.holder, site.holder.file.pool.first_index(site.at.c));
    method& target = resolved.holder == &named ? resolved : inherited_by_interface(*site.thread.vm, named, resolved);
    return quicken_to_call(site, opcode::call_interface, target);
}

/// For `invokevirtual`, whose class may inherit the method from an interface.
opcode dispatching_opcode(const method& resolved) {
    if (resolved.flags.is_private() || resolved.flags.is_final() || resolved.holder->flags.is_final())
        return opcode::call_direct;
    if (resolved.holder->is_interface())
        return opcode::call_interface;
    return resolved.vtable_index == method::no_vtable_index ? opcode::call_direct : opcode::call_virtual;
}

/// Keeps the first outcome of linking a site, for every thread (JVMS 5.4.3.6). A null target means that `object` is
/// the error.
void record_outcome(const unresolved_site& site, const method* target, reference object) {
    class_home& home = *site.holder.home;
    call_site& call = *site.at.site;
    const std::scoped_lock lock(home.mutex);
    if (call.target != 0 || call.appendix != 0)
        return;
    if (object)
        call.appendix = id_of(home.roots.acquire(object)) | (target == nullptr ? failed_bit : 0);
    if (target != nullptr)
        home.depend_on(*target->holder);
    call.target = id_of(target);
}

position follow_outcome(const unresolved_site& site) {
    const metadata_id appendix = site.at.site->appendix;
    if ((appendix & failed_bit) == 0)
        return site.quicken(appendix != 0 ? opcode::call_with_appendix : opcode::call_static);
    site.thread.exception = *from_id<reference>(appendix & ~failed_bit);
    return unwind(site.thread);
}

position link_through_library(const unresolved_site& site, function_ref<linked_call()> link) {
    java_thread& thread = site.thread;
    if (site.at.site->target != 0 || (site.at.site->appendix & failed_bit) != 0)
        return follow_outcome(site);
    const linked_call linked = link();
    const rooted appendix(thread, linked.invoker != nullptr ? linked.appendix : reference{});
    const rooted invoker_class(thread, linked.invoker != nullptr ? *linked.invoker->holder->mirror : reference{});
    if (linked.invoker != nullptr && initialize_class(thread, *linked.invoker->holder))
        record_outcome(site, linked.invoker, *appendix);
    else if (is_pending(thread, "java/lang/LinkageError"))
        record_outcome(site, nullptr, take_exception(thread));
    else
        return unwind(thread);
    return follow_outcome(site);
}

position link_polymorphic(const unresolved_site& site, method& generic) {
    runtime& vm = *site.thread.vm;
    if (generic.intrinsic_id == intrinsic::none)
        return link_through_library(
            site, [&] { return vm.library.link_polymorphic(site.thread, site.holder, site.at.c, generic); });
    return quicken_to_call(site, generic.flags.is_static() ? opcode::call_static : opcode::call_direct,
                           polymorphic_instance(vm, generic, site.holder.file.pool.member_ref(site.at.c).descriptor));
}

bool is_polymorphic(method& resolved) {
    return resolved.flags.has_all(access_flags::native | access_flags::varargs) &&
           find_polymorphic_method(*resolved.holder, resolved.name()) == &resolved;
}

std::string_view staticness_complaint(opcode unresolved) {
    if (unresolved == opcode::resolve_call_static)
        return "Expected static method";
    return unresolved == opcode::resolve_call_virtual ? "Expecting non-static method"
                                                      : "Expected instance not static method";
}

// Classes.

position link_new_instance(const unresolved_site& site, java_class& type) {
    if (type.flags.is_abstract() || type.is_interface())
        return site.raise("java/lang/InstantiationError", external_name(type));
    if (type.kind == object_kind::mirror)
        return site.raise(illegal_access, external_name(type));
    if (!initialize_class(site.thread, type))
        return unwind(site.thread);
    if (type.is_initialized())
        return site.quicken(opcode::new_instance, &type);
    if (const reference made = new_instance(site.thread, type))
        site.operand() = slot::of(made);
    return site.done();
}

/// Null passes a type test without the type being resolved.
bool tests_null(const unresolved_site& site, opcode unresolved) {
    if (unresolved == opcode::resolve_check_cast)
        return !site.operand().as<reference>();
    if (unresolved != opcode::resolve_instance_of || site.top.slots()[site.at.b].as<reference>())
        return false;
    site.operand() = slot::of(false);
    return true;
}

} // namespace

position quicken_constant(java_thread& thread) {
    const unresolved_site site(thread);
    reference* root = resolve_constant(thread, site.holder, site.at.c);
    if (root == nullptr)
        return unwind(thread);
    const classfile::constant_pool& pool = site.holder.file.pool;
    const value_type type = pool.tag(site.at.c) == classfile::constant_tag::dynamic
                                ? classfile::type_of(pool.dynamic(site.at.c).descriptor)
                                : value_type::reference;
    if (type == value_type::reference)
        return site.quicken(opcode::constant_object, root);

    static_assert(int(opcode::constant_double) - int(opcode::constant_int) ==
                  int(value_type::double_) - int(value_type::int_));
    const auto op = static_cast<opcode>(int(opcode::constant_int) + int(stack_type(type)) - int(value_type::int_));
    const slot value = thread.vm->library.unbox(thread, *root, type);
    return thread.failed() ? unwind(thread) : site.quicken(op, value);
}

position quicken_field_access(java_thread& thread, opcode unresolved) {
    const unresolved_site site(thread);
    const bool is_static = unresolved == opcode::resolve_get_static || unresolved == opcode::resolve_put_static;
    const bool writes = unresolved == opcode::resolve_put_field || unresolved == opcode::resolve_put_static;
    const field* target = resolve_field(thread, site.holder, site.at.c);
    if (target == nullptr)
        return unwind(thread);
    if (target->flags.is_static() != is_static)
        return site.raise(incompatible_change, fmt::format("Expected {} field {}.{}", staticness(is_static),
                                                           external_name(*target->holder), target->name()));
    if (writes && target->flags.is_final())
        if (const std::string error = final_write_error(site.caller, *target); !error.empty())
            return site.raise(illegal_access, error);
    if (is_static && !initialize_class(thread, *target->holder))
        return unwind(thread);
    if (!is_static || target->holder->is_initialized())
        return site.quicken(typed_access(unresolved, writes, *target),
                            instruction::field_payload{target->offset, is_static ? id_of(target->holder->mirror) : 0});

    if (writes)
        write_field(thread, {}, *target, site.operand());
    else
        site.operand() = read_field(thread, {}, *target);
    return site.done();
}

position quicken_class_use(java_thread& thread, opcode unresolved) {
    const unresolved_site site(thread);
    if (unresolved == opcode::resolve_new_primitive_array)
        return site.quicken(opcode::new_array, thread.vm->core.primitive_arrays[site.at.c]);
    if (tests_null(site, unresolved))
        return site.done();
    java_class* type = resolve_class(thread, site.holder, site.at.c);
    if (type != nullptr && unresolved == opcode::resolve_new_reference_array)
        type = array_class_of(thread, *type);
    if (type == nullptr)
        return unwind(thread);
    switch (unresolved) {
    case opcode::resolve_new_instance: return link_new_instance(site, *type);
    case opcode::resolve_new_reference_array: return site.quicken(opcode::new_array, type);
    case opcode::resolve_check_cast: return site.quicken(opcode::check_cast, type);
    default: return site.quicken(opcode::instance_of, type);
    }
}

position quicken_call(java_thread& thread, opcode unresolved) {
    const unresolved_site site(thread);
    method* resolved = resolve_method(thread, site.holder, site.at.c);
    if (resolved == nullptr)
        return unwind(thread);
    if (resolved->flags.is_static() != (unresolved == opcode::resolve_call_static))
        return site.raise(incompatible_change,
                          fmt::format("{} '{}'", staticness_complaint(unresolved), external_name(*resolved)));
    if (is_polymorphic(*resolved))
        return link_polymorphic(site, *resolved);
    if (unresolved == opcode::resolve_call_static)
        return link_static(site, *resolved);
    if (unresolved == opcode::resolve_call_special)
        return link_special(site, *resolved);
    if (unresolved == opcode::resolve_call_interface)
        return link_interface(site, *resolved);
    return quicken_to_call(site, dispatching_opcode(*resolved), *resolved);
}

position quicken_dynamic_call(java_thread& thread) {
    const unresolved_site site(thread);
    return link_through_library(site,
                                [&] { return thread.vm->library.link_call_site(thread, site.holder, site.at.c); });
}

} // namespace jvmkit::interpreter
