#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/model/java_class.hpp>
#include <jvmkit/support/result.hpp>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace jvmkit::openjdk {

/// The VM's side of a `java.lang.Module`; what `java_class::module` points at.
struct module_record {
    std::string name; ///< Empty for a loader's unnamed module.
    std::string version{};
    std::string location{};
    bool open = false;
    class_loader* loader = nullptr;
    reference* root = nullptr; ///< Null while the `Module` has yet to be made.

    // Guarded by the graph.
    bool reads_all_unnamed = false;
    boost::unordered_flat_set<const module_record*> reads{};

    bool is_named() const { return !name.empty(); }
    reference object() const { return root != nullptr ? *root : reference{}; }
};

/// An array is in its element's module, and a primitive type in java.base.
module_record& module_of(const java_class& type);

/// Which module each package is in, and who may use it. Packages have their internal names.
/// Thread-safe; nothing here reaches a safepoint.
class module_graph {
public:
    enum class audience : std::uint8_t { everyone, unnamed_modules };
    enum class verdict : std::uint8_t { allowed, not_read, not_exported };

    module_record& java_base() { return java_base_; }
    /// Until java.base is defined, it holds every package of the boot loader.
    module_record& module_of(const class_loader& loader, std::string_view package);

    void set_unnamed_module(class_loader& loader, reference object);
    /// Fails if another module of the same loader has the name or one of the packages.
    result<module_record*> define(module_record module, reference object, std::span<const std::string> packages);

    /// A null `to` stands for all unnamed modules.
    void add_reads(module_record& from, const module_record* to);
    /// Both are false if `from` has no such package.
    bool add_exports(const module_record& from, std::string_view package, const module_record& to);
    bool add_exports(const module_record& from, std::string_view package, audience to);

    verdict check_access(const module_record& from, const module_record& to, std::string_view package);

    // The packages from which the boot loader has loaded classes, and where it found the first of each.
    void note_boot_package(std::string_view package, std::string_view source);
    std::optional<std::string> boot_package_source(std::string_view package);
    std::vector<std::string> boot_packages();

    /// Needs the world stopped.
    void forget_unloading_loaders();

private:
    struct package_record {
        module_record* module;
        bool exported_to_everyone = false;
        bool exported_to_unnamed = false;
        std::vector<const module_record*> exported_to{};
    };

    struct loader_modules {
        module_record unnamed;
        arena texts;
        boost::unordered_flat_set<std::string_view> names;
        boost::unordered_flat_map<std::string_view, package_record> packages; ///< Of named modules.
    };

    package_record* find_package(const module_record& module, std::string_view package);
    std::string_view keep(std::string_view text);

    std::mutex mutex_;
    arena texts_;
    module_record java_base_{.name = "java.base"};
    std::list<module_record> named_;
    std::map<const class_loader*, loader_modules> loaders_;
    boost::unordered_flat_map<std::string_view, std::string_view> boot_sources_;
};

} // namespace jvmkit::openjdk
