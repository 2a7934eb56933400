#include <jvmkit/runtime/threads.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/stack_limits.hpp>
#include <jvmkit/runtime/thread_context.hpp>
#include <jvmkit/runtime/thread_registry.hpp>

#include <pthread.h>

namespace jvmkit {

namespace {

/// A thread and its context, in one allocation.
struct whole_thread : java_thread {
    explicit whole_thread(runtime& owner) {
        vm = &owner;
        context = &cold;
        grow_lock_records(*this);
    }

    ~whole_thread() {
        if (cold.environment != nullptr)
            cold.free_environment(cold.environment);
    }

    thread_context cold;
};

/// A safe thread that the registry knows; null if there is no room for its stack.
java_thread* make_thread(runtime& vm, java_thread* caller, std::size_t stack_size) {
    auto thread = std::make_unique<whole_thread>(vm);
    if (!reserve_interpreter_stack(*thread, stack_size))
        return nullptr;
    vm.threads->add(caller, *thread);
    return thread.release();
}

void destroy_thread(java_thread& caller, java_thread& thread) {
    thread.vm->threads->remove(caller, thread);
    delete static_cast<whole_thread*>(&thread);
}

/// Ties a thread to the calling OS thread, and makes it managed.
void begin_running(java_thread& thread, std::size_t stack_size) {
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    thread.context->cpu_clock = clock;
    enter_managed(thread);
    limit_native_stack(thread, stack_size);
}

/// What a parent hands to the OS thread that it starts.
struct launch {
    java_thread& thread;
    std::size_t stack_size;
    std::function<void(java_thread&)> body;
    std::atomic<std::uint32_t> prepared = 0;
};

void* run_launch(void* argument) {
    std::unique_ptr<launch> plan(static_cast<launch*>(argument));
    while (plan->prepared.load() == 0)
        futex_wait(&plan->prepared, 0);

    java_thread& thread = plan->thread;
    begin_running(thread, plan->stack_size);
    plan->body(thread);
    plan.reset();
    detach_thread(thread);
    return nullptr;
}

bool start_os_thread(launch& plan) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t id;
    const bool started = pthread_attr_setstacksize(&attributes, native_stack_size(plan.stack_size)) == 0 &&
                         pthread_create(&id, &attributes, run_launch, &plan) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

} // namespace

java_thread& attach_thread(runtime& vm) {
    java_thread* thread = make_thread(vm, nullptr, vm.options.stack_size);
    if (thread == nullptr)
        abort_vm("cannot reserve a thread's stack");
    begin_running(*thread, vm.options.stack_size);
    return *thread;
}

void detach_thread(java_thread& thread) {
    exit_all_monitors(thread);
    destroy_thread(thread, thread);
}

bool start_thread(java_thread& parent, reference object, std::size_t stack_size,
                  function_ref<void(java_thread&)> prepare, std::function<void(java_thread&)> body) {
    const rooted kept(parent, object);
    if (stack_size == 0)
        stack_size = parent.vm->options.stack_size;
    java_thread* child = make_thread(*parent.vm, &parent, stack_size);
    if (child == nullptr)
        return false;
    child->object = *kept;

    // The OS thread comes first and is held back, so that a failure leaves nothing prepared to undo.
    std::unique_ptr<launch> plan(new launch{*child, stack_size, std::move(body)});
    if (!start_os_thread(*plan)) {
        destroy_thread(parent, *child);
        return false;
    }
    std::atomic<std::uint32_t>* prepared = &plan.release()->prepared;
    prepare(*child);
    prepared->store(1);
    futex_wake_all(prepared);
    return true;
}

void with_threads_pinned(java_thread& thread, function_ref<void()> work) {
    const auto pinned = thread.vm->threads->pin();
    work();
}

void poll_slowly(java_thread& thread) {
    while (thread.stack_guard.load() == java_thread::poll_request) {
        leave_managed(thread);
        thread.vm->threads->await_restart(thread);
        thread.state.store(thread_state::managed);
    }
}

void park(java_thread& thread, deadline until) {
    event& permit = thread.context->permit;
    if (permit.consume() || thread.vm->library.is_interrupted(thread, false) || has_passed(until))
        return;
    const activity_scope parked(thread, until ? thread_activity::parked_timed : thread_activity::parked);
    const safe_region blocked(thread);
    permit.wait(until);
}

void unpark(java_thread& target) {
    target.context->permit.raise();
}

void sleep(java_thread& thread, std::chrono::nanoseconds duration) {
    const deadline until = deadline_after(duration);
    {
        const activity_scope sleeping(thread, thread_activity::sleeping);
        while (!thread.vm->library.is_interrupted(thread, true)) {
            if (has_passed(until))
                return;
            const safe_region blocked(thread);
            thread.context->wakeup.wait(until);
        }
    }
    throw_new(thread, "java/lang/InterruptedException", "sleep interrupted");
}

void wake_for_interrupt(java_thread& target) {
    target.context->wakeup.raise();
    unpark(target);
}

} // namespace jvmkit
