// A libjvm.so that prints the path by which it was loaded and the options that it was given, then ends the process.

#include <dlfcn.h>
#include <jni.h>

#include <cstdio>
#include <cstdlib>

extern "C" {

JNIEXPORT jint JNICALL JNI_CreateJavaVM(JavaVM** /*vm*/, void** /*env*/, void* args) {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&JNI_CreateJavaVM), &self);
    std::printf("library %s\n", self.dli_fname);
    const auto& given = *static_cast<JavaVMInitArgs*>(args);
    for (jint i = 0; i < given.nOptions; ++i)
        std::printf("option %s\n", given.options[i].optionString);
    std::exit(EXIT_SUCCESS);
}

JNIEXPORT jint JNICALL JNI_GetDefaultJavaVMInitArgs(void* /*args*/) {
    return JNI_ERR;
}

JNIEXPORT jint JNICALL JNI_GetCreatedJavaVMs(JavaVM** /*vms*/, jsize /*capacity*/, jsize* count) {
    *count = 0;
    return JNI_OK;
}
}
