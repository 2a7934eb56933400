// The JVMTI functions that are not built. A call ends the process with the function's name.

#include <openjdk/fatal.hpp>
#include <openjdk/jvmti/environment.hpp>

// clang-format off
#define JVMKIT_UNSUPPORTED_JVMTI(X)                                                                                    \
    X(AddModuleExports) X(AddModuleOpens) X(AddModuleProvides) X(AddModuleReads) X(AddModuleUses) X(ClearBreakpoint)   \
    X(ClearFieldAccessWatch) X(ClearFieldModificationWatch) X(CreateRawMonitor) X(DestroyRawMonitor)                   \
    X(FollowReferences) X(ForceEarlyReturnDouble) X(ForceEarlyReturnFloat) X(ForceEarlyReturnInt)                      \
    X(ForceEarlyReturnLong) X(ForceEarlyReturnObject) X(ForceEarlyReturnVoid) X(ForceGarbageCollection)                \
    X(GenerateEvents) X(GetAllModules) X(GetAllStackTraces) X(GetAllThreads) X(GetArgumentsSize)                       \
    X(GetAvailableProcessors) X(GetBytecodes) X(GetClassFields) X(GetClassLoader) X(GetClassMethods)                   \
    X(GetClassModifiers) X(GetClassSignature) X(GetClassStatus) X(GetClassVersionNumbers) X(GetConstantPool)           \
    X(GetCurrentContendedMonitor) X(GetCurrentThread) X(GetCurrentThreadCpuTime) X(GetCurrentThreadCpuTimerInfo)       \
    X(GetErrorName) X(GetExtensionEvents) X(GetExtensionFunctions) X(GetFieldDeclaringClass) X(GetFieldModifiers)      \
    X(GetFieldName) X(GetFrameCount) X(GetFrameLocation) X(GetImplementedInterfaces) X(GetJLocationFormat)             \
    X(GetJNIFunctionTable) X(GetLineNumberTable) X(GetLocalDouble) X(GetLocalFloat) X(GetLocalInstance) X(GetLocalInt) \
    X(GetLocalLong) X(GetLocalObject) X(GetLocalVariableTable) X(GetMaxLocals) X(GetMethodDeclaringClass)              \
    X(GetMethodLocation) X(GetMethodModifiers) X(GetMethodName) X(GetObjectHashCode) X(GetObjectMonitorUsage)          \
    X(GetObjectsWithTags) X(GetOwnedMonitorInfo) X(GetOwnedMonitorStackDepthInfo) X(GetSourceDebugExtension)           \
    X(GetSourceFileName) X(GetStackTrace) X(GetSystemProperties) X(GetSystemProperty) X(GetTag) X(GetThreadCpuTime)    \
    X(GetThreadCpuTimerInfo) X(GetThreadGroupChildren) X(GetThreadGroupInfo) X(GetThreadInfo)                          \
    X(GetThreadListStackTraces) X(GetThreadState) X(GetTime) X(GetTimerInfo) X(GetTopThreadGroups) X(GetVersionNumber) \
    X(InterruptThread) X(IsArrayClass) X(IsFieldSynthetic) X(IsInterface) X(IsMethodNative) X(IsMethodObsolete)        \
    X(IsMethodSynthetic) X(IsModifiableModule) X(IterateOverHeap) X(IterateOverInstancesOfClass)                       \
    X(IterateOverObjectsReachableFromObject) X(IterateOverReachableObjects) X(IterateThroughHeap) X(NotifyFramePop)    \
    X(PopFrame) X(RawMonitorEnter) X(RawMonitorExit) X(RawMonitorNotify) X(RawMonitorNotifyAll) X(RawMonitorWait)      \
    X(RelinquishCapabilities) X(ResumeThread) X(ResumeThreadList) X(RunAgentThread) X(SetBreakpoint)                   \
    X(SetExtensionEventCallback) X(SetFieldAccessWatch) X(SetFieldModificationWatch) X(SetHeapSamplingInterval)        \
    X(SetJNIFunctionTable) X(SetLocalDouble) X(SetLocalFloat) X(SetLocalInt) X(SetLocalLong) X(SetLocalObject)         \
    X(SetNativeMethodPrefix) X(SetNativeMethodPrefixes) X(SetSystemProperty) X(SetTag) X(SetVerboseFlag) X(StopThread) \
    X(SuspendThread) X(SuspendThreadList)
// clang-format on

namespace jvmkit::openjdk::jvmti {

void add_unsupported_functions(function_table& table) {
#define JVMKIT_REFUSE(name)                                                                                            \
    table.name = [](auto...) -> jvmtiError { fatal_error("jvmkit does not implement JVMTI's " #name); };
    JVMKIT_UNSUPPORTED_JVMTI(JVMKIT_REFUSE)
#undef JVMKIT_REFUSE
}

} // namespace jvmkit::openjdk::jvmti
