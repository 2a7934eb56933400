#pragma once

#include <jvmkit/support/result.hpp>

#include <jni.h>

#include <string>
#include <utility>
#include <vector>

namespace jvmkit::embed {

/// Owns the VM of the `libjvm.so` that the program is linked with. A process has one VM, once.
/// Any thread may use it: a thread joins as a daemon on its first call, and leaves when it ends.
class vm {
public:
    /// Takes java's options, such as `-Xmx64m` and `-Djava.class.path=app.jar`. The JDK is that of `-Djava.home`, else
    /// of `JAVA_HOME`, else of the `java` on `PATH`.
    static result<vm> create(const std::vector<std::string>& options = {}) {
        // Named in the caller's own code, so that a linker keeps libjvm.so wherever it stands among the libraries.
        return create(options, JNI_CreateJavaVM);
    }

    vm(vm&& other) noexcept : owner_(std::exchange(other.owner_, false)) {}
    /// Waits for Java's non-daemon threads, and runs the shutdown hooks. Objects may outlive it, but not be used.
    ~vm();

private:
    vm() = default;
    static result<vm> create(const std::vector<std::string>& options, decltype(JNI_CreateJavaVM)& create_java_vm);

    bool owner_ = true;
};

/// The calling thread's JNI interface, for what this API does not cover. The VM must be running.
JNIEnv& jni();

/// Whether a `vm` exists.
bool is_running();

} // namespace jvmkit::embed
