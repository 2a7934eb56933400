#pragma once

#include <jni.h>

// What every jvmkit VM exports beyond JNI, whose native methods are bare functions with no room for state.

extern "C" {

/// Like `RegisterNatives` for one method, and keeps `closure` with it. False if the method cannot have a native body.
JNIEXPORT bool jvmkit_register_closure(JNIEnv* env, jmethodID method, void* function, void* closure);

/// The closure of the native method that is running on this thread.
JNIEXPORT void* jvmkit_current_closure(JNIEnv* env);
}
