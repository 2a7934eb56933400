// How errors speak of modules.

#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/library.hpp>
#include <openjdk/module_graph.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

const known_field<reference> loader_name_and_id{"java/lang/ClassLoader", "nameAndId"};

std::string describe(const module_record& module) {
    return module.is_named() ? "module " + module.name : "unnamed module";
}

bool shows_version(const module_record& module) {
    return !module.version.empty() && !module.location.starts_with("jrt:/java.") &&
           !module.location.starts_with("jrt:/jdk.");
}

} // namespace

std::string library::module_access_error(const java_class& from, const java_class& to) {
    const module_record &user = module_of(from), &owner = module_of(to);
    const std::string_view package = classfile::package_of(to.name);
    const module_graph::verdict verdict = modules->check_access(user, owner, package);
    if (verdict == module_graph::verdict::allowed)
        return {};
    const std::string reason = verdict == module_graph::verdict::not_read
                                   ? fmt::format("{} does not read {}", describe(user), describe(owner))
                                   : fmt::format("{} does not export {} to {}", describe(owner),
                                                 classfile::binary_name(package), describe(user));
    return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", external_name(from),
                       describe(user), external_name(to), describe(owner), reason);
}

std::string library::describe_origin(java_thread& thread, const java_class& type) {
    const module_record& module = module_of(type);
    const reference loader = loader_object(type);
    const reference loader_name = loader ? loader_name_and_id.get(thread, loader) : reference{};
    return fmt::format("{}{} of loader {}", describe(module), shows_version(module) ? '@' + module.version : "",
                       loader_name ? jvmkit::string_text(thread, loader_name) : "'bootstrap'");
}

} // namespace jvmkit::openjdk
