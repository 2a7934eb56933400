#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/invoke/linkage.hpp>
#include <openjdk/library.hpp>
#include <openjdk/native_binding.hpp>
#include <openjdk/natives/builtins.hpp>
#include <openjdk/unsafe/unsafe.hpp>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <dlfcn.h>

#include <vector>

namespace jvmkit::openjdk {
namespace {

const known_method find_native{"java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};

void* libjava = nullptr;

using builtin_index = boost::unordered_flat_map<std::string_view, std::vector<const builtin*>>;

const builtin_index& builtins_by_class() {
    // Never destroyed: daemon threads go on loading classes while the process exits.
    static const builtin_index& index = *[] {
        auto* const made = new builtin_index;
        for (const std::span table :
             {object_builtins(), system_builtins(), class_builtins(), thread_builtins(), reference_builtins(),
              throwable_builtins(), caller_builtins(), access_control_builtins(), perf_builtins(), invoke_builtins(),
              unsafe_builtins()}) {
            for (const builtin& each : table)
                (*made)[each.class_name].push_back(&each);
        }
        return made;
    }();
    return index;
}

bool matches(const builtin& candidate, const method& target) {
    return candidate.name == target.name() &&
           (candidate.descriptor.empty() ? target.flags.is_native() : candidate.descriptor == target.descriptor());
}

void* find_in_loaded_libraries(java_thread& thread, const java_class& holder, const std::string& symbol) {
    const reference name = thread.failed() ? reference{} : new_string(thread, symbol);
    return find_native.call<void*>(thread, loader_object(holder), name);
}

void* find_function(java_thread& thread, const method& target) {
    const std::array symbols{jni::short_name(target), jni::long_name(target)};
    if (target.holder->loader->is_boot()) {
        for (const std::string& symbol : symbols) {
            if (void* const function = find_in_libjava(symbol))
                return function;
        }
    }
    for (const std::string& symbol : symbols) {
        if (void* const function = find_in_loaded_libraries(thread, *target.holder, symbol))
            return function;
    }
    return nullptr;
}

} // namespace

result<> load_libjava(const std::string& java_home) {
    libjava = dlopen((java_home + "/lib/libjava.so").c_str(), RTLD_LAZY);
    return libjava != nullptr ? result<>{} : failure{dlerror()};
}

void* find_in_libjava(const std::string& symbol) {
    return dlsym(libjava, symbol.c_str());
}

void bind_builtins(java_class& type) {
    const auto found = builtins_by_class().find(type.name);
    if (found == builtins_by_class().end())
        return;
    for (method& target : type.methods) {
        for (const builtin* candidate : found->second) {
            if (matches(*candidate, target))
                target.native.store(candidate->function, std::memory_order_relaxed);
        }
    }
}

void library::bind_native(java_thread& thread, method& target) {
    if (void* const function = find_function(thread, target))
        jni::bind(target, function);
    else if (!thread.failed())
        throw_new(thread, "java/lang/UnsatisfiedLinkError", fmt::format("'{}'", external_name(target)));
}

} // namespace jvmkit::openjdk
