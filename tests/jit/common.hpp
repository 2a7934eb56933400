#pragma once

#include <jvmkit/testing/suites/vm_test.hpp>

namespace jvmkit::testing {

extern const vm_factory compiling_vm;

/// A VM in which a hot method waits for its code, so that a test knows what runs.
class jit_vm : public test_vm {
public:
    explicit jit_vm(std::uint64_t stress_interval = 0) : test_vm(compiling_vm, options(stress_interval)) {}

    /// Calls a method until it is compiled, and gives the last result.
    template <class Result = int, class... Arguments>
    Result warm_up(java_class& type, std::string_view name, Arguments... arguments) {
        for (int calls = 0; calls < 1000 && !method_of(type, name).compiled; ++calls)
            call<Result>(type, name, arguments...);
        REQUIRE(method_of(type, name).compiled);
        return call<Result>(type, name, arguments...);
    }

    /// The optimized IR of a method that has run, before lowering.
    std::string ir_of(java_class& type, std::string_view name);

private:
    static vm_options options(std::uint64_t stress_interval) {
        vm_options chosen;
        chosen.compiler.blocking = chosen.compiler.verify_ir = true;
        chosen.heap.stress_interval = stress_interval;
        chosen.heap.verify = stress_interval != 0;
        return chosen;
    }
};

inline std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

} // namespace jvmkit::testing
