#include <jni/environment.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/lock_graph.hpp>
#include <openjdk/management/jmm.hpp>
#include <openjdk/reflection/results.hpp>
#include <openjdk/thread_fields.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <ctime>
#include <vector>

namespace jvmkit::openjdk::jmm {
namespace {

constexpr jlong unknown = -1;

const known_class info_class{"java/lang/management/ThreadInfo"};
const known_method new_info{"java/lang/management/ThreadInfo", "<init>",
                            "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                            "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

/// One live thread for each id; null where there is none. They must be pinned or stopped.
std::vector<java_thread*> find_threads(java_thread& thread, std::span<const jlong> ids) {
    boost::unordered_flat_map<jlong, java_thread*> by_id{{0, &thread}};
    for (java_thread* other : live_threads(thread))
        by_id.emplace(thread_id.get(thread, other->object), other);
    std::vector<java_thread*> found;
    for (const jlong id : ids)
        found.push_back(by_id[id]);
    return found;
}

/// How much to say about each thread.
struct detail {
    jint max_depth; ///< Negative for no limit.
    bool monitors = false;
    bool synchronizers = false;
};

struct thread_snapshot {
    jobject object = nullptr;
    jint status = 0;
    jobject lock = nullptr;
    jobject lock_owner = nullptr;
    std::uint64_t times_blocked = 0;
    std::uint64_t times_waited = 0;
    std::vector<stack_frame> frames{};
    std::vector<jobject> monitors{};
    std::vector<jobject> synchronizers{};
};

std::vector<jobject> keep(java_thread& thread, std::span<const reference> objects) {
    std::vector<jobject> kept;
    for (const reference object : objects)
        kept.push_back(jni::local(thread, object));
    return kept;
}

reference array_of(java_thread& thread, const known_class& type, std::span<const jobject> objects) {
    return map_to_array(thread, type, objects, [](jobject object) { return jni::resolve(object); });
}

thread_snapshot take_snapshot(java_thread& thread, java_thread& stopped, const lock_graph& locks, detail wanted) {
    const awaited_lock awaited = locks.awaited_by(stopped);
    thread_snapshot snapshot{.object = jni::local(thread, stopped.object),
                             .status = thread_status.get(thread, stopped.object),
                             .lock = jni::local(thread, awaited.object),
                             .lock_owner = awaited.owner ? jni::local(thread, awaited.owner->object) : nullptr,
                             .times_blocked = stopped.context->times_blocked,
                             .times_waited = stopped.context->times_waited};
    walk_stack(stopped, [&](const stack_frame& frame) {
        const bool has_room = std::ssize(snapshot.frames) != wanted.max_depth;
        if (has_room && !frame.running->hidden)
            snapshot.frames.push_back(frame);
        return has_room;
    });
    if (wanted.monitors)
        snapshot.monitors = keep(thread, lock_graph::monitors_of(stopped));
    if (wanted.synchronizers)
        snapshot.synchronizers = keep(thread, locks.synchronizers_of(stopped));
    return snapshot;
}

reference describe_thread(java_thread& thread, const thread_snapshot& snapshot) {
    if (snapshot.object == nullptr)
        return {};
    // A lock record does not say which frame made it.
    const rooted depths{thread, new_array(thread, value_type::int_, static_cast<jint>(snapshot.monitors.size()))};
    if (!depths)
        return {};
    std::ranges::fill(elements<jint>(thread, *depths), unknown);
    const rooted trace{thread, new_stack_trace(thread, snapshot.frames)};
    const rooted monitors{thread, array_of(thread, object_class, snapshot.monitors)};
    const rooted synchronizers{thread, array_of(thread, object_class, snapshot.synchronizers)};
    return new_info.construct(thread, jni::resolve(snapshot.object), snapshot.status, jni::resolve(snapshot.lock),
                              jni::resolve(snapshot.lock_owner), snapshot.times_blocked, unknown, snapshot.times_waited,
                              unknown, trace, monitors, depths, synchronizers);
}

reference describe_threads(java_thread& thread, jlongArray ids, detail wanted) {
    const unloading_deferred for_the_frames{*thread.vm};
    std::vector<thread_snapshot> snapshots;
    thread.vm->stop_the_world(thread, [&] {
        const lock_graph locks{thread};
        for (java_thread* other :
             ids != nullptr ? find_threads(thread, elements<jlong>(thread, jni::resolve(ids))) : live_threads(thread))
            snapshots.push_back(other != nullptr ? take_snapshot(thread, *other, locks, wanted) : thread_snapshot{});
    });
    return map_to_array(thread, info_class, snapshots, [&](const auto& each) { return describe_thread(thread, each); });
}

jlong cpu_time(const java_thread* target, bool with_system_time) {
    // The low bits of a Linux CPU clock's id say what it counts.
    constexpr clockid_t measure_bits = 3, user_time = 1;
    const clockid_t clock = target != nullptr ? target->context->cpu_clock.load() : 0;
    timespec time{};
    if (clock == 0 || clock_gettime(with_system_time ? clock : (clock & ~measure_bits) | user_time, &time) != 0)
        return unknown;
    return time.tv_sec * std::nano::den + time.tv_nsec;
}

} // namespace

jlong count_threads(java_thread& thread, bool daemons_only) {
    jlong count = 0;
    with_threads_pinned(thread, [&] {
        for (const java_thread* other : live_threads(thread))
            count += !daemons_only || thread_is_daemon.get(thread, other->object);
    });
    return count;
}

jint thread_info(JNIEnv* env, jlongArray ids, jint max_depth, jobjectArray infos) {
    const jni::managed_scope scope{env};
    if (const reference described = describe_threads(scope, ids, {max_depth}))
        copy_array(scope, described, 0, jni::resolve(infos), 0, array_length(scope, described));
    return 0;
}

jobject dump_threads(JNIEnv* env, jlongArray ids, jboolean monitors, jboolean synchronizers, jint max_depth) {
    const jni::managed_scope scope{env};
    return jni::local(scope, describe_threads(scope, ids, {max_depth, monitors != 0, synchronizers != 0}));
}

jobject find_deadlocks(JNIEnv* env, jboolean monitors_only) {
    const jni::managed_scope scope{env};
    std::vector<jobject> deadlocked;
    scope.thread.vm->stop_the_world(scope, [&] {
        for (const std::vector<java_thread*>& cycle : lock_graph{scope}.deadlocks(monitors_only)) {
            for (const java_thread* member : cycle)
                deadlocked.push_back(jni::local(scope, member->object));
        }
    });
    return deadlocked.empty() ? nullptr : jni::local(scope, array_of(scope, thread_class, deadlocked));
}

jobject find_monitor_deadlocks(JNIEnv* env) {
    return find_deadlocks(env, JNI_TRUE);
}

jlong thread_cpu_time(JNIEnv* env, jlong id, jboolean with_system_time) {
    const jni::managed_scope scope{env};
    if (id == 0)
        return cpu_time(&scope.thread, with_system_time);
    jlong time = unknown;
    with_threads_pinned(scope, [&] { time = cpu_time(find_threads(scope, {&id, 1}).front(), with_system_time); });
    return time;
}

void thread_cpu_times(JNIEnv* env, jlongArray ids, jlongArray times, jboolean with_system_time) {
    const jni::managed_scope scope{env};
    with_threads_pinned(scope, [&] {
        jlong* time = elements<jlong>(scope, jni::resolve(times)).data();
        for (const java_thread* other : find_threads(scope, elements<jlong>(scope, jni::resolve(ids))))
            *time++ = cpu_time(other, with_system_time);
    });
}

} // namespace jvmkit::openjdk::jmm
