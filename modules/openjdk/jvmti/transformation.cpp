#include <openjdk/jvmti/environment.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/jvmti/transformation.hpp>
#include <openjdk/library.hpp>
#include <openjdk/module_graph.hpp>

#include <jvmkit/classfile/descriptor.hpp>

#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

namespace jvmkit::openjdk::jvmti {
namespace {

const known_method add_agent_reads{"jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V"};

struct records {
    std::mutex mutex;
    std::map<const java_class*, class_bytes> bases; ///< Where that is not the class's own file.
    std::set<const module_record*> transformed_modules;
};

records& kept() {
    static records& all = *new records; // Daemon threads go on loading classes during the exit.
    return all;
}

/// Instrumented code calls its agent, which is in an unnamed module.
void let_module_read_agents(java_thread& thread, const class_loader& loader, std::string_view class_name) {
    const module_record& module = jdk().modules->module_of(loader, classfile::package_of(class_name));
    std::unique_lock lock{kept().mutex};
    if (!module.is_named() || !kept().transformed_modules.insert(&module).second)
        return;
    lock.unlock();
    add_agent_reads.call(thread, module.object());
}

bool run_agent(java_thread& thread, environment& env, transformation& file) {
    const jvmtiEventClassFileLoadHook callback = env.on_class_file;
    if (callback == nullptr || !env.wants_class_files)
        return false;
    const local_frame frame{thread};
    const auto redefined = jni::local<jclass>(thread, file.redefined ? *file.redefined->mirror : reference{});
    const jobject loader = jni::local(thread, file.loader.is_boot() ? reference{} : *file.loader.object);
    const jobject domain = jni::local(thread, file.protection_domain ? **file.protection_domain : reference{});
    const std::string name{file.name};

    const safe_region in_agent{thread};
    jint size = 0;
    unsigned char* replacement = nullptr;
    callback(&env, jni::env_of(thread), redefined, loader, name.empty() ? nullptr : name.c_str(), domain,
             static_cast<jint>(file.bytes.size()), reinterpret_cast<const unsigned char*>(file.bytes.data()), &size,
             &replacement);
    if (replacement == nullptr)
        return false;
    const auto* const first = reinterpret_cast<const std::byte*>(replacement);
    file.bytes.assign(first, first + size);
    std::free(replacement);
    return true;
}

} // namespace

bool transformation::run_agents(java_thread& thread, bool retransforming) {
    bool changed = false;
    for (environment* env : environments()) {
        if (env->can_retransform == retransforming)
            changed |= run_agent(thread, *env, *this);
    }
    if (changed)
        let_module_read_agents(thread, loader, name);
    return changed;
}

java_class* define_transformed(java_thread& thread, class_loader& loader, const class_definition& definition,
                               function_ref<java_class*(const class_definition&)> define) {
    if (definition.hidden || !is_live())
        return define(definition);
    transformation file{.loader = loader,
                        .name = definition.name,
                        .protection_domain = definition.protection_domain,
                        .bytes = {definition.bytes.begin(), definition.bytes.end()}};
    const bool changed_for_good = file.run_agents(thread, false);
    class_bytes base = file.bytes;
    const bool changed_for_now = file.run_agents(thread, true);
    if (thread.failed())
        return nullptr;

    class_definition transformed = definition;
    transformed.bytes = file.bytes;
    transformed.trusted = definition.trusted && !changed_for_good && !changed_for_now;
    java_class* const type = define(transformed);
    if (type != nullptr && changed_for_now)
        set_retransformation_base(*type, std::move(base));
    return type;
}

class_bytes retransformation_base(const java_class& type) {
    const std::lock_guard lock{kept().mutex};
    const auto found = kept().bases.find(&type);
    return found != kept().bases.end() ? found->second : class_bytes{type.file.bytes.begin(), type.file.bytes.end()};
}

void set_retransformation_base(const java_class& type, class_bytes bytes) {
    const std::lock_guard lock{kept().mutex};
    kept().bases[&type] = std::move(bytes);
}

void forget_unloading_classes() {
    std::erase_if(kept().bases, [](const auto& entry) { return is_unloading(*entry.first); });
    std::erase_if(kept().transformed_modules, [](const module_record* module) { return !module->loader->reached; });
}

} // namespace jvmkit::openjdk::jvmti
