#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <jni.h>

// The history of collections, as `GcInfo` and as notifications.

namespace jvmkit::openjdk::jmm {

/// `System.gc()`, with its cause on record.
void collect_explicitly(java_thread& thread);
/// Needs the world still stopped.
void record_collection(runtime& vm);

/// The heap's usage now, which also counts for its peak and for its usage before the next collection.
heap_usage sample_heap(runtime& vm);
/// A `MemoryUsage` of the heap.
reference describe_usage(java_thread& thread, const heap_usage& usage);

// For the table of `JVM_GetManagement`.

struct attribute_description;
struct collection_statistics;

/// `GcInfo` has attributes that are particular to a collector, and libmanagement insists on at least one.
inline constexpr jint collector_attribute_count = 1;
jint describe_collector_attributes(JNIEnv* env, jobject collector, attribute_description* descriptions, jint count);
void last_collection(JNIEnv* env, jobject collector, collection_statistics* statistics);
/// Empty before the first collection.
jobject pool_collection_usage(JNIEnv* env, jobject pool);
void enable_notifications(JNIEnv* env, jobject collector, jboolean enabled);

} // namespace jvmkit::openjdk::jmm
