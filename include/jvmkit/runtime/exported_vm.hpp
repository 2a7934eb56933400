#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit {

/// Makes the VM that this `libjvm.so` was built for. `JVMKIT_EXPORT_JVM` defines it.
vm_factory exported_vm_factory();

} // namespace jvmkit

/// Names the `basic_vm` that `JNI_CreateJavaVM` creates. Use it once, at global scope.
#define JVMKIT_EXPORT_JVM(...)                                                                                         \
    jvmkit::vm_factory jvmkit::exported_vm_factory() {                                                                 \
        return &__VA_ARGS__::create;                                                                                   \
    }
