// Times calls between C++ and Java. It is built twice: on jvmkit and, but for lambdas, on HotSpot.

#include <jvmkit/embed.hpp>

#include <benchmark/benchmark.h>

#include <array>

namespace {

using namespace jvmkit::embed;

constexpr int batch = 1000;
constexpr const char* text = "a short line of plain ASCII text";

class_ref callee() {
    return *find_class("Callee");
}

void static_call_by_jni(benchmark::State& state) {
    JNIEnv& env = jni();
    const class_ref type = callee();
    const jmethodID add = env.GetStaticMethodID(type.get(), "add", "(II)I");
    const std::array<jvalue, 2> arguments{{{.i = 1}, {.i = 2}}};
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(env.CallStaticIntMethodA(type.get(), add, arguments.data()));
        benchmark::DoNotOptimize(env.ExceptionCheck());
    }
}
BENCHMARK(static_call_by_jni);

void static_call_by_api(benchmark::State& state) {
    const auto add = *callee().find_static<int(int, int)>("add");
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(*add(1, 2));
}
BENCHMARK(static_call_by_api);

void instance_call_by_jni(benchmark::State& state) {
    JNIEnv& env = jni();
    const object receiver = *callee().construct();
    const jmethodID increment = env.GetMethodID(callee().get(), "increment", "(I)I");
    const jvalue argument{.i = 1};
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(env.CallIntMethodA(receiver.get(), increment, &argument));
        benchmark::DoNotOptimize(env.ExceptionCheck());
    }
}
BENCHMARK(instance_call_by_jni);

void instance_call_by_api(benchmark::State& state) {
    const object receiver = *callee().construct();
    const auto increment = *callee().find_method<int(int)>("increment");
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(*increment(receiver, 1));
}
BENCHMARK(instance_call_by_api);

void string_round_trip_by_api(benchmark::State& state) {
    const auto same = *callee().find_static<std::string(const char*)>("same");
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(*same(text));
}
BENCHMARK(string_round_trip_by_api);

void time_native_calls(benchmark::State& state, std::string_view loop_name) {
    const auto loop = *callee().find_static<int(int)>(loop_name);
    while (state.KeepRunningBatch(batch))
        benchmark::DoNotOptimize(*loop(batch));
}

void native_call_to_function(benchmark::State& state) {
    char name[] = "byFunction", descriptor[] = "(I)I";
    const auto function = +[](JNIEnv*, jclass, jint a) { return a + 1; };
    const JNINativeMethod entry{name, descriptor, reinterpret_cast<void*>(function)};
    jni().RegisterNatives(callee().get(), &entry, 1);
    time_native_calls(state, "callFunction");
}
BENCHMARK(native_call_to_function);

#ifndef JVMKIT_BENCH_HOTSPOT
void native_call_to_lambda(benchmark::State& state) {
    *callee().define_static("byLambda", [step = 1](int a) { return a + step; });
    time_native_calls(state, "callLambda");
}
BENCHMARK(native_call_to_lambda);
#endif

} // namespace

int main(int argc, char** argv) {
    const auto java = vm::create({"-Djava.home=" JVMKIT_TEST_JDK, "-Djava.class.path=" JVMKIT_TEST_CLASSES});
    if (!java)
        return 1;
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
