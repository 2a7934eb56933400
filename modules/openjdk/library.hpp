#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/runtime/runtime.hpp>
#include <openjdk/boxing.hpp>
#include <openjdk/builtin.hpp>
#include <openjdk/fatal.hpp>
#include <openjdk/known.hpp>

#include <memory>

namespace jvmkit::archive {
class boot_class_path;
}

namespace jvmkit::openjdk {

class module_graph;
struct launch_options;

/// OpenJDK's class library, as the runtime sees it. A process has one, which is never destroyed.
class library final : public class_library {
public:
    library(const launch_options& options, std::unique_ptr<archive::boot_class_path> boot_path);
    ~library() override;

    java_class* load_boot_class(java_thread& thread, std::string_view name) override;
    java_class* load_class(java_thread& thread, class_loader& loader, std::string_view name) override;
    std::span<const injected_field> injected_fields(std::string_view class_name) override;
    void prepare(java_class& type, bool trust_annotations) override;
    void initialize_mirror(java_thread& thread, java_class& type, const rooted& protection_domain) override;
    std::string module_access_error(const java_class& from, const java_class& to) override;
    std::string describe_origin(java_thread& thread, const java_class& type) override;

    reference new_string(java_thread& thread, std::u16string_view text) override;
    std::u16string string_text(java_thread& thread, reference string) override;
    void register_finalizer(java_thread& thread, reference object) override;
    void collection_finished(java_thread& thread) override;
    void forget_unloading_loaders() override;
    void allocation_failed(java_thread& thread, std::string_view message) override;

    bool is_interrupted(java_thread& thread, bool clear) override;
    void set_activity(java_thread& thread, thread_activity activity) override;

    void bind_native(java_thread& thread, method& target) override;

    linked_call link_call_site(java_thread& thread, java_class& caller, std::uint16_t index) override;
    linked_call link_polymorphic(java_thread& thread, java_class& caller, std::uint16_t index,
                                 method& generic) override;
    reference link_constant(java_thread& thread, java_class& caller, std::uint16_t index) override;
    slot unbox(java_thread& thread, reference box, value_type type) override;

    const launch_options& options;
    const std::unique_ptr<archive::boot_class_path> boot_path;
    const std::unique_ptr<module_graph> modules;
    runtime* vm = nullptr; ///< Set before the first class is loaded.

private:
    friend library& jdk();
    static inline library* instance_ = nullptr;
};

inline library& jdk() {
    return *library::instance_;
}

/// The VM's side of a `java.lang.ClassLoader`, made on first use; null is the boot loader. Reaches no safepoint.
class_loader& loader_of(java_thread& thread, reference loader_object);

/// The `java.lang.ClassLoader` that defined a class, or null.
inline reference loader_object(const java_class& type) {
    return type.loader->is_boot() ? reference{} : *type.loader->object;
}

} // namespace jvmkit::openjdk
