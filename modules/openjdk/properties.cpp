#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/library.hpp>
#include <openjdk/properties.hpp>

#include <cstdlib>

namespace jvmkit::openjdk {
namespace {

std::string library_path() {
    constexpr const char* debian_path = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:"
                                        "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib";
    const char* const users = std::getenv("LD_LIBRARY_PATH");
    return users != nullptr ? std::string{users} + ':' + debian_path : debian_path;
}

const char* describe_mode(const launch_options& options) {
    if (jdk().vm->compiler == nullptr)
        return "interpreted mode";
    return options.vm.compiler.mode == execution_mode::compiled ? "compiled mode" : "mixed mode";
}

} // namespace

std::vector<std::string> system_properties(const launch_options& options) {
    std::vector<std::string> texts;
    const auto add = [&](std::string name, std::string value) {
        texts.push_back(std::move(name));
        texts.push_back(std::move(value));
    };
    add("java.home", options.java_home);
    add("java.class.path", "");
    add("java.library.path", library_path());
    add("sun.boot.library.path", options.java_home + "/lib");
    add("java.vm.name", "jvmkit 64-Bit VM");
    add("java.vm.vendor", "jvmkit");
    add("java.vm.version", "17");
    add("java.vm.info", describe_mode(options));
    add("java.vm.specification.name", "Java Virtual Machine Specification");
    add("java.vm.specification.vendor", "Oracle Corporation");
    add("java.vm.specification.version", "17");
    add("jdk.debug", "release");
    if (jdk().vm->compiler != nullptr)
        add("sun.management.compiler", "jvmkit JIT");
    if (const std::string appended = options.appended_boot_path + jvmti::early_boot_path(); !appended.empty())
        add("jdk.boot.class.path.append", appended.substr(appended.starts_with(':') ? 1 : 0));
    for (const auto& [name, value] : options.properties)
        add(name, value);
    return texts;
}

} // namespace jvmkit::openjdk
