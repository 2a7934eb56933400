#include <jvmkit/runtime/redefinition.hpp>

#include <jvmkit/code/form.hpp>
#include <jvmkit/code/translator.hpp>
#include <jvmkit/runtime/class_creation.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/member_tables.hpp>

#include <algorithm>
#include <limits>

namespace jvmkit {
namespace {

redefinition_error error_for(classfile::format_error_kind kind) {
    return kind == classfile::format_error_kind::unsupported_version ? redefinition_error::unsupported_version
                                                                     : redefinition_error::bad_format;
}

bool passes_verification(java_thread& thread, java_class& type, const classfile::class_file& file) {
    const bool exempt = type.privileged || thread.vm->options.verification == verification_scope::none;
    const bool passes = link_class(thread, type) && (exempt || !verify_as(thread, type, file));
    take_exception(thread);
    return passes;
}

/// What the VM does itself, it goes on doing.
bool runs_bytecode(const method& declared) {
    return !declared.flags.has_any(access_flags::native | access_flags::abstract) && declared.native == nullptr &&
           declared.intrinsic_id == intrinsic::none;
}

void copy_markup(const method& from, method& to) {
    to.vtable_index = from.vtable_index;
    to.selector = from.selector;
    to.hidden = from.hidden;
    to.plumbing = from.plumbing;
    to.caller_sensitive = from.caller_sensitive;
    to.force_inline = from.force_inline;
    to.dont_inline = from.dont_inline;
}

java_class& build_version(runtime& vm, java_class& type, const classfile::class_file& file) {
    const std::lock_guard lock(type.home->mutex);
    arena& memory = type.home->metadata;
    java_class& version = allocate_class(vm, *type.loader, *type.home, type.super, 0);
    version.is_version = true;
    version.file = file;
    version.name = type.name;
    version.flags = type.flags;
    version.mirror = type.mirror;
    version.module = type.module;
    version.privileged = type.privileged;
    version.resolved = memory.make_array<std::atomic<metadata_id>>(file.pool.size());
    version.resolved[file.this_class_index].store(id_of(&type), std::memory_order_relaxed);
    adopt_members(memory, version, {}, make_methods(vm, memory, file));
    for (method& replacement : version.methods)
        copy_markup(*declared_method(type, replacement), replacement);
    return version;
}

/// A declared method that lacked code would be translated from its own file.
bool translate_methods(runtime& vm, java_class& version) {
    const std::int32_t fuel =
        vm.compiler != nullptr ? vm.compiler->initial_fuel() : std::numeric_limits<std::int32_t>::max();
    return std::ranges::all_of(version.methods, [&](method& replacement) {
        return !runs_bytecode(*declared_method(declared_class(version), replacement)) ||
               static_cast<bool>(translate(replacement, fuel));
    });
}

result<java_class*, redefinition_error> try_version(java_thread& thread, java_class& type,
                                                    std::span<const std::byte> bytes) {
    runtime& vm = *thread.vm;
    std::unique_lock lock(type.home->mutex);
    arena& memory = type.home->metadata;
    const auto file = classfile::parse(memory.copy(bytes), memory, {.enable_preview = vm.options.enable_preview});
    lock.unlock();
    if (!file)
        return error_for(file.error().kind);
    if (const std::optional<redefinition_error> change = find_schema_change(type, *file))
        return *change;
    if (!passes_verification(thread, type, *file))
        return redefinition_error::fails_verification;
    java_class& version = build_version(vm, type, *file);
    if (!translate_methods(vm, version))
        return redefinition_error::fails_verification;
    return &version;
}

bool has_code(const java_class* version) {
    return std::ranges::any_of(declared_class(*version).methods, [](const method& each) { return each.code.load(); });
}

void take_code(class_registry& classes, const java_class& version) {
    for (const method& replacement : version.methods) {
        register_code* code = replacement.code;
        if (code == nullptr)
            continue;
        if (register_code* replaced = declared_method(declared_class(version), replacement)->code.exchange(code))
            classes.replaced_code.push_back(replaced);
    }
}

/// Makes each call look at its target again, whose code it may have cached or folded, even in a superinstruction.
void forget_targets(register_code& code) {
    for (instruction& at : code.instructions) {
        const opcode op = at.load_opcode();
        if (op == opcode::call_static || op == opcode::call_direct)
            at.store_form(op == opcode::call_static ? form::examine_static : form::examine_direct);
        else
            at.store_form(single_form(at));
        if (op == opcode::call_virtual || op == opcode::call_interface)
            std::ranges::fill(at.site->shortcuts, 0);
    }
    fuse(code);
}

} // namespace

result<java_class*, redefinition_error> make_version(java_thread& thread, java_class& type,
                                                     std::span<const std::byte> bytes) {
    try {
        return try_version(thread, type, bytes);
    } catch (const std::bad_alloc&) { // The room for metadata is used up.
        return redefinition_error::out_of_memory;
    }
}

void install_versions(java_thread& thread, std::span<java_class* const> versions) {
    runtime& vm = *thread.vm;
    vm.stop_the_world(thread, [&] {
        // Nothing can have cached or compiled a method that has never been called.
        const bool have_run = std::ranges::any_of(versions, has_code);
        if (have_run && vm.compiler != nullptr)
            vm.compiler->methods_redefined();
        for (const java_class* version : versions)
            take_code(*vm.classes, *version);
        if (have_run)
            vm.classes->for_each_code([](register_code& code) { forget_targets(code); });
    });
}

} // namespace jvmkit
