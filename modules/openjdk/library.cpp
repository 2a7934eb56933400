#include <archive/boot_class_path.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/invoke/linkage.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/library.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>

#include <mutex>
#include <optional>

namespace jvmkit::openjdk {
namespace {

constexpr injected_field record_pointer[] = {{"vmRecord", "J"}};

const known_field<class_loader*> loader_record{"java/lang/ClassLoader", "vmRecord"};
const known_field<reference> loader_unnamed_module{"java/lang/ClassLoader", "unnamedModule"};
const known_field<reference> loader_lock_map{"java/lang/ClassLoader", "parallelLockMap"};
const known_method loader_load_class{"java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};
const known_class platform_loader{"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};
const known_class builtin_loader{"jdk/internal/loader/BuiltinClassLoader"};

} // namespace

library::library(const launch_options& launch, std::unique_ptr<archive::boot_class_path> path)
    : options(launch), boot_path(std::move(path)), modules(std::make_unique<module_graph>()) {
    instance_ = this;
}

library::~library() = default;

java_class* library::load_boot_class(java_thread& thread, std::string_view name) {
    const std::string_view package = classfile::package_of(name);
    const module_record& module = modules->module_of(boot_loader(*vm), package);
    const std::string file_name = modified_utf8::to_utf8(name);
    const archive::boot_class_path::lookup found =
        module.is_named() ? boot_path->find_in_module(file_name, module.name) : boot_path->find_appended(file_name);
    if (!found) {
        throw_new(thread, "java/lang/NoClassDefFoundError", modified_utf8::from_utf8(found.error().message));
        return nullptr;
    }
    if (!*found)
        return nullptr;

    const archive::found_class& file = **found;
    modules->note_boot_package(package, file.source);
    return define_class(thread, boot_loader(*vm),
                        {.bytes = std::as_bytes(std::span{file.bytes}),
                         .name = name,
                         .source = file.source,
                         .trusted = file.source.starts_with("jrt:/"),
                         .tolerate_race = true});
}

java_class* library::load_class(java_thread& thread, class_loader& loader, std::string_view name) {
    std::optional<synchronized> lock;
    if (const bool parallel_capable = bool{loader_lock_map.get(thread, *loader.object)}; !parallel_capable) {
        lock.emplace(thread, *loader.object);
        if (java_class* const loaded_meanwhile = find_loaded_class(loader, name))
            return loaded_meanwhile;
    }
    const reference binary_name = jvmkit::new_string(thread, classfile::binary_name(name));
    const auto mirror = loader_load_class.call<reference>(thread, *loader.object, binary_name);
    return mirror ? &reflected_class(*vm, mirror) : nullptr;
}

std::span<const injected_field> library::injected_fields(std::string_view class_name) {
    if (class_name == "java/lang/Class")
        return injected_mirror_fields;
    if (class_name == "java/lang/ClassLoader" || class_name == "java/lang/Module")
        return record_pointer;
    if (class_name == "java/lang/invoke/MemberName")
        return member_name_fields;
    return {};
}

linked_call library::link_call_site(java_thread& thread, java_class& caller, std::uint16_t index) {
    return openjdk::link_call_site(thread, caller, index);
}

linked_call library::link_polymorphic(java_thread& thread, java_class& caller, std::uint16_t index, method& generic) {
    return openjdk::link_polymorphic(thread, caller, index, generic);
}

reference library::link_constant(java_thread& thread, java_class& caller, std::uint16_t index) {
    return openjdk::link_constant(thread, caller, index);
}

slot library::unbox(java_thread& thread, reference box, value_type type) {
    return openjdk::unbox(thread, box, type);
}

void library::forget_unloading_loaders() {
    jvmti::forget_unloading_classes();
    modules->forget_unloading_loaders();
}

class_loader& loader_of(java_thread& thread, reference loader_object) {
    if (!loader_object)
        return boot_loader(*thread.vm);
    const std::atomic_ref record = loader_record.atomic(thread, loader_object);
    if (class_loader* const known = record.load(std::memory_order_acquire))
        return *known;

    static std::mutex mutex;
    const std::lock_guard lock{mutex};
    if (record.load(std::memory_order_relaxed) == nullptr) {
        class_loader& loader = new_loader(*thread.vm, loader_object);
        loader.trusted = platform_loader.is_instance(thread, loader_object);
        loader.permanent = builtin_loader.is_instance(thread, loader_object);
        jdk().modules->set_unnamed_module(loader, loader_unnamed_module.get(thread, loader_object));
        record.store(&loader, std::memory_order_release);
    }
    return *record.load(std::memory_order_relaxed);
}

} // namespace jvmkit::openjdk
