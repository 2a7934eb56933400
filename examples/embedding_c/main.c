/* Starts a VM through plain JNI, with the one option given, if any. */

#include <jni.h>

#include <stdio.h>

int main(int argc, char** argv) {
    JavaVMOption option = {.optionString = argv[1]};
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = argc > 1, .options = &option};
    JavaVM* vm;
    JNIEnv* env;
    if (JNI_CreateJavaVM(&vm, (void**)&env, &arguments) != JNI_OK)
        return 1;

    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring name = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "java.vm.name"));
    const char* text = (*env)->GetStringUTFChars(env, name, NULL);
    printf("Running on %s\n", text);
    (*env)->ReleaseStringUTFChars(env, name, text);

    return (*vm)->DestroyJavaVM(vm) == JNI_OK ? 0 : 1;
}
