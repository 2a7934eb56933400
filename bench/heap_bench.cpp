// Allocation, barriers and collection for each pair of object model and collector, as an interpreter runs them.

#include <jvmkit/gc/generational.hpp>
#include <jvmkit/gc/managed_heap.hpp>
#include <jvmkit/gc/mark_sweep.hpp>
#include <jvmkit/object/direct_pointers.hpp>
#include <jvmkit/object/handles.hpp>
#include <jvmkit/testing/mock_host.hpp>

#include <benchmark/benchmark.h>

#include <random>

namespace jvmkit::testing {
namespace {

constexpr word left = mock_classes::node_left;
constexpr word right = mock_classes::node_right;

template <class Model, class Collector>
struct bench_heap {
    using heap_type = managed_heap<Model, Collector>;

    reference new_node() { return objects->new_instance(o, id_of(&host.classes.node), mock_classes::node_size); }
    reference new_array(java_class& type, std::uint32_t length) {
        return objects->new_array(o, id_of(&type), layout::array_size(length, type.element_shift), length);
    }
    reference new_tree(int depth) {
        if (depth == 0)
            return new_node();
        const rooted first{thread, new_tree(depth - 1)};
        const rooted second{thread, new_tree(depth - 1)};
        const reference node = new_node();
        objects->initialize(o, node, left, *first);
        objects->initialize(o, node, right, *second);
        return node;
    }

    void report_pauses(benchmark::State& state) const {
        const heap_usage usage = objects->usage();
        state.counters["collections"] = usage.collections;
        state.counters["paused_s"] = std::chrono::duration<double>(usage.paused).count();
        state.counters["committed_mb"] = usage.committed >> 20;
    }

    mock_host host;
    std::unique_ptr<heap_type> objects = std::move(*heap_type::create({.maximum_size = word{2} << 30}, host));
    java_thread& thread = host.add_thread(*objects);
    std::shared_lock<std::shared_mutex> managed = host.enter_managed();
    executing_ops o{thread};
};

template <class Model, class Collector>
void allocate_instance(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    for (auto _ : state)
        benchmark::DoNotOptimize(vm.new_node());
}

template <class Model, class Collector>
void allocate_bytes(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    for (auto _ : state)
        benchmark::DoNotOptimize(vm.new_array(vm.host.classes.bytes, state.range()));
    state.SetBytesProcessed(state.iterations() * state.range());
}

template <class Model, class Collector>
void load_reference(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    reference node = vm.new_node();
    vm.objects->store(vm.o, node, left, node);
    for (auto _ : state)
        node = vm.objects->load(vm.o, node, left);
    benchmark::DoNotOptimize(node);
}

template <class Model, class Collector>
void store_reference(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    const reference node = vm.new_node();
    for (auto _ : state)
        vm.objects->store(vm.o, node, left, node);
}

/// A full collection of a tree of two million nodes.
template <class Model, class Collector>
void collect_tree(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    const rooted tree{vm.thread, vm.new_tree(20)};
    for (auto _ : state)
        vm.objects->collect(vm.thread, "Benchmark");
}

/// Trees of a given depth that die as soon as they are built.
template <class Model, class Collector>
void build_trees(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    for (auto _ : state)
        benchmark::DoNotOptimize(vm.new_tree(state.range()));
    state.SetItemsProcessed(state.iterations() * ((2 << state.range()) - 1));
    vm.report_pauses(state);
}

/// Small trees replace random entries of a large table, so they survive the nursery and die old.
template <class Model, class Collector>
void replace_entries(benchmark::State& state) {
    bench_heap<Model, Collector> vm;
    constexpr std::uint32_t length = 1 << 19;
    const rooted table{vm.thread, vm.new_array(vm.host.classes.objects, length)};
    std::minstd_rand random;
    for (auto _ : state) {
        const reference entry = vm.new_tree(2);
        vm.objects->store(vm.o, *table, layout::elements_offset + random() % length * sizeof(narrow_reference), entry);
    }
    vm.report_pauses(state);
}

#define JVMKIT_BENCHMARK_PAIRS(function, ...)                                                                          \
    BENCHMARK_TEMPLATE(function, direct_pointers, generational) __VA_ARGS__;                                           \
    BENCHMARK_TEMPLATE(function, handles, generational) __VA_ARGS__;                                                   \
    BENCHMARK_TEMPLATE(function, direct_pointers, mark_sweep) __VA_ARGS__;                                             \
    BENCHMARK_TEMPLATE(function, handles, mark_sweep) __VA_ARGS__

JVMKIT_BENCHMARK_PAIRS(allocate_instance);
JVMKIT_BENCHMARK_PAIRS(allocate_bytes, ->Arg(100)->Arg(1 << 20));
JVMKIT_BENCHMARK_PAIRS(load_reference);
JVMKIT_BENCHMARK_PAIRS(store_reference);
JVMKIT_BENCHMARK_PAIRS(collect_tree, ->Unit(benchmark::kMillisecond));
JVMKIT_BENCHMARK_PAIRS(build_trees, ->Arg(10)->Arg(20)->Unit(benchmark::kMicrosecond));
JVMKIT_BENCHMARK_PAIRS(replace_entries);

} // namespace
} // namespace jvmkit::testing
