// java.security.AccessController: the protection domains on the stack, down to the newest `doPrivileged`.

#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/natives/entry.hpp>

namespace jvmkit::openjdk {
namespace {

constexpr std::string_view context_name = "java/security/AccessControlContext";
const known_class context_class{context_name};
const known_field<reference> context_domains{context_name, "context"};
const known_field<reference> context_privileged_context{context_name, "privilegedContext"};
const known_field<bool> context_is_privileged{context_name, "isPrivileged"};
const known_field<bool> context_is_authorized{context_name, "isAuthorized"};
const known_class domain_class{"java/security/ProtectionDomain"};
const known_field<reference> thread_inherited_context{"java/lang/Thread", "inheritedAccessControlContext"};
const known_method run_action{"java/security/PrivilegedAction", "run", "()Ljava/lang/Object;"};
const known_method run_exception_action{"java/security/PrivilegedExceptionAction", "run", "()Ljava/lang/Object;"};

/// The arguments of a running `executePrivileged`. The library expects the VM to read them from its frame; replacing
/// the method spares every engine from keeping them there.
struct privileged_call {
    const method& running;
    const rooted context;
    java_class* caller;
};

thread_local const privileged_call* newest_privileged_call = nullptr;

template <const known_method& Run>
slot execute_privileged(java_thread& thread, method& running, const slot* arguments) {
    const auto action = arguments[0].as<reference>(), caller = arguments[2].as<reference>();
    if (!require_non_null(thread, action))
        return {};
    const privileged_call call{running, rooted{thread, arguments[1].as<reference>()},
                               caller ? &reflected_class(*thread.vm, caller) : running.holder};
    const privileged_call* const outer = std::exchange(newest_privileged_call, &call);
    const auto outcome = Run.call<reference>(thread, action);
    newest_privileged_call = outer;
    return slot::of(outcome);
}

/// A class for each run of frames that have the same protection domain, other than null.
std::vector<const java_class*> domain_holders(java_thread& thread, const privileged_call* privileged) {
    std::vector<const java_class*> holders;
    reference previous;
    walk_stack(thread, [&](const stack_frame& frame) {
        const bool last = privileged != nullptr && frame.running == &privileged->running;
        const java_class* const holder = last ? privileged->caller : frame.running->holder;
        if (const reference domain = protection_domain_of(thread, *holder); domain && domain != previous) {
            holders.push_back(holder);
            previous = domain;
        }
        return !last;
    });
    return holders;
}

reference stack_context(java_thread& thread) {
    const privileged_call* const privileged = newest_privileged_call;
    const std::vector<const java_class*> holders = domain_holders(thread, privileged);
    if (holders.empty() && privileged != nullptr && !privileged->context)
        return {};

    const auto count = static_cast<std::int32_t>(holders.size());
    const rooted domains{thread, count != 0 ? domain_class.new_array(thread, count) : reference{}};
    const reference context = thread.failed() ? reference{} : context_class.allocate(thread);
    if (!context)
        return {};
    for (std::int32_t i = 0; i < count; ++i)
        write_element(thread, *domains, i, protection_domain_of(thread, *holders[i]));
    context_domains.set(thread, context, *domains);
    context_is_authorized.set(thread, context, true);
    if (privileged != nullptr) {
        context_is_privileged.set(thread, context, true);
        context_privileged_context.set(thread, context, *privileged->context);
    }
    return context;
}

constexpr builtin builtins[] = {
    {"java/security/AccessController", "executePrivileged",
     "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)Ljava/lang/Object;",
     execute_privileged<run_action>},
    {"java/security/AccessController", "executePrivileged",
     "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)"
     "Ljava/lang/Object;",
     execute_privileged<run_exception_action>},
};

} // namespace

std::span<const builtin> access_control_builtins() {
    return builtins;
}

JVMKIT_ENTRY jobject JVM_GetStackAccessControlContext(JNIEnv* env, jclass) {
    const jni::managed_scope scope{env};
    return jni::local(scope, stack_context(scope));
}

JVMKIT_ENTRY jobject JVM_GetInheritedAccessControlContext(JNIEnv* env, jclass) {
    const jni::managed_scope scope{env};
    return jni::local(scope, thread_inherited_context.get(scope, scope.thread.object));
}

} // namespace jvmkit::openjdk
