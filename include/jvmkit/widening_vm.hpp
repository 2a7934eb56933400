#pragma once

#include <jvmkit/runtime/runtime.hpp>

namespace jvmkit {

/// Stands for the `basic_vm` `Narrow` where its heap can be made, and for `Wide` otherwise. The choice is made inside
/// `JNI_CreateJavaVM`, so it follows `-Xmx` wherever that came from, and serves child processes and embedders too.
template <class Narrow, class Wide>
struct widening_vm {
    /// A `vm_factory`.
    static result<std::unique_ptr<runtime>> create(const vm_options& options, class_library& library) {
        if (auto narrow = Narrow::create(options, library))
            return narrow;
        return Wide::create(options, library);
    }
};

} // namespace jvmkit
