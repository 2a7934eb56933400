#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/futex.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/management/collections.hpp>
#include <openjdk/management/jmm.hpp>
#include <openjdk/reflection/results.hpp>

#include <algorithm>

namespace jvmkit::openjdk::jmm {

struct attribute_description {
    const char* name;
    char type;
    const char* description;
};

struct collection_statistics {
    jlong id; ///< Zero if there has been no collection.
    jlong start_time;
    jlong end_time;
    jobjectArray usages_before;
    jobjectArray usages_after;
    jint attribute_capacity;
    jvalue* attributes;
    jint attribute_count;
};

namespace {

using namespace std::chrono;

constexpr jint collector_threads = 1;
constexpr std::string_view bean_class = "com/sun/management/internal/GarbageCollectorExtImpl";

const known_class usage_class{"java/lang/management/MemoryUsage"};
const known_method manager_name{"sun/management/MemoryManagerImpl", "getName", "()Ljava/lang/String;"};
const known_method info_builder{bean_class, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"};
const known_method new_info{"com/sun/management/GcInfo", "<init>",
                            "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                            "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};
const known_method send_notification{
    bean_class, "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};

struct collection {
    heap_usage before; ///< The latest sample, since a heap announces only the end of a collection.
    heap_usage after;
    jlong start_time = 0; ///< In milliseconds since the VM's start.
    jlong end_time = 0;
    bool is_explicit = false;
};

// Only a pause writes these two, so managed threads read them freely. The first collection has the id 1.
std::array<collection, 128> history;
std::uint64_t last_id = 0;

std::atomic<std::size_t> sampled_used;
std::atomic<std::size_t> sampled_committed;
thread_local bool collecting_explicitly = false;

std::atomic<reference*> notifying_bean;
std::atomic<bool> notifying;
std::atomic<std::uint64_t> notified_id;
event collected;

collection& with_id(std::uint64_t id) {
    return history[id % history.size()];
}

reference usages_of_pools(java_thread& thread, const heap_usage& usage) {
    return map_to_array(thread, usage_class, std::array{usage},
                        [&](const heap_usage& each) { return describe_usage(thread, each); });
}

void notify(java_thread& thread, const collection past) {
    const rooted bean{thread, *notifying_bean.load()};
    const rooted builder{thread, info_builder.call<reference>(thread, bean)};
    const rooted before{thread, usages_of_pools(thread, past.before)};
    const rooted after{thread, usages_of_pools(thread, past.after)};
    const rooted attributes{thread, map_to_array(thread, object_class, std::array{collector_threads}, [&](jint value) {
                                return box(thread, slot::of(value), value_type::int_);
                            })};
    const rooted info{thread, new_info.construct(thread, builder, past.after.collections, past.start_time,
                                                 past.end_time, before, after, attributes)};
    const rooted name{thread, manager_name.call<reference>(thread, bean)};
    const rooted action{thread, name_string(thread, past.is_explicit ? "end of major GC" : "end of GC")};
    const rooted cause{thread, name_string(thread, past.is_explicit ? "System.gc()" : "Allocation")};
    const jlong now = floor<milliseconds>(system_clock::now().time_since_epoch()).count();
    send_notification.call(thread, bean, now, name, action, cause, info);
    if (const reference exception = take_exception(thread)) {
        std::fputs("A collection's notification failed: ", stderr);
        print_exception(stderr, thread, exception);
    }
}

[[noreturn]] void deliver_notifications(java_thread& thread) {
    while (true) {
        while (notifying && notified_id < last_id) {
            // Listeners that fall behind by the whole history miss what it has lost.
            if (const std::uint64_t id = ++notified_id; with_id(id).after.collections == id)
                notify(thread, with_id(id));
        }
        const safe_region blocking{thread};
        collected.wait();
    }
}

} // namespace

heap_usage sample_heap(runtime& vm) {
    const heap_usage now = vm.heap->usage();
    sampled_used = now.used;
    sampled_committed = now.committed;
    raise_pool_peak(now.used);
    return now;
}

void collect_explicitly(java_thread& thread) {
    sample_heap(*thread.vm);
    collecting_explicitly = true;
    thread.vm->heap->collect(thread, "System.gc()");
    collecting_explicitly = false;
}

void record_collection(runtime& vm) {
    heap_usage before{.used = sampled_used, .committed = sampled_committed};
    const heap_usage after = sample_heap(vm);
    before.used = std::max(before.used, after.used);
    before.maximum = after.maximum;
    const auto end = steady_clock::now() - vm.start_time;
    const auto start = end - (after.paused - with_id(last_id).after.paused);
    last_id = after.collections;
    with_id(last_id) = {before, after, floor<milliseconds>(start).count(), floor<milliseconds>(end).count(),
                        collecting_explicitly};
    if (notifying)
        collected.raise();
}

jint describe_collector_attributes(JNIEnv*, jobject, attribute_description* descriptions, jint) {
    descriptions[0] = {"GcThreadCount", 'I', "The number of threads that collect"};
    return collector_attribute_count;
}

void last_collection(JNIEnv* env, jobject, collection_statistics* statistics) {
    const jni::managed_scope scope{env};
    const collection last = with_id(last_id);
    statistics->id = static_cast<jlong>(last_id);
    statistics->start_time = last.start_time;
    statistics->end_time = last.end_time;
    statistics->attributes[0].i = collector_threads;
    statistics->attribute_count = collector_attribute_count;
    for (const auto& [usages, usage] :
         {std::pair{statistics->usages_before, last.before}, std::pair{statistics->usages_after, last.after}}) {
        if (const reference described = describe_usage(scope, usage))
            write_element(scope, jni::resolve(usages), 0, described);
    }
    if (scope.thread.failed())
        statistics->id = 0;
}

jobject pool_collection_usage(JNIEnv* env, jobject) {
    const jni::managed_scope scope{env};
    return jni::local(scope, describe_usage(scope, heap_usage{with_id(last_id).after}));
}

/// The bean holds its own lock meanwhile.
void enable_notifications(JNIEnv* env, jobject collector, jboolean enabled) {
    const jni::managed_scope scope{env};
    if (notifying_bean == nullptr) {
        if (!start_service_thread(scope, "Notification Thread", deliver_notifications))
            return;
        notifying_bean = scope.thread.vm->global_roots.acquire(jni::resolve(collector));
    }
    notified_id = last_id;
    notifying = enabled;
}

} // namespace jvmkit::openjdk::jmm
