#include <archive/boot_class_path.hpp>

namespace jvmkit::archive {
namespace {

std::string file_name(std::string_view class_name) {
    return std::string{class_name} + ".class";
}

std::string_view package_of(std::string_view class_name) {
    const std::size_t slash = class_name.rfind('/');
    return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

boot_class_path::lookup find_on(const search_path& path, std::string_view class_name, std::string_view module) {
    auto file = path.find(file_name(class_name));
    if (!file)
        return file.error();
    std::optional<found_file>& found = *file;
    if (!found)
        return {};
    return {found_class{std::move(found->bytes), std::string{module}, std::move(found->source)}};
}

bool ends_search(const boot_class_path::lookup& found) {
    return !found || found->has_value();
}

} // namespace

result<> boot_class_path::patch_module(std::string_view module, std::string_view paths) {
    return patches_[std::string{module}].append(paths);
}

boot_class_path::lookup boot_class_path::find(std::string_view class_name, std::string_view module) const {
    if (module.empty())
        module = image_.module_of(package_of(class_name));
    if (!module.empty()) {
        if (auto found = find_in_module(class_name, module); ends_search(found))
            return found;
    }
    return find_appended(class_name);
}

boot_class_path::lookup boot_class_path::find_in_module(std::string_view class_name, std::string_view module) const {
    if (const auto patch = patches_.find(module); patch != patches_.end()) {
        if (auto found = find_on(patch->second, class_name, module); ends_search(found))
            return found;
    }
    auto bytes = image_.read(module, file_name(class_name));
    if (!bytes)
        return {};
    return {found_class{std::move(*bytes), std::string{module}, std::string{"jrt:/"}.append(module)}};
}

boot_class_path::lookup boot_class_path::find_appended(std::string_view class_name) const {
    return find_on(appended_, class_name, {});
}

} // namespace jvmkit::archive
