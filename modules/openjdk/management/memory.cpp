#include <jni/environment.hpp>
#include <openjdk/management/collections.hpp>
#include <openjdk/management/jmm.hpp>
#include <openjdk/reflection/results.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>

namespace jvmkit::openjdk::jmm {
namespace {

constexpr jlong undefined = -1;

const known_class pool_class{"java/lang/management/MemoryPoolMXBean"};
const known_class manager_class{"java/lang/management/MemoryManagerMXBean"};
const known_method new_usage{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
const known_method new_pool{"sun/management/MemoryPoolImpl", "<init>", "(Ljava/lang/String;ZJJ)V"};
const known_method new_collector{"sun/management/GarbageCollectorImpl", "<init>", "(Ljava/lang/String;)V"};
const known_method new_extended_collector{"com/sun/management/internal/GarbageCollectorExtImpl", "<init>",
                                          "(Ljava/lang/String;)V"};

std::atomic<reference*> pool_bean;
std::atomic<reference*> collector_bean;
std::atomic<std::size_t> peak_used;

/// An array of the one bean that `root` keeps, which is made on first use.
jobject lone_bean(java_thread& thread, std::atomic<reference*>& root, const known_class& type, auto make) {
    if (root.load() == nullptr) {
        const reference bean = make();
        if (!bean)
            return nullptr;
        reference* const made = thread.vm->global_roots.acquire(bean);
        if (reference* none = nullptr; !root.compare_exchange_strong(none, made))
            thread.vm->global_roots.release(made);
    }
    return jni::local(thread, map_to_array(thread, type, std::array{root.load()}, [](auto* bean) { return *bean; }));
}

std::size_t metadata_size(runtime& vm) {
    boost::unordered_flat_set<class_home*> homes;
    for_each_class(vm, [&](java_class& type) { homes.insert(type.home); });
    std::size_t size = 0;
    for (class_home* home : homes) {
        const std::lock_guard lock{home->mutex};
        size += home->metadata.footprint();
    }
    return size;
}

} // namespace

reference describe_usage(java_thread& thread, const heap_usage& usage) {
    const std::size_t committed = std::max(usage.used, usage.committed);
    const std::size_t initial = thread.vm->options.heap.initial_size;
    return new_usage.construct(thread, initial, usage.used, committed, std::max(committed, usage.maximum));
}

jobject memory_pools(JNIEnv* env, jobject) {
    const jni::managed_scope scope{env};
    return lone_bean(scope, pool_bean, pool_class,
                     [&] { return new_pool.construct(scope, name_string(scope, "Heap"), true, undefined, undefined); });
}

jobject memory_managers(JNIEnv* env, jobject) {
    const jni::managed_scope scope{env};
    return lone_bean(scope, collector_bean, manager_class, [&] {
        // The jdk.management module is optional, but where it is present its users cast to its own kind of bean.
        const bool extended = try_load_class(scope, boot_loader(*scope.thread.vm),
                                             "com/sun/management/GarbageCollectorMXBean") != nullptr;
        return (extended ? new_extended_collector : new_collector).construct(scope, name_string(scope, "Collector"));
    });
}

jobject memory_usage(JNIEnv* env, jboolean of_heap) {
    const jni::managed_scope scope{env};
    if (of_heap)
        return jni::local(scope, describe_usage(scope, sample_heap(*scope.thread.vm)));
    const std::size_t size = metadata_size(*scope.thread.vm);
    return jni::local(scope, new_usage.construct(scope, undefined, size, size, undefined));
}

jobject pool_usage(JNIEnv* env, jobject) {
    return memory_usage(env, true);
}

jobject pool_peak_usage(JNIEnv* env, jobject) {
    const jni::managed_scope scope{env};
    heap_usage usage = sample_heap(*scope.thread.vm);
    usage.used = peak_used;
    return jni::local(scope, describe_usage(scope, usage));
}

void raise_pool_peak(std::size_t used) {
    for (std::size_t peak = peak_used; peak < used && !peak_used.compare_exchange_weak(peak, used);) {
    }
}

void reset_pool_peak() {
    peak_used = 0;
}

} // namespace jvmkit::openjdk::jmm
