#pragma once

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <openjdk/library.hpp>
#include <openjdk/natives/builtins.hpp>

#include <type_traits>

// What the JDK's entry points and builtins are written with.

namespace jvmkit::openjdk {

namespace detail {

template <auto Function, class Result, class... Parameters>
slot call_with_slots(Result (*)(java_thread&, Parameters...), java_thread& thread, const slot* arguments) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        if constexpr (std::is_void_v<Result>) {
            Function(thread, arguments[Index].template as<Parameters>()...);
            return slot{};
        } else {
            return slot::of(Function(thread, arguments[Index].template as<Parameters>()...));
        }
    }(std::index_sequence_for<Parameters...>{});
}

} // namespace detail

/// Makes a `native_function` of a function that takes the thread, then the method's arguments or its first few.
template <auto Function>
slot native(java_thread& thread, method&, const slot* arguments) {
    return detail::call_with_slots<Function>(Function, thread, arguments);
}

/// Throws `NullPointerException` unless there is an object.
inline bool require_non_null(java_thread& thread, reference object) {
    if (!object)
        throw_null_pointer(thread);
    return bool{object};
}

} // namespace jvmkit::openjdk
