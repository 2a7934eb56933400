#pragma once

#include <archive/jdk.hpp>
#include <jvmkit/support/result.hpp>

#include <filesystem>

namespace jvmkit::launcher {

/// Gives a folder that looks like `original` but has `libjvm` as its only VM, so that the JDK's tools, and the
/// processes that a program starts from java.home, run on that VM too.
///
/// The folder is kept in the user's cache or, failing that, privately in the temporary folder. Its path stays the same
/// when the VM is rebuilt or the JDK is updated. Any number of launchers may ask for it at once.
result<std::filesystem::path> provide_overlay(const archive::jdk& original, const std::filesystem::path& libjvm);

} // namespace jvmkit::launcher
