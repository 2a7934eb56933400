// The library's hooks for HotSpot's class data archive. With no archive, doing nothing is their specified behaviour.

#include <openjdk/builtin.hpp>

#include <jni.h>

JVMKIT_ENTRY jboolean JVM_IsSharingEnabled(JNIEnv*) {
    return JNI_FALSE;
}

JVMKIT_ENTRY jboolean JVM_IsCDSDumpingEnabled(JNIEnv*) {
    return JNI_FALSE;
}

JVMKIT_ENTRY jboolean JVM_IsDumpingClassList(JNIEnv*) {
    return JNI_FALSE;
}

JVMKIT_ENTRY jlong JVM_GetRandomSeedForDumping() {
    return 0;
}

JVMKIT_ENTRY void JVM_InitializeFromArchive(JNIEnv*, jclass) {}
