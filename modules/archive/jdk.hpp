#pragma once

#include <jvmkit/support/result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace jvmkit::archive {

/// An installed JDK of a version that the VM supports.
struct jdk {
    std::filesystem::path home; ///< Absolute, and free of links.
    std::string release;        ///< The text of its `release` file, which changes with every update.
};

/// The link by which an overlay names the JDK that it was made from.
inline constexpr std::string_view original_jdk_link = "jvmkit-jdk";

/// Finds the JDK in `chosen`, else in JAVA_HOME, else that of the `java` on PATH. An overlay leads to its original.
/// `option` is how the user chooses, for messages.
result<jdk> find_jdk(std::string_view option, std::optional<std::string_view> chosen);

/// The text of a home's `release` file.
result<std::string> read_release(const std::filesystem::path& home);

/// An environment variable; empty if it is not set.
std::string_view environment(const char* name);

} // namespace jvmkit::archive
