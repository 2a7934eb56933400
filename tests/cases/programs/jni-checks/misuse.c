#include <jni.h>
#include <pthread.h>
#include <string.h>

#define CALL(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define MISTAKE(name) if (strcmp(mistake, name) == 0)

static jobject kept;

static void* borrow(void* borrowed) {
    JNIEnv* env = borrowed;
    return CALL(FindClass, "Misuse");
}

JNIEXPORT void JNICALL Java_Misuse_keep(JNIEnv* env, jclass type, jobject object) {
    /* Far enough up that the next call does not reuse the slot. */
    for (int i = 0; i < 12; i++)
        kept = CALL(NewLocalRef, object);
}

JNIEXPORT void JNICALL Java_Misuse_commit(JNIEnv* env, jobject self, jstring name, jintArray ints) {
    const char* mistake = CALL(GetStringUTFChars, name, NULL);
    jclass type = CALL(GetObjectClass, self);
    jfieldID own = CALL(GetFieldID, type, "own", "I"), shared = CALL(GetStaticFieldID, type, "shared", "I");
    jmethodID get = CALL(GetMethodID, type, "get", "(Ljava/lang/Object;)I");
    jobject global = CALL(NewGlobalRef, self), weak = CALL(NewWeakGlobalRef, self);
    jint* elements = CALL(GetIntArrayElements, ints, NULL);
    jint unrelated[4];
    pthread_t thread;

    MISTAKE("thread") pthread_create(&thread, NULL, borrow, env), pthread_join(thread, NULL);
    MISTAKE("pending") CALL(FindClass, "Absent"), CALL(GetArrayLength, ints), CALL(ExceptionClear);
    MISTAKE("critical") {
        void* pinned = CALL(GetPrimitiveArrayCritical, ints, NULL);
        CALL(GetArrayLength, ints);
        CALL(ReleasePrimitiveArrayCritical, ints, pinned, 0);
    }
    MISTAKE("null") CALL(GetIntField, NULL, own);
    MISTAKE("stale") CALL(GetObjectClass, kept);
    MISTAKE("deleted-local") CALL(DeleteLocalRef, type), CALL(GetSuperclass, type);
    MISTAKE("deleted-global") CALL(DeleteGlobalRef, global), CALL(CallIntMethod, self, get, global);
    MISTAKE("deleted-weak") CALL(DeleteWeakGlobalRef, weak), CALL(NewLocalRef, weak);
    MISTAKE("class") CALL(GetFieldID, self, "own", "I");
    MISTAKE("throwable") CALL(ThrowNew, type, "");
    MISTAKE("string") CALL(GetStringLength, self);
    MISTAKE("array") CALL(GetLongArrayElements, ints, NULL);
    MISTAKE("field-type") CALL(GetLongField, self, own);
    MISTAKE("field-static") CALL(GetIntField, self, shared);
    MISTAKE("field-class") CALL(SetIntField, name, own, 1);
    MISTAKE("method-type") CALL(CallLongMethod, self, get, NULL);
    MISTAKE("method-static") CALL(CallStaticIntMethod, type, get, NULL);
    MISTAKE("method-class") CALL(CallIntMethod, name, get, NULL);
    MISTAKE("release") CALL(ReleaseIntArrayElements, ints, unrelated, 0);
    MISTAKE("release-twice") CALL(ReleaseIntArrayElements, ints, elements, 0);
    MISTAKE("delete-kind") CALL(DeleteGlobalRef, self);

    CALL(CallIntMethod, weak, get, global);
    CALL(ExceptionCheck);
    CALL(ReleaseIntArrayElements, ints, elements, JNI_COMMIT);
    CALL(ReleaseIntArrayElements, ints, elements, JNI_ABORT);
    CALL(DeleteWeakGlobalRef, weak);
    CALL(DeleteGlobalRef, global);
    CALL(ReleaseStringUTFChars, name, mistake);
}
