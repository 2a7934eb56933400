#include <jvmkit/runtime/loader_constraints.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/member_tables.hpp>
#include <jvmkit/runtime/selection.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace jvmkit {
namespace {

/// Only the JDK defines classes in `java`, one for each name. That spares most constraints.
bool may_differ(std::string_view class_name) {
    return !class_name.starts_with("java/");
}

/// The first class name in a field or method descriptor that loaders may differ on and that `matches`; else empty.
std::string_view find_class_name(std::string_view descriptor, auto matches) {
    for (std::size_t start = 0; (start = descriptor.find('L', start)) != std::string_view::npos;) {
        const std::size_t end = descriptor.find(';', ++start);
        if (const std::string_view name = descriptor.substr(start, end - start); may_differ(name) && matches(name))
            return name;
        start = end;
    }
    return {};
}

/// The methods of `interface` that `type` takes from `provider`.
bool constrain_provider(java_thread& thread, java_class& type, java_class& interface, const java_class& provider) {
    if (provider.loader == interface.loader)
        return true;
    return std::ranges::all_of(interface.methods, [&](method& declared) {
        const method* candidate = is_virtual(declared) ? declared_method(provider, declared) : nullptr;
        return candidate == nullptr || find_class_name(declared.descriptor(), may_differ).empty() ||
               &select_method(*thread.vm, type, declared) != candidate || constrain_loaders(thread, provider, declared);
    });
}

bool constrain_implementers(java_thread& thread, java_class& type, java_class& interface) {
    for (const java_class* at = &type; at->super != nullptr; at = at->super)
        if (!constrain_provider(thread, type, interface, *at))
            return false;
    return std::ranges::all_of(type.all_interfaces, [&](const java_class* other) {
        return !other->has_default_methods || constrain_provider(thread, type, interface, *other);
    });
}

} // namespace

loader_constraints::agreements::iterator loader_constraints::find(agreements& among, const class_loader& loader) {
    return std::ranges::find_if(
        among, [&](const agreement& each) { return std::ranges::find(each.loaders, &loader) != each.loaders.end(); });
}

bool loader_constraints::impose(std::string_view name, class_loader& first, class_loader& second) {
    const std::lock_guard lock(mutex_);
    java_class* const first_type = find_loaded_class(first, name);
    java_class* const second_type = find_loaded_class(second, name);
    if (first_type != nullptr && second_type != nullptr)
        return first_type == second_type;

    const auto known = by_name_.find(name);
    agreements& all = known != by_name_.end() ? known->second : by_name_[std::string(name)];
    for (const auto& [loader, type] : {std::pair{&first, first_type}, std::pair{&second, second_type}})
        if (find(all, *loader) == all.end())
            all.push_back({type, {loader}});
    const auto kept = find(all, first), joined = find(all, second);
    if (kept == joined)
        return true;
    if (kept->type != nullptr && joined->type != nullptr && kept->type != joined->type)
        return false;
    kept->type = kept->type != nullptr ? kept->type : joined->type;
    kept->loaders.insert(kept->loaders.end(), joined->loaders.begin(), joined->loaders.end());
    all.erase(joined);
    return true;
}

java_class* loader_constraints::record(class_loader& loader, java_class& type) {
    const std::lock_guard lock(mutex_);
    const std::lock_guard table_lock(loader.mutex);
    if (const auto known = by_name_.find(type.name); known != by_name_.end() && !loader.classes.contains(type.name))
        if (const auto bound = find(known->second, loader); bound != known->second.end()) {
            if (bound->type != nullptr && bound->type != &type)
                return nullptr;
            bound->type = &type;
        }
    const auto [entry, is_new] = loader.classes.try_emplace(type.name, &type);
    if (is_new)
        loader.depend_on(type);
    return entry->second;
}

void loader_constraints::forget_unloading_loaders() {
    for (auto& [name, all] : by_name_) {
        for (agreement& each : all) {
            std::erase_if(each.loaders, [](const class_loader* loader) { return !loader->reached; });
            if (each.type != nullptr && is_unloading(*each.type))
                each.type = nullptr;
        }
        std::erase_if(all, [](const agreement& each) { return each.loaders.size() < 2; });
    }
    boost::unordered::erase_if(by_name_, [](const auto& entry) { return entry.second.empty(); });
}

java_class* record_class(java_thread& thread, class_loader& loader, java_class& type) {
    java_class* const recorded = thread.vm->classes->constraints.record(loader, type);
    if (recorded == nullptr)
        throw_new(thread, "java/lang/LinkageError",
                  fmt::format("loader constraint violation: a loader wants to load {}, but must agree with another "
                              "that has loaded a different class of that name",
                              external_name(type)));
    return recorded;
}

bool constrain_loaders(java_thread& thread, const java_class& user, const member& used) {
    if (user.loader == used.holder->loader)
        return true;
    const std::string_view disputed = find_class_name(used.descriptor(), [&](std::string_view name) {
        return !thread.vm->classes->constraints.impose(name, *user.loader, *used.holder->loader);
    });
    if (!disputed.empty())
        throw_new(thread, "java/lang/LinkageError",
                  fmt::format(
                      "loader constraint violation: the loaders of {0} and {1} have different Class objects for "
                      "the type {2} used in the signature of {1}.{3}",
                      external_name(user), external_name(*used.holder), classfile::binary_name(disputed), used.name()));
    return disputed.empty();
}

bool constrain_overriders(java_thread& thread, java_class& type) {
    if (type.loader->is_boot() || type.is_interface() || type.super == nullptr)
        return true;
    for (std::uint32_t i = 0; i < type.super->vtable_length; ++i)
        if (const method* inherited = type.super->vtable()[i];
            inherited != type.vtable()[i] && !constrain_loaders(thread, type, *inherited))
            return false;
    return std::ranges::all_of(type.all_interfaces,
                               [&](java_class* interface) { return constrain_implementers(thread, type, *interface); });
}

} // namespace jvmkit
