#pragma once

#include <archive/module_image.hpp>
#include <archive/search_path.hpp>
#include <jvmkit/support/result.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvmkit::archive {

/// A class file and where it came from.
struct found_class {
    std::vector<std::uint8_t> bytes;
    std::string module; ///< Empty for a class on the appended path.
    std::string source; ///< "jrt:/java.base", or the path of a folder or JAR.
};

/// Where the bootstrap loader looks: a module's patches, then the JDK's image, then the appended path.
///
/// Classes are named in internal form, as in "java/lang/Object". A look-up gives nothing if the class is absent, and a
/// failure if it is there but cannot be read. Look-ups and `append` may run on any threads at once.
class boot_class_path {
public:
    using lookup = result<std::optional<found_class>>;

    explicit boot_class_path(module_image image) : image_(std::move(image)) {}

    /// Applies --patch-module, before any look-up. `paths` is as for `search_path::append`.
    result<> patch_module(std::string_view module, std::string_view paths);

    /// Applies -Xbootclasspath/a, or an agent's addition.
    result<> append(std::string_view paths) { return appended_.append(paths); }

    /// Searches everything, in order. `module` is the one that the class's package belongs to. Left empty, it is the
    /// one that the image names, which need not be a module of the bootstrap loader.
    lookup find(std::string_view class_name, std::string_view module = {}) const;

    /// Searches one module: its patches, then the image.
    lookup find_in_module(std::string_view class_name, std::string_view module) const;

    /// Searches the appended path alone, as suits a package that belongs to no module of the bootstrap loader.
    lookup find_appended(std::string_view class_name) const;

    const module_image& image() const { return image_; }

private:
    module_image image_;
    std::map<std::string, search_path, std::less<>> patches_;
    search_path appended_;
};

} // namespace jvmkit::archive
