#include <archive/module_image.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

namespace jvmkit::archive {
namespace {

template <class Function>
bool bind(void* library, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

} // namespace

/// The library stays loaded: the class library reads the same image through it.
result<module_image::functions> module_image::load_library(const std::string& path) {
    void* const library = dlopen(path.c_str(), RTLD_LAZY);
    functions found{};
    if (library && bind(library, "JIMAGE_Open", found.open) && bind(library, "JIMAGE_Close", found.close) &&
        bind(library, "JIMAGE_PackageToModule", found.package_to_module) &&
        bind(library, "JIMAGE_FindResource", found.find_resource) &&
        bind(library, "JIMAGE_GetResource", found.get_resource))
        return found;
    return failure{fmt::format("cannot load the JDK's image reader: {}", dlerror())};
}

result<module_image> module_image::open(std::string_view java_home) {
    const auto library = load_library(fmt::format("{}/lib/libjimage.so", java_home));
    if (!library)
        return library.error();
    const std::string path = fmt::format("{}/lib/modules", java_home);
    std::int32_t error = 0;
    image_file* const file = library->open(path.c_str(), &error);
    if (!file)
        return failure{fmt::format("{}: missing, unreadable or not a module image", path)};
    return module_image{*library, file};
}

std::string_view module_image::module_of(std::string_view package) const {
    const char* const module = library_.package_to_module(file_.get(), std::string{package}.c_str());
    return module ? module : "";
}

std::optional<std::vector<std::uint8_t>> module_image::read(std::string_view module, std::string_view name) const {
    constexpr const char* format_version = "9.0";
    std::int64_t size = 0;
    const std::int64_t location = library_.find_resource(file_.get(), std::string{module}.c_str(), format_version,
                                                         std::string{name}.c_str(), &size);
    if (location == 0)
        return std::nullopt;
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
    library_.get_resource(file_.get(), location, bytes.data(), size);
    return bytes;
}

} // namespace jvmkit::archive
