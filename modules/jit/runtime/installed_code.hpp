#pragma once

#include <jit/pipeline.hpp>
#include <jit/runtime/code_cache.hpp>
#include <jit/tiering.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace jvmkit::jit {

/// Owns compiled methods from when they are placed until no frame is left: it invalidates those whose assumptions
/// fail, and frees those that have been replaced.
class installed_code {
public:
    installed_code(runtime& vm, code_cache& cache, const stubs& targets, tiering& policy)
        : vm_(vm), cache_(cache), stubs_(targets), tiering_(policy) {}

    /// Places code and puts it to use. Null if an assumption has failed meanwhile. For the compiler's thread.
    result<compiled_method*> install(const request& done, generated_method generated, std::uint32_t node_count);

    /// Both may stop the world; the second is for the compiler's thread.
    void invalidate_broken(java_thread& thread);
    /// Needs the world stopped.
    void invalidate_all();
    void free_retired(java_thread& thread);

    // These need the world stopped.
    void reach_running_classes();
    void free_unloading();

private:
    void invalidate(compiled_method& code);
    void for_each_running(function_ref<void(const compiled_method&)> visit);
    void free_if(function_ref<bool(compiled_method&)> is_unused);
    void release(const compiled_method& unused);

    runtime& vm_;
    code_cache& cache_;
    const stubs& stubs_;
    tiering& tiering_;
    std::vector<std::unique_ptr<compiled_method>> all_;
    std::size_t installed_since_sweep_ = 0;
    /// By the flag that must stay false. Guarded by `runtime::hierarchy_mutex`.
    boost::unordered_flat_map<const std::atomic<bool>*, std::vector<compiled_method*>> dependents_;
};

} // namespace jvmkit::jit
