// `define_class`: from the bytes of a class file to a class that is ready for use (JVMS 5.3.5).
//
// Threads define classes in parallel, even of one name. Each builds its own, unseen by others, and the first to enter
// it in the loader's table wins.

#include <jvmkit/runtime/loading.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_creation.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/field_layout.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/member_tables.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/supertype_tables.hpp>
#include <jvmkit/runtime/vtable_plan.hpp>
#include <jvmkit/support/modified_utf8.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace jvmkit {
namespace {

constexpr std::string_view incompatible_change = "java/lang/IncompatibleClassChangeError";

std::string_view kind_of(access_flags flags) {
    return flags.is_interface() ? "interface" : "class";
}

bool needs_finalization(const java_class& type) {
    const method* finalize = declared_method(type, {"finalize", "()V"});
    if (finalize == nullptr || !is_virtual(*finalize))
        return type.super != nullptr && type.super->has_finalizer;
    const classfile::code_attribute code = classfile::find_code(type.file.pool, finalize->attributes);
    return !code || code.bytecode().size() > 1; // A lone `return` does nothing.
}

bool permits(const java_class& super, const java_class& type) {
    const classfile::constant_pool& pool = super.file.pool;
    const auto permitted = classfile::permitted_subclasses(pool, super.file.attributes);
    if (!permitted)
        return true;
    // Boot classes are loaded before their modules are known.
    const bool same_module = type.loader == super.loader && (type.loader->is_boot() || type.module == super.module);
    return same_module && (type.flags.is_public() || same_package(type, super)) &&
           std::ranges::any_of(*permitted, [&](std::uint16_t index) { return pool.class_name(index) == type.name; });
}

/// One run of `define_class`. A step that fails has thrown.
class class_definer {
public:
    class_definer(java_thread& thread, class_loader& loader, const class_definition& definition)
        : thread_(thread),
          vm_(*thread.vm),
          loader_(loader),
          home_(definition.weak ? vm_.classes->add_hidden_home() : loader),
          definition_(definition) {}
    ~class_definer() {
        if (definition_.weak)
            home_.pinned = false;
    }
    class_definer(const class_definer&) = delete;
    class_definer& operator=(const class_definer&) = delete;

    java_class* define() {
        if (java_class* earlier = definition_.hidden ? nullptr : find_loaded_class(loader_, definition_.name))
            return lose_to(*earlier);
        if (!home_.permanent && vm_.classes->wants_collection(definition_.bytes.size()))
            vm_.heap->collect(thread_, "Metadata GC Threshold");
        if (!check_native_stack(thread_) || !parse() || !check_name() || !load_supertypes())
            return nullptr;

        const vtable_plan plan(loader_, name_, file_.flags, super_, methods_);
        if (!check_overridings(plan))
            return nullptr;
        java_class& type = build(plan);
        prepare(type);
        if (!check_supertypes(type) || !join_nest(type))
            return nullptr;
        if (vm_.core.class_ != nullptr && !create_mirror(thread_, type, definition_.protection_domain))
            return nullptr;
        if (type.hidden)
            home_.depend_on(*type.nest_host);
        extend_hierarchy(type, plan);
        return publish(type);
    }

private:
    template <class... Arguments>
    [[gnu::cold]] bool fail(std::string_view error_class, fmt::format_string<Arguments...> message,
                            Arguments&&... arguments) {
        throw_new(thread_, error_class, fmt::format(message, std::forward<Arguments>(arguments)...));
        return false;
    }

    std::string shown_name() const { return classfile::binary_name(name_); }

    bool parse() {
        classfile::parse_options options{.trusted = definition_.trusted, .enable_preview = vm_.options.enable_preview};
        if (!definition_.name.empty())
            options.name = definition_.name;

        std::unique_lock lock(home_.mutex);
        arena& memory = home_.metadata;
        const auto parsed = classfile::parse(memory.copy(definition_.bytes), memory, options);
        if (!parsed) {
            lock.unlock();
            return fail(parsed.error().exception_class(), "{}", parsed.error().message);
        }
        file_ = *parsed;
        name_ = definition_.name.empty() ? file_.name : definition_.name;
        interfaces_ = memory.make_array<java_class*>(file_.interfaces.size());
        methods_ = make_methods(vm_, memory, file_);
        return true;
    }

    bool check_name() {
        if (!definition_.hidden && name_ != file_.name)
            return fail("java/lang/NoClassDefFoundError", "{} (wrong name: {})", name_, file_.name);
        if (name_.starts_with("java/") && !loader_.trusted && !definition_.trusted)
            return fail("java/lang/SecurityException", "Prohibited package name: {}",
                        classfile::binary_name(classfile::package_of(name_)));
        if (file_.super_name.empty() && vm_.core.object != nullptr && name_ != vm_.core.object->name)
            return fail("java/lang/ClassFormatError", "Invalid superclass index 0 in class file {}", name_);
        return true;
    }

    bool load_supertypes() {
        if (definition_.hidden) // Nothing can name it, so it is on no cycle.
            return load_interfaces() && load_superclass();
        const class_registry::unfinished_definition unfinished{&thread_, &loader_, name_};
        if (!vm_.classes->begin(unfinished))
            return fail("java/lang/ClassCircularityError", "{}", name_);
        const bool loaded = load_interfaces() && load_superclass();
        vm_.classes->end(unfinished);
        return loaded;
    }

    bool load_interfaces() {
        for (std::size_t i = 0; i < interfaces_.size(); ++i) {
            interfaces_[i] = load_class(thread_, loader_, file_.pool.class_name(file_.interfaces[i]));
            if (interfaces_[i] == nullptr)
                return false;
            if (!interfaces_[i]->is_interface())
                return fail(incompatible_change, "class {} can not {} {}, because it is not an interface", shown_name(),
                            file_.flags.is_interface() ? "extend" : "implement", external_name(*interfaces_[i]));
        }
        return true;
    }

    bool load_superclass() {
        if (file_.super_name.empty())
            return true;
        super_ = load_class(thread_, loader_, file_.super_name);
        if (super_ == nullptr)
            return false;
        if (super_->is_interface())
            return fail(incompatible_change, "class {} has interface {} as super class", shown_name(),
                        external_name(*super_));
        if (super_->flags.is_final())
            return fail(incompatible_change, "class {} cannot inherit from final class {}", shown_name(),
                        external_name(*super_));
        return true;
    }

    bool check_overridings(const vtable_plan& plan) {
        for (const auto [overrider, inherited] : plan.overridings())
            if (inherited->flags.is_final())
                return fail(incompatible_change, "class {} overrides final method {}.{}{}", shown_name(),
                            external_name(*inherited->holder), inherited->name(), inherited->descriptor());
        return true;
    }

    java_class& build(const vtable_plan& plan) {
        const auto injected =
            loader_.is_boot() ? vm_.library.injected_fields(name_) : std::span<const injected_field>();
        const std::lock_guard lock(home_.mutex);
        arena& memory = home_.metadata;
        java_class& type = allocate_class(vm_, loader_, home_, super_, plan.length());
        type.file = file_;
        type.flags = file_.flags;
        type.hidden = definition_.hidden;
        type.trusted = definition_.trusted;
        type.name = type.hidden ? memory.copy(fmt::format("{}+{:#018x}", name_, id_of(&type))) : file_.name;
        type.interfaces = interfaces_;
        type.resolved = memory.make_array<std::atomic<metadata_id>>(file_.pool.size());
        type.resolved[file_.this_class_index].store(id_of(&type), std::memory_order_relaxed);
        adopt_members(memory, type, make_fields(memory, file_, injected), methods_);
        plan.apply(type);
        inherit(type);
        if (type.is_interface())
            number_interface(type);
        else
            join_display(type);
        gather_interfaces(memory, type);
        lay_out(memory, type);
        return type;
    }

    void inherit(java_class& type) const {
        type.has_finalizer = needs_finalization(type);
        if (super_ == nullptr)
            return;
        type.kind = super_->kind;
        type.strength = super_->strength;
        type.privileged = super_->privileged;
        type.display = super_->display;
    }

    void number_interface(java_class& type) const {
        type.interface_number = vm_.classes->next_interface_number++;
        const auto count = static_cast<std::uint32_t>(std::ranges::count_if(methods_, is_virtual));
        std::uint32_t selector = vm_.classes->next_selector.fetch_add(count);
        for (method& declared : methods_) {
            if (is_virtual(declared))
                declared.selector = selector++;
            if (!declared.flags.has_any(access_flags::static_ | access_flags::abstract))
                type.has_default_methods = true;
        }
    }

    void lay_out(arena& memory, java_class& type) const {
        const unsigned reference_shift = vm_.heap->reference_shift();
        std::uint32_t start = super_ != nullptr ? super_->fields_end : layout::header_size;
        const java_class* mirror_class = vm_.core.class_;
        if (mirror_class == nullptr && type.name == "java/lang/Class") {
            type.kind = object_kind::mirror;
            start = layout::mirror_header_size;
            mirror_class = &type;
        }
        lay_out_instance(memory, type, start, reference_shift);
        if (mirror_class != nullptr)
            lay_out_statics(type, *mirror_class, reference_shift);
    }

    void prepare(java_class& type) const {
        vm_.library.prepare(type, definition_.trust_annotations || loader_.trusted);
        if (type.kind == object_kind::weak_holder) {
            const std::lock_guard lock(home_.mutex);
            stop_tracing(home_.metadata, type, vm_.weak_layout.referent);
        }
    }

    /// The checks that need the class's module.
    bool check_supertypes(const java_class& type) {
        const auto check = [&](const java_class* super) { return super == nullptr || check_supertype(type, *super); };
        return check(super_) && std::ranges::all_of(interfaces_, check);
    }

    bool check_supertype(const java_class& type, const java_class& super) {
        if (!permits(super, type)) {
            const std::string_view verb = !super.is_interface() ? "inherit from"
                                          : type.is_interface() ? "extend"
                                                                : "implement";
            return fail(incompatible_change, "class {} cannot {} sealed {} {}", external_name(type), verb,
                        kind_of(super.flags), external_name(super));
        }
        if (can_access(vm_, type, super))
            return true;
        if (super.flags.is_public())
            return fail("java/lang/IllegalAccessError", "super{} access check failed: {}", kind_of(super.flags),
                        vm_.library.module_access_error(type, super));
        return fail("java/lang/IllegalAccessError", "class {} cannot access its super{} {}", external_name(type),
                    kind_of(super.flags), external_name(super));
    }

    /// A hidden class's own nest attributes count for nothing.
    bool join_nest(java_class& type) const {
        if (type.hidden)
            type.nest_host = definition_.nest_host != nullptr ? &nest_host_of(thread_, *definition_.nest_host) : &type;
        return !thread_.failed();
    }

    void extend_hierarchy(const java_class& type, const vtable_plan& plan) const {
        std::unique_lock lock(vm_.hierarchy_mutex);
        bool changed = false;
        const auto raise = [&](std::atomic<bool>& flag) { changed |= !flag.load() && !flag.exchange(true); };
        for (const auto [overrider, inherited] : plan.overridings())
            raise(inherited->overridden);
        for (java_class* interface : type.interfaces)
            raise(interface->has_subclasses);
        if (type.super != nullptr)
            raise(type.super->has_subclasses);

        // Code may still rely on a flag that another thread has just raised, and this class would break it too.
        unsigned& unsettled = vm_.classes->unsettled_hierarchy_changes;
        if (vm_.compiler == nullptr || (!changed && unsettled == 0))
            return;
        unsettled += changed;
        lock.unlock();
        vm_.compiler->hierarchy_changed(thread_);
        lock.lock();
        unsettled -= changed;
    }

    java_class* publish(java_class& type) {
        if (!type.hidden) {
            java_class* winner = record_class(thread_, loader_, type);
            if (winner != &type)
                return winner != nullptr ? lose_to(*winner) : nullptr;
        }
        vm_.classes->add_class(type);
        if (vm_.options.verbose_class)
            report(type);
        return &type;
    }

    java_class* lose_to(java_class& earlier) {
        if (definition_.tolerate_race)
            return &earlier;
        fail("java/lang/LinkageError", "loader {} attempted duplicate {} definition for {}.",
             loader_.is_boot() ? "'bootstrap'" : external_name(class_of(thread_, *loader_.object)),
             kind_of(earlier.flags), external_name(earlier));
        return nullptr;
    }

    void report(const java_class& type) const {
        const std::chrono::duration<double> uptime = std::chrono::steady_clock::now() - vm_.classes->created;
        const std::string line =
            fmt::format("[{:.3f}s][info][class,load] {} source: {}", uptime.count(), external_name(type),
                        definition_.source.empty() ? "__JVM_DefineClass__" : definition_.source);
        std::puts(modified_utf8::to_utf8(line).c_str());
        std::fflush(stdout);
    }

    java_thread& thread_;
    runtime& vm_;
    class_loader& loader_;
    class_home& home_;
    const class_definition& definition_;

    classfile::class_file file_;
    std::string_view name_; ///< Without a hidden class's suffix.
    java_class* super_ = nullptr;
    std::span<java_class*> interfaces_;
    std::span<method> methods_;
};

} // namespace

java_class* define_class(java_thread& thread, class_loader& loader, const class_definition& definition) {
    const auto define = [&](const class_definition& chosen) { return class_definer(thread, loader, chosen).define(); };
    try {
        const class_registry::definition_hook hook = thread.vm->classes->hook.load(std::memory_order_acquire);
        return hook != nullptr ? hook(thread, loader, definition, define) : define(definition);
    } catch (const std::bad_alloc&) { // How a memory resource says that the room for metadata is used up.
        thread.vm->throw_out_of_memory(thread);
        return nullptr;
    }
}

} // namespace jvmkit
