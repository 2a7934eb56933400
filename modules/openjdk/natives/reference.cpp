// java.lang.ref: referents, finalizers, and the list through which the collector hands references to their queues.

#include <jvmkit/runtime/futex.hpp>
#include <openjdk/management/collections.hpp>
#include <openjdk/natives/entry.hpp>

#include <chrono>

namespace jvmkit::openjdk {
namespace {

using std::chrono::steady_clock;

const known_class soft_reference{"java/lang/ref/SoftReference"};
const known_field<std::int64_t> soft_clock{"java/lang/ref/SoftReference", "clock"};
const known_method register_for_finalization{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"};

/// Raised when a collection leaves references pending. Only the reference handler waits for it.
event references_pending;
std::atomic<steady_clock::time_point> last_collection{steady_clock::now()};

reference get_referent(java_thread& thread, reference holder) {
    return thread.vm->heap->load_weak(thread, holder, thread.vm->weak_layout.referent);
}

bool refers_to(java_thread& thread, reference holder, reference object) {
    return read<reference>(thread, holder, thread.vm->weak_layout.referent) == object;
}

void clear(java_thread& thread, reference holder) {
    write(thread, holder, thread.vm->weak_layout.referent, reference{});
}

constexpr builtin builtins[] = {
    {"java/lang/ref/Reference", "get", "()Ljava/lang/Object;", native<get_referent>},
    {"java/lang/ref/Reference", "refersTo0", "", native<refers_to>},
    {"java/lang/ref/Reference", "clear0", "", native<clear>},
    {"java/lang/ref/PhantomReference", "refersTo0", "", native<refers_to>},
};

} // namespace

std::span<const builtin> reference_builtins() {
    return builtins;
}

void library::register_finalizer(java_thread& thread, reference object) {
    register_for_finalization.call(thread, object);
}

void library::collection_finished(java_thread& thread) {
    last_collection = steady_clock::now();
    jmm::record_collection(*vm);
    if (soft_reference.if_loaded() != nullptr)
        soft_clock.set_static(thread, vm->soft_clock);
    if (vm->pending_references)
        references_pending.raise();
}

JVMKIT_ENTRY jboolean JVM_HasReferencePendingList(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return bool{scope.thread.vm->pending_references};
}

JVMKIT_ENTRY void JVM_WaitForReferencePendingList(JNIEnv* env) {
    while (!JVM_HasReferencePendingList(env))
        references_pending.wait();
}

JVMKIT_ENTRY jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) {
    const jni::managed_scope scope{env};
    return jni::local(scope, std::exchange(scope.thread.vm->pending_references, {}));
}

JVMKIT_ENTRY jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject holder, jobject object) {
    const jni::managed_scope scope{env};
    return refers_to(scope, jni::resolve(holder), jni::resolve(object));
}

JVMKIT_ENTRY jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject holder, jobject object) {
    return JVM_ReferenceRefersTo(env, holder, object);
}

JVMKIT_ENTRY void JVM_ReferenceClear(JNIEnv* env, jobject holder) {
    const jni::managed_scope scope{env};
    clear(scope, jni::resolve(holder));
}

/// Milliseconds since the last collection.
JVMKIT_ENTRY jlong JVM_MaxObjectInspectionAge() {
    return std::chrono::floor<std::chrono::milliseconds>(steady_clock::now() - last_collection.load()).count();
}

} // namespace jvmkit::openjdk
