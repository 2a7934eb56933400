// JNI's invocation functions: how a launcher makes the process's one VM.

#include <archive/boot_class_path.hpp>
#include <archive/jdk.hpp>
#include <archive/mapped_file.hpp>
#include <jni/checks.hpp>
#include <jni/environment.hpp>
#include <jvmkit/runtime/exported_vm.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/boot.hpp>
#include <openjdk/jni_host.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>
#include <openjdk/machine.hpp>
#include <openjdk/native_binding.hpp>
#include <openjdk/signals.hpp>

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace jvmkit::openjdk {
namespace {

enum class progress : std::uint8_t { none, begun, created };
std::atomic<progress> creation = progress::none;

/// The home that has this library as its VM, with links unresolved since it may be an overlay. A program that embeds
/// the VM links it from elsewhere, and then a JDK has to be found.
result<std::string> find_java_home(const launch_options& options) {
    constexpr std::string_view place_in_home = "/lib/server/libjvm.so";
    Dl_info library{};
    dladdr(&creation, &library);
    if (const std::string_view path = library.dli_fname; path.ends_with(place_in_home))
        return std::string{path.substr(0, path.size() - place_in_home.size())};

    std::optional<std::string_view> chosen;
    for (const auto& [name, value] : options.properties) {
        if (name == "java.home")
            chosen = value;
    }
    const result<archive::jdk> found = archive::find_jdk("-Djava.home", chosen);
    if (!found)
        return found.error();
    return found->home.native();
}

result<> append_from_environment(std::vector<std::string>& options, const char* variable) {
    const char* const text = secure_getenv(variable);
    if (text == nullptr)
        return {};
    std::fprintf(stderr, "Picked up %s: %s\n", variable, text);
    const auto split = split_options(text, variable);
    if (!split)
        return split.error();
    options.insert(options.end(), split->begin(), split->end());
    return {};
}

result<> expand_option_files(std::vector<std::string>& options) {
    constexpr std::string_view prefix = "-XX:VMOptionsFile=";
    for (auto next = options.begin(); next != options.end();) {
        if (!next->starts_with(prefix)) {
            ++next;
            continue;
        }
        const std::string path = next->substr(prefix.size());
        const auto file = archive::mapped_file::open(path);
        if (!file)
            return failure{"Could not open options file " + file.error().message};
        const auto split = split_options(std::string(file->bytes().begin(), file->bytes().end()), path);
        if (!split)
            return split.error();
        next = options.insert(options.erase(next), split->begin(), split->end()) + std::ssize(*split);
    }
    return {};
}

result<launch_options> read_options(const JavaVMInitArgs& arguments) {
    std::vector<std::string> options;
    if (const result<> added = append_from_environment(options, "JAVA_TOOL_OPTIONS"); !added)
        return added.error();
    for (const JavaVMOption& option : std::span{arguments.options, static_cast<std::size_t>(arguments.nOptions)})
        options.emplace_back(option.optionString);
    if (const result<> added = append_from_environment(options, "_JAVA_OPTIONS"); !added)
        return added.error();
    if (const result<> expanded = expand_option_files(options); !expanded)
        return expanded.error();
    return parse_options(options, available_memory(), arguments.ignoreUnrecognized != JNI_FALSE);
}

result<std::unique_ptr<archive::boot_class_path>> open_boot_path(const launch_options& options) {
    auto image = archive::module_image::open(options.java_home);
    if (!image)
        return image.error();
    auto path = std::make_unique<archive::boot_class_path>(std::move(*image));
    for (const auto& [module, paths] : options.module_patches) {
        if (const result<> patched = path->patch_module(module, paths); !patched)
            return patched.error();
    }
    if (const result<> appended = path->append(options.appended_boot_path); !appended)
        std::fprintf(stderr, "Warning: %s\n", appended.error().message.c_str());
    return path;
}

/// What this makes is never destroyed, because daemon threads run until the process is gone.
result<runtime*> create_runtime(launch_options given) {
    auto& options = *new launch_options{std::move(given)};
    const result<std::string> home = find_java_home(options);
    if (!home)
        return home.error();
    options.java_home = *home;
    auto boot_path = open_boot_path(options);
    if (!boot_path)
        return boot_path.error();
    if (const result<> loaded = load_libjava(options.java_home); !loaded)
        return loaded.error();

    auto& classes = *new library{options, std::move(*boot_path)};
    auto vm = exported_vm_factory()(options.vm, classes);
    if (!vm)
        return vm.error();
    return classes.vm = vm->release();
}

JNIEnv* boot_on_this_thread(runtime& vm) {
    install_crash_handler();
    reserve_crash_stack();
    survive_io_signals();
    jni::install(vm, jni_host());
    if (jdk().options.check_jni)
        jni::enable_checks([](java_thread& thread) { print_stack(stderr, thread); });
    jvmti::load_agents();
    java_thread& thread = attach_thread(vm);
    JNIEnv* const env = jni::env_of(thread);
    boot(thread);
    leave_managed(thread);
    return env;
}

jint check_version(const void* arguments) {
    const jint version = static_cast<const JavaVMInitArgs*>(arguments)->version;
    return version != JNI_VERSION_1_1 && jni::is_supported_version(version) ? JNI_OK : JNI_EVERSION;
}

jint create_vm(JavaVM** vm, void** env, const JavaVMInitArgs& arguments) {
    result<launch_options> options = read_options(arguments);
    if (!options) {
        std::fprintf(stderr, "%s\n", options.error().message.c_str());
        return JNI_EINVAL;
    }
    const result<runtime*> made = create_runtime(std::move(*options));
    if (!made) {
        std::fprintf(stderr, "Error occurred during initialization of VM\n%s\n", made.error().message.c_str());
        return JNI_ERR;
    }
    creation = progress::created; // Libraries that load during the boot may ask for the VM.
    *env = boot_on_this_thread(**made);
    *vm = jni::java_vm();
    return JNI_OK;
}

} // namespace
} // namespace jvmkit::openjdk

using namespace jvmkit::openjdk;

JVMKIT_ENTRY jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
    return check_version(arguments);
}

JVMKIT_ENTRY jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* arguments) {
    if (const jint status = check_version(arguments); status != JNI_OK)
        return status;
    if (progress expected = progress::none; !creation.compare_exchange_strong(expected, progress::begun))
        return JNI_EEXIST;
    const jint status = create_vm(vm, env, *static_cast<const JavaVMInitArgs*>(arguments));
    if (status != JNI_OK)
        creation = progress::none;
    return status;
}

JVMKIT_ENTRY jint JNI_GetCreatedJavaVMs(JavaVM** buffer, jsize capacity, jsize* count) {
    const bool exists = creation == progress::created;
    if (exists && capacity > 0)
        buffer[0] = jvmkit::jni::java_vm();
    if (count != nullptr)
        *count = exists ? 1 : 0;
    return JNI_OK;
}
