#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <boost/container/small_vector.hpp>

#include <array>
#include <string_view>

// Calls from C++ into Java, and from engines into native methods. Arguments are read before the first safepoint.

namespace jvmkit {

/// Calls exactly this method, whose class must be initialized or being so.
template <class Result = void, class... Arguments>
Result call(java_thread& thread, method& target, Arguments... arguments) {
    const std::array<slot, sizeof...(Arguments)> slots{slot::of(arguments)...};
    [[maybe_unused]] const slot outcome = thread.vm->engine->call(thread, target, slots.data());
    if constexpr (!std::is_void_v<Result>)
        return thread.failed() ? Result{} : outcome.as<Result>();
}

/// Runs a method that is native or has a `method::native`: binds it if need be, takes its lock if it is synchronized,
/// checks the native stack, and shows it on the stack meanwhile.
slot call_native(java_thread& thread, method& target, const slot* arguments);

/// Keeps the references among a method's arguments valid for a scope.
class rooted_arguments {
public:
    rooted_arguments(java_thread& thread, const method& target, const slot* arguments);
    ~rooted_arguments();
    rooted_arguments(const rooted_arguments&) = delete;
    rooted_arguments& operator=(const rooted_arguments&) = delete;

    /// The arguments, valid until the next safepoint.
    const slot* get() const { return slots_.data(); }

    static void visit_all(java_thread& thread, root_visitor visit);

private:
    java_thread& thread_;
    const method& target_;
    rooted_arguments* previous_;
    boost::container::small_vector<slot, 8> slots_;
};

} // namespace jvmkit
