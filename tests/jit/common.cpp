#include "common.hpp"

#include <jit/pipeline.hpp>
#include <jvmkit/jvmkit.hpp>

namespace jvmkit::testing {

const vm_factory compiling_vm = basic_vm<direct_pointers, generational, jit_dispatch>::create;

std::string jit_vm::ir_of(java_class& type, std::string_view name) {
    jit::compilation job(thread(), *method_of(type, name).code, std::nullopt);
    jit::build_graph(job);
    return to_string(job.ir);
}

} // namespace jvmkit::testing
