// Entry points that are not built. The JDK's libraries do not load unless all that they import exists.
// docs/compatibility.md lists them.

#include <openjdk/builtin.hpp>
#include <openjdk/fatal.hpp>

#define JVMKIT_UNSUPPORTED(name)                                                                                       \
    JVMKIT_ENTRY void name() {                                                                                         \
        jvmkit::openjdk::fatal_error("jvmkit does not implement " #name);                                              \
    }

// Reached only while a class data archive is written or in use.
JVMKIT_UNSUPPORTED(JVM_DefineArchivedModules)
JVMKIT_UNSUPPORTED(JVM_DumpClassListToFile)
JVMKIT_UNSUPPORTED(JVM_DumpDynamicArchive)
JVMKIT_UNSUPPORTED(JVM_LogLambdaFormInvoker)
JVMKIT_UNSUPPORTED(JVM_LookupLambdaProxyClassFromArchive)
JVMKIT_UNSUPPORTED(JVM_RegisterLambdaProxyClassForArchiving)

// For libverify, the verifier of old class files, which only a VM would call.
JVMKIT_UNSUPPORTED(JVM_FindClassFromClass)
JVMKIT_UNSUPPORTED(JVM_GetCPClassNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetCPFieldClassNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetCPFieldModifiers)
JVMKIT_UNSUPPORTED(JVM_GetCPFieldSignatureUTF)
JVMKIT_UNSUPPORTED(JVM_GetCPMethodClassNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetCPMethodModifiers)
JVMKIT_UNSUPPORTED(JVM_GetCPMethodNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetCPMethodSignatureUTF)
JVMKIT_UNSUPPORTED(JVM_GetClassCPEntriesCount)
JVMKIT_UNSUPPORTED(JVM_GetClassCPTypes)
JVMKIT_UNSUPPORTED(JVM_GetClassFieldsCount)
JVMKIT_UNSUPPORTED(JVM_GetClassMethodsCount)
JVMKIT_UNSUPPORTED(JVM_GetClassNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetFieldIxModifiers)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxArgsSize)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxByteCode)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxByteCodeLength)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxExceptionIndexes)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxExceptionTableEntry)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxExceptionTableLength)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxExceptionsCount)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxLocalsCount)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxMaxStack)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxModifiers)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxNameUTF)
JVMKIT_UNSUPPORTED(JVM_GetMethodIxSignatureUTF)
JVMKIT_UNSUPPORTED(JVM_IsConstructorIx)
JVMKIT_UNSUPPORTED(JVM_IsSameClassPackage)
JVMKIT_UNSUPPORTED(JVM_IsVMGeneratedMethodIx)
JVMKIT_UNSUPPORTED(JVM_ReleaseUTF)
