// The cost of instructions and calls in each interpreter.

#include "fixtures/test_vm.hpp"

#include <benchmark/benchmark.h>

namespace jvmkit::testing {
namespace {

using enum classfile::opcode;
using classfile::method_builder;

constexpr int rounds = 100'000;

/// Writes one round of a loop, which has an int in variable 1 and a `Work` in variable 2.
using loop_body = void (*)(method_builder&);

void mix_bits(method_builder& code) {
    code.iload(1).push_int(31).op(imul).iload(1).op(iconst_5, iushr, ixor).iload(0).op(iadd).istore(1);
}

void update_field(method_builder& code) {
    code.aload(2)
        .aload(2)
        .field(getfield, "Work", "value", "I")
        .iload(0)
        .op(iadd)
        .field(putfield, "Work", "value", "I");
}

void call_static(method_builder& code) {
    code.iload(1).invoke(invokestatic, "Work", "same", "(I)I").istore(1);
}

void call_virtual(method_builder& code) {
    code.aload(2).iload(1).invoke(invokevirtual, "Work", "apply", "(I)I").istore(1);
}

void call_interface(method_builder& code) {
    code.aload(2).iload(1).invoke(invokeinterface, "Function", "apply", "(I)I").istore(1);
}

void construct(method_builder& code) {
    code.construct("Work").astore(2);
}

java_class& define_loop(test_vm& vm, loop_body body) {
    classfile::class_builder function("Function"), work("Work");
    function.as_interface().method("apply", "(I)I", access_flags::public_ | access_flags::abstract);
    work.implements("Function").default_constructor().field("value", "I");
    work.method("apply", "(I)I").iload(1).op(ireturn);
    work.static_method("same", "(I)I").iload(0).op(ireturn);

    method_builder& code = work.static_method("run", "(I)I");
    const classfile::label top = code.op(iconst_1).istore(1).construct("Work").astore(2).here();
    body(code);
    code.iinc(0, -1).iload(0).branch(ifgt, top).iload(1).op(ireturn);
    vm.define(function);
    return vm.define(work);
}

void interpret(benchmark::State& state, loop_body body) {
    const configuration chosen = configurations()[static_cast<std::size_t>(state.range())];
    test_vm vm(chosen);
    java_class& work = define_loop(vm, body);
    while (state.KeepRunningBatch(rounds))
        benchmark::DoNotOptimize(vm.call<int>(work, "run", rounds));
    state.SetLabel(std::string(chosen.name));
}

void on_each_configuration(benchmark::internal::Benchmark* family) {
    family->DenseRange(0, static_cast<int>(configurations().size()) - 1);
}

BENCHMARK_CAPTURE(interpret, arithmetic, mix_bits)->Apply(on_each_configuration);
BENCHMARK_CAPTURE(interpret, field, update_field)->Apply(on_each_configuration);
BENCHMARK_CAPTURE(interpret, static_call, call_static)->Apply(on_each_configuration);
BENCHMARK_CAPTURE(interpret, virtual_call, call_virtual)->Apply(on_each_configuration);
BENCHMARK_CAPTURE(interpret, interface_call, call_interface)->Apply(on_each_configuration);
BENCHMARK_CAPTURE(interpret, constructor, construct)->Apply(on_each_configuration);

} // namespace
} // namespace jvmkit::testing
