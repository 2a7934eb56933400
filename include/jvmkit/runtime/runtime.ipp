#include <jvmkit/runtime/runtime.hpp>

#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitor_table.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/string_table.hpp>
#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/thread_registry.hpp>

#include <fmt/core.h>

#include <cstdlib>

namespace jvmkit {

namespace {

void visit_thread_roots(java_thread& thread, root_visitor visit) {
    visit({&thread.object, 1});
    visit({&thread.exception, 1});
    for (lock_record& record : std::span(thread.locks_begin, thread.locks_top))
        visit({&record.object, 1});
    rooted::visit_all(thread, visit);
    rooted_arguments::visit_all(thread, visit);
    thread.context->locals.visit(visit);
    visit_stack_roots(thread, visit);
}

/// The roots that belong to no class.
void visit_unowned_roots(runtime& vm, root_visitor visit) {
    for (java_thread* thread : vm.threads->all())
        visit_thread_roots(*thread, visit);
    visit({&vm.pending_references, 1});
    vm.global_roots.visit(visit);
}

} // namespace

runtime::runtime(const vm_options& options, class_library& library)
    : options(options),
      library(library),
      classes(std::make_unique<class_registry>(*this)),
      threads(std::make_unique<thread_registry>()),
      monitors(std::make_unique<monitor_table>()),
      strings(std::make_unique<string_table>()) {}

runtime::~runtime() = default;

void runtime::stop_the_world(java_thread& caller, function_ref<void()> work) {
    threads->stop_the_world(caller, work);
}

void runtime::throw_out_of_memory(java_thread& thread) {
    throw_heap_exhausted(thread);
}

void runtime::for_each_thread(function_ref<void(java_thread&)> visit) {
    for (java_thread* thread : threads->all())
        visit(*thread);
}

void runtime::visit_roots(root_visitor visit) {
    visit_unowned_roots(*this, visit);
    classes->visit_roots(visit);
}

void runtime::visit_strong_roots(root_visitor visit) {
    classes->start_tracing();
    visit_unowned_roots(*this, visit);
}

bool runtime::visit_reached_classes(function_ref<bool(reference)> is_live, root_visitor visit) {
    return classes->visit_reached(is_live, visit);
}

void runtime::visit_weak_roots(root_visitor visit) {
    weak_roots.visit(visit);
    strings->visit(visit);
}

void runtime::collection_finished() {
    using namespace std::chrono;
    soft_clock = duration_cast<milliseconds>(steady_clock::now() - start_time).count();
    strings->tidy();
    classes->unload_unreached();
    library.collection_finished(threads->stopper());
}

void abort_vm(std::string_view reason) {
    fmt::print(stderr, "jvmkit: fatal error: {}\n", reason);
    std::abort();
}

} // namespace jvmkit
