#include <jni/environment.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/management/jmm.hpp>
#include <openjdk/reflection/results.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ctime>
#include <vector>

namespace jvmkit::openjdk::jmm {
namespace {

constexpr jlong unknown = -1;

const known_field<jlong> thread_id{"java/lang/Thread", "tid"};
const known_field<bool> thread_daemon{"java/lang/Thread", "daemon"};
const known_field<jint> thread_status{"java/lang/Thread", "threadStatus"};
const known_field<reference> park_blocker{"java/lang/Thread", "parkBlocker"};
const known_class info_class{"java/lang/management/ThreadInfo"};
const known_method new_info{
    "java/lang/management/ThreadInfo", "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;)V"};

/// The threads that are alive, which must be pinned or stopped.
std::vector<java_thread*> live_threads(java_thread& thread) {
    std::vector<java_thread*> live;
    thread.vm->for_each_thread([&](java_thread& other) {
        if (other.object && thread_of(thread, other.object) != nullptr)
            live.push_back(&other);
    });
    return live;
}

/// Likewise one for each id; null where there is none.
std::vector<java_thread*> find_threads(java_thread& thread, std::span<const jlong> ids) {
    boost::unordered_flat_map<jlong, java_thread*> by_id{{0, &thread}};
    for (java_thread* other : live_threads(thread))
        by_id.emplace(thread_id.get(thread, other->object), other);
    std::vector<java_thread*> found;
    for (const jlong id : ids)
        found.push_back(by_id[id]);
    return found;
}

struct thread_snapshot {
    jobject object = nullptr;
    jobject blocker = nullptr;
    jint status = 0;
    std::vector<stack_frame> frames{};
};

/// A negative depth has no limit.
thread_snapshot take_snapshot(java_thread& thread, java_thread& stopped, jint max_depth) {
    thread_snapshot snapshot{jni::local(thread, stopped.object),
                             jni::local(thread, park_blocker.get(thread, stopped.object)),
                             thread_status.get(thread, stopped.object)};
    walk_stack(stopped, [&](const stack_frame& frame) {
        const bool has_room = std::ssize(snapshot.frames) != max_depth;
        if (has_room && !frame.running->hidden)
            snapshot.frames.push_back(frame);
        return has_room;
    });
    return snapshot;
}

reference describe_threads(java_thread& thread, jlongArray ids, jint max_depth) {
    std::vector<thread_snapshot> snapshots;
    thread.vm->stop_the_world(thread, [&] {
        for (java_thread* other :
             ids != nullptr ? find_threads(thread, elements<jlong>(thread, jni::resolve(ids))) : live_threads(thread))
            snapshots.push_back(other != nullptr ? take_snapshot(thread, *other, max_depth) : thread_snapshot{});
    });
    return map_to_array(thread, info_class, snapshots, [&](const thread_snapshot& snapshot) -> reference {
        if (snapshot.object == nullptr)
            return {};
        const reference trace = new_stack_trace(thread, snapshot.frames);
        return new_info.construct(thread, jni::resolve(snapshot.object), snapshot.status,
                                  jni::resolve(snapshot.blocker), reference{}, unknown, unknown, unknown, unknown,
                                  trace);
    });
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
            count += !daemons_only || thread_daemon.get(thread, other->object);
    });
    return count;
}

jint thread_info(JNIEnv* env, jlongArray ids, jint max_depth, jobjectArray infos) {
    const jni::managed_scope scope{env};
    if (const reference described = describe_threads(scope, ids, max_depth))
        copy_array(scope, described, 0, jni::resolve(infos), 0, array_length(scope, described));
    return 0;
}

jobject dump_threads(JNIEnv* env, jlongArray ids, jboolean, jboolean, jint max_depth) {
    const jni::managed_scope scope{env};
    return jni::local(scope, describe_threads(scope, ids, max_depth));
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
