#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/threads.hpp>
#include <jvmkit/support/virtual_memory.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/boot.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/library.hpp>
#include <openjdk/signals.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>

namespace jvmkit::openjdk {
namespace {

const known_method initialize_system{"java/lang/System", "initPhase1", "()V"};
const known_method initialize_modules{"java/lang/System", "initPhase2", "(ZZ)I"};
const known_method initialize_system_loader{"java/lang/System", "initPhase3", "()V"};
const known_method start_management_server{"jdk/internal/agent/Agent", "startAgent", "()V"};
const known_method run_shutdown_hooks{"java/lang/Shutdown", "shutdown", "()V"};

bool initialize_classes(java_thread& thread, std::initializer_list<std::string_view> names) {
    return std::ranges::all_of(names, [&](std::string_view name) { return known_class{name}.initialize(thread); });
}

/// Their initializer sets these to zero, for the VM to overwrite.
bool set_unsafe_constants(java_thread& thread) {
    constexpr std::string_view holder = "jdk/internal/misc/UnsafeConstants";
    if (!initialize_classes(thread, {holder}))
        return false;
    known_field<std::int32_t>{holder, "ADDRESS_SIZE0"}.set_static(thread, sizeof(void*));
    known_field<std::int32_t>{holder, "PAGE_SIZE"}.set_static(thread, page_size);
    known_field<bool>{holder, "BIG_ENDIAN"}.set_static(thread, std::endian::native == std::endian::big);
    known_field<bool>{holder, "UNALIGNED_ACCESS"}.set_static(thread, true);
    return true;
}

bool boot_java_base(java_thread& thread) {
    // Method's superclass hands reflection its access to java.lang.reflect; Finalizer starts the reference threads.
    const bool ready =
        load_core_classes(thread) &&
        initialize_classes(thread, {"java/lang/Object", "java/lang/String", "java/lang/System", "java/lang/Class"}) &&
        set_unsafe_constants(thread) && adopt_main_thread(thread) &&
        initialize_classes(thread, {"java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"});
    if (ready)
        initialize_system.call(thread);
    return ready && !thread.failed() && preallocate_errors(thread) && start_signal_dispatcher(thread);
}

void stop_compiler() {
    if (compiler* const running = jdk().vm->compiler)
        running->shut_down();
}

} // namespace

void boot(java_thread& thread) {
    if (boot_java_base(thread)) {
        const bool to_standard_error = false, with_stack_trace = false;
        // The library reports its own failure to build the module graph.
        if (initialize_modules.call<std::int32_t>(thread, to_standard_error, with_stack_trace) != 0) {
            leave_managed(thread);
            halt(EXIT_FAILURE);
        }
        initialize_system_loader.call(thread);
        if (!thread.failed())
            jvmti::start_live_phase(thread);
        if (jdk().options.serve_management)
            start_management_server.call(thread);
        if (!thread.failed())
            return;
    }
    std::puts("Error occurred during initialization of VM");
    print_exception(stdout, thread, thread.exception);
    leave_managed(thread);
    halt(EXIT_FAILURE);
}

void shut_down(java_thread& thread) {
    await_other_threads(thread);
    take_exception(thread);
    run_shutdown_hooks.call(thread);
    take_exception(thread);
    const safe_region blocking{thread};
    stop_compiler();
}

void halt(int status) {
    stop_compiler();
    std::exit(status);
}

} // namespace jvmkit::openjdk
