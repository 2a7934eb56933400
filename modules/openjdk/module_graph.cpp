#include <jvmkit/runtime/strings.hpp>
#include <openjdk/library.hpp>
#include <openjdk/module_graph.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace jvmkit::openjdk {

module_record& module_of(const java_class& type) {
    const java_class* element = &type;
    while (element->component != nullptr)
        element = element->component;
    return element->is_primitive() ? jdk().modules->java_base() : *static_cast<module_record*>(element->module);
}

module_record& module_graph::module_of(const class_loader& loader, std::string_view package) {
    const std::lock_guard lock{mutex_};
    if (loader.is_boot() && java_base_.root == nullptr)
        return java_base_;
    loader_modules& modules = loaders_[&loader];
    const auto found = modules.packages.find(package);
    return found != modules.packages.end() ? *found->second.module : modules.unnamed;
}

void module_graph::set_unnamed_module(class_loader& loader, reference object) {
    const std::lock_guard lock{mutex_};
    module_record& unnamed = loaders_[&loader].unnamed;
    unnamed.loader = &loader;
    unnamed.root = loader.roots.acquire(object);
}

result<module_record*> module_graph::define(module_record module, reference object,
                                            std::span<const std::string> packages) {
    const std::lock_guard lock{mutex_};
    loader_modules& modules = loaders_[module.loader];
    if (modules.names.contains(module.name))
        return failure{fmt::format("Module {} is already defined", module.name)};
    for (const std::string& package : packages) {
        if (const auto other = modules.packages.find(package); other != modules.packages.end())
            return failure{fmt::format("Package {} for module {} is already in another module, {}, defined to the "
                                       "class loader",
                                       package, module.name, other->second.module->name)};
    }

    module.root = module.loader->roots.acquire(object);
    module_record& defined = module.name == java_base_.name ? java_base_ : named_.emplace_back();
    defined = std::move(module);
    modules.names.insert(defined.name);
    for (const std::string& package : packages)
        modules.packages.emplace(modules.texts.copy(std::string_view{package}), package_record{&defined});
    return &defined;
}

void module_graph::add_reads(module_record& from, const module_record* to) {
    const std::lock_guard lock{mutex_};
    if (to == nullptr)
        from.reads_all_unnamed = true;
    else
        from.reads.insert(to);
}

bool module_graph::add_exports(const module_record& from, std::string_view package, const module_record& to) {
    const std::lock_guard lock{mutex_};
    package_record* const found = find_package(from, package);
    if (found != nullptr && std::ranges::count(found->exported_to, &to) == 0)
        found->exported_to.push_back(&to);
    return found != nullptr;
}

bool module_graph::add_exports(const module_record& from, std::string_view package, audience to) {
    const std::lock_guard lock{mutex_};
    package_record* const found = find_package(from, package);
    if (found != nullptr)
        (to == audience::everyone ? found->exported_to_everyone : found->exported_to_unnamed) = true;
    return found != nullptr;
}

module_graph::verdict module_graph::check_access(const module_record& from, const module_record& to,
                                                 std::string_view package) {
    if (&from == &to)
        return verdict::allowed;
    const std::lock_guard lock{mutex_};
    if (from.is_named() && &to != &java_base_ && !from.reads.contains(&to) &&
        (to.is_named() || !from.reads_all_unnamed))
        return verdict::not_read;
    if (!to.is_named() || to.open)
        return verdict::allowed;
    const package_record* const found = find_package(to, package);
    const bool exported =
        found != nullptr && (found->exported_to_everyone || (found->exported_to_unnamed && !from.is_named()) ||
                             std::ranges::count(found->exported_to, &from) != 0);
    return exported ? verdict::allowed : verdict::not_exported;
}

void module_graph::note_boot_package(std::string_view package, std::string_view source) {
    const std::lock_guard lock{mutex_};
    if (!package.empty() && !boot_sources_.contains(package))
        boot_sources_.emplace(keep(package), keep(source));
}

std::optional<std::string> module_graph::boot_package_source(std::string_view package) {
    const std::lock_guard lock{mutex_};
    const auto found = boot_sources_.find(package);
    return found != boot_sources_.end() ? std::optional<std::string>{found->second} : std::nullopt;
}

std::vector<std::string> module_graph::boot_packages() {
    const std::lock_guard lock{mutex_};
    std::vector<std::string> names;
    for (const auto& [name, source] : boot_sources_)
        names.emplace_back(name);
    return names;
}

module_graph::package_record* module_graph::find_package(const module_record& module, std::string_view package) {
    auto& packages = loaders_[module.loader].packages;
    const auto found = packages.find(package);
    return found != packages.end() && found->second.module == &module ? &found->second : nullptr;
}

void module_graph::forget_unloading_loaders() {
    const auto is_dead = [](const module_record* module) {
        return module->loader != nullptr && !module->loader->reached;
    };
    boost::unordered::erase_if(java_base_.reads, is_dead);
    for (module_record& module : named_)
        boost::unordered::erase_if(module.reads, is_dead);
    for (auto& [loader, modules] : loaders_) {
        boost::unordered::erase_if(modules.unnamed.reads, is_dead);
        for (auto& [name, package] : modules.packages)
            std::erase_if(package.exported_to, is_dead);
    }
    std::erase_if(loaders_, [](const auto& entry) { return !entry.first->reached; });
    named_.remove_if([&](const module_record& module) { return is_dead(&module); });
}

std::string_view module_graph::keep(std::string_view text) {
    const std::span<const char> copy = texts_.copy(std::span{text});
    return {copy.data(), copy.size()};
}

} // namespace jvmkit::openjdk
