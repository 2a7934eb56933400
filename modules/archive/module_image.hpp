#pragma once

#include <jvmkit/support/result.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvmkit::archive {

/// The JDK's lib/modules, read through that JDK's own libjimage, which knows its format and compression.
///
/// libjimage names libjvm.so as a dependency, so the process must already hold something with that SONAME. Any number
/// of threads may read at once.
class module_image {
public:
    static result<module_image> open(std::string_view java_home);

    /// The module that has classes in a package such as "java/lang", whichever loader it belongs to; empty if none has.
    /// The text lasts as long as the image.
    std::string_view module_of(std::string_view package) const;

    /// Reads a file such as "java/lang/Object.class", if the module has it.
    std::optional<std::vector<std::uint8_t>> read(std::string_view module, std::string_view name) const;

private:
    struct image_file;

    struct functions {
        image_file* (*open)(const char* path, std::int32_t* error);
        void (*close)(image_file*);
        const char* (*package_to_module)(image_file*, const char* package);
        std::int64_t (*find_resource)(image_file*, const char* module, const char* version, const char* name,
                                      std::int64_t* size);
        std::int64_t (*get_resource)(image_file*, std::int64_t location, void* buffer, std::int64_t size);
    };

    static result<functions> load_library(const std::string& path);

    module_image(const functions& library, image_file* file) : library_(library), file_(file, library.close) {}

    functions library_;
    std::unique_ptr<image_file, void (*)(image_file*)> file_;
};

} // namespace jvmkit::archive
