#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <jni.h>

// The functions that libmanagement calls through the table of `JVM_GetManagement`, with the types that it expects.

namespace jvmkit::openjdk::jmm {

// Memory: the heap is one pool, with one collector. Non-heap memory is class metadata.

jobject memory_pools(JNIEnv* env, jobject manager);
jobject memory_managers(JNIEnv* env, jobject pool);
jobject memory_usage(JNIEnv* env, jboolean of_heap);
jobject pool_usage(JNIEnv* env, jobject pool);
/// The highest usage that any call here has seen since `reset_pool_peak`.
jobject pool_peak_usage(JNIEnv* env, jobject pool);
void raise_pool_peak(std::size_t used);
void reset_pool_peak();

// Threads. An id of zero is the current thread.

jlong count_threads(java_thread& thread, bool daemons_only);
jint thread_info(JNIEnv* env, jlongArray ids, jint max_depth, jobjectArray infos);
/// Null `ids` are all threads.
jobject dump_threads(JNIEnv* env, jlongArray ids, jboolean monitors, jboolean synchronizers, jint max_depth);
/// The threads that are in a deadlock; null if none is.
jobject find_deadlocks(JNIEnv* env, jboolean monitors_only);
jobject find_monitor_deadlocks(JNIEnv* env);
/// In nanoseconds; -1 if there is no such thread.
jlong thread_cpu_time(JNIEnv* env, jlong id, jboolean with_system_time);
void thread_cpu_times(JNIEnv* env, jlongArray ids, jlongArray times, jboolean with_system_time);

// HotSpot's flags, as far as they describe this VM too. Libraries read them to estimate the sizes of objects.

struct flag_description;

jint count_flags();
/// Describes the named flags, or all if `names` is null, and says how many it knew.
jint describe_flags(JNIEnv* env, jobjectArray names, flag_description* descriptions, jint count);

} // namespace jvmkit::openjdk::jmm
