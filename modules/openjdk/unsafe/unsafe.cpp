#include <openjdk/unsafe/unsafe.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/threads.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/reflection/conversion.hpp>
#include <openjdk/reflection/invocation.hpp>
#include <openjdk/reflection/members.hpp>
#include <openjdk/unsafe/bus_errors.hpp>
#include <openjdk/unsafe/memory.hpp>

#include <thread>
#include <vector>

namespace jvmkit::openjdk {
namespace {

java_class& class_argument(java_thread& thread, slot mirror) {
    return reflected_class(*thread.vm, mirror.as<reference>());
}

/// An access whose places are these arguments. Only one outside the heap can fault.
template <native_function Access, std::size_t... Places>
slot guarded(java_thread& thread, method& called, const slot* arguments) {
    return (arguments[Places].template as<reference>() && ...)
               ? Access(thread, called, arguments)
               : call_surviving_bus_error(Access, thread, called, arguments);
}

// Layout.

/// Null, with an exception, if the field is not of the wanted kind.
const field* field_argument(java_thread& thread, slot reflected, bool want_static) {
    const field& target = reflected_field(thread, reflected.as<reference>());
    if (target.flags.is_static() == want_static)
        return &target;
    throw_illegal_argument(thread);
    return nullptr;
}

template <bool Static>
slot field_offset(java_thread& thread, method&, const slot* arguments) {
    const field* target = field_argument(thread, arguments[1], Static);
    return target != nullptr ? slot::of<word>(target->offset) : slot{};
}

slot static_base(java_thread& thread, method&, const slot* arguments) {
    const field* target = field_argument(thread, arguments[1], true);
    return target != nullptr ? slot::of(*target->holder->mirror) : slot{};
}

slot named_field_offset(java_thread& thread, method&, const slot* arguments) {
    const std::string name = string_text(thread, arguments[2].as<reference>());
    if (const field* target = find_declared_field(class_argument(thread, arguments[1]), name))
        return slot::of<word>(target->offset);
    throw_new(thread, "java/lang/InternalError", name);
    return {};
}

slot if_array(java_thread& thread, const java_class& type, std::uint32_t answer) {
    if (!type.is_array())
        throw_illegal_argument(thread, external_name(type) + " is not an array class");
    return slot::of(answer);
}

slot array_base_offset(java_thread& thread, method&, const slot* arguments) {
    return if_array(thread, class_argument(thread, arguments[1]), layout::elements_offset);
}

slot array_index_scale(java_thread& thread, method&, const slot* arguments) {
    const java_class& type = class_argument(thread, arguments[1]);
    return if_array(thread, type, 1U << type.element_shift);
}

// Classes and objects.

slot should_be_initialized(java_thread& thread, method&, const slot* arguments) {
    return slot::of(!class_argument(thread, arguments[1]).is_initialized());
}

slot ensure_initialized(java_thread& thread, method&, const slot* arguments) {
    initialize_class(thread, class_argument(thread, arguments[1]));
    return {};
}

slot allocate_instance(java_thread& thread, method&, const slot* arguments) {
    if (arguments[1].as<reference>())
        return slot::of(allocate_checked(thread, class_argument(thread, arguments[1])));
    throw_null_pointer(thread);
    return {};
}

slot define(java_thread& thread, method&, const slot* arguments) {
    const auto array = elements<std::byte>(thread, arguments[2].as<reference>());
    const std::size_t start = arguments[3].as<std::uint32_t>();
    const std::size_t length = arguments[4].as<std::uint32_t>();
    if (start + length > array.size()) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException");
        return {};
    }
    const std::vector bytes(array.begin() + start, array.begin() + start + length);
    const auto given_name = arguments[1].as<reference>();
    const std::string name = given_name ? classfile::internal_name(string_text(thread, given_name)) : "";
    const rooted domain{thread, arguments[6].as<reference>()};
    const java_class* type =
        define_class(thread, loader_of(thread, arguments[5].as<reference>()),
                     {.bytes = bytes, .name = name, .source = "Unsafe.defineClass", .protection_domain = &domain});
    return type != nullptr ? slot::of(*type->mirror) : slot{};
}

slot throw_exception(java_thread& thread, method&, const slot* arguments) {
    thread.exception = arguments[1].as<reference>();
    if (!thread.failed())
        throw_null_pointer(thread);
    return {};
}

// Threads.

deadline deadline_at(std::chrono::milliseconds since_epoch) {
    using namespace std::chrono;
    constexpr auto latest = duration_cast<milliseconds>(nanoseconds::max());
    return deadline_after(std::clamp(since_epoch, 0ms, latest) - system_clock::now().time_since_epoch());
}

slot park_thread(java_thread& thread, method&, const slot* arguments) {
    const auto time = arguments[2].as<std::int64_t>();
    if (arguments[1].as<bool>())
        park(thread, deadline_at(std::chrono::milliseconds{time}));
    else
        park(thread, time == 0 ? deadline{} : deadline_after(std::chrono::nanoseconds{time}));
    return {};
}

slot unpark_thread(java_thread& thread, method&, const slot* arguments) {
    const rooted object{thread, arguments[1].as<reference>()};
    if (object)
        with_threads_pinned(thread, [&] {
            if (java_thread* target = thread_of(thread, *object))
                unpark(*target);
        });
    return {};
}

slot load_average(java_thread& thread, method&, const slot* arguments) {
    return slot::of(getloadavg(elements<double>(thread, arguments[1].as<reference>()).data(), arguments[2].as<int>()));
}

/// The scope already refuses new accesses, so it may close once no thread is in the middle of one.
slot close_scope(java_thread& thread, method& called, const slot*) {
    const auto is_accessing = [&](java_thread& other) {
        int depth_left = 10; // The most that the JDK puts on top of an access.
        bool found = false;
        walk_stack(other, [&](const stack_frame& frame) {
            found = &declared_class(*frame.running->holder) == called.holder &&
                    frame.running->name().find("Internal") != std::string::npos;
            return !found && --depth_left != 0;
        });
        return found;
    };
    for (bool busy = true; busy; std::this_thread::yield())
        thread.vm->stop_the_world(thread, [&] {
            busy = false;
            thread.vm->for_each_thread([&](java_thread& other) { busy = busy || is_accessing(other); });
        });
    return slot::of(true);
}

/// Tells the vector API that it has only its Java implementation.
slot max_lane_count(java_thread&, method&, const slot*) {
    return slot::of(-1);
}

constexpr std::string_view unsafe = "jdk/internal/misc/Unsafe";
constexpr std::string_view scoped_access = "jdk/internal/misc/ScopedMemoryAccess";
constexpr std::string_view vector_support = "jdk/internal/vm/vector/VectorSupport";

// The descriptors set these apart from the overloads that take a bare address.
// clang-format off
#define JVMKIT_ACCESSORS(Name, descriptor, Value)                                              \
    {unsafe, "get" Name, "(Ljava/lang/Object;J)" descriptor, guarded<raw::get<Value>, 1>},     \
    {unsafe, "put" Name, "(Ljava/lang/Object;J" descriptor ")V", guarded<raw::put<Value>, 1>}, \
    {unsafe, "get" Name "Volatile", "", guarded<raw::get<Value, true>, 1>},                    \
    {unsafe, "put" Name "Volatile", "", guarded<raw::put<Value, true>, 1>}
// clang-format on

constexpr builtin builtins[] = {
    JVMKIT_ACCESSORS("Boolean", "Z", bool),
    JVMKIT_ACCESSORS("Byte", "B", std::int8_t),
    JVMKIT_ACCESSORS("Char", "C", std::uint16_t),
    JVMKIT_ACCESSORS("Short", "S", std::int16_t),
    JVMKIT_ACCESSORS("Int", "I", std::int32_t),
    JVMKIT_ACCESSORS("Long", "J", std::int64_t),
    JVMKIT_ACCESSORS("Float", "F", float),
    JVMKIT_ACCESSORS("Double", "D", double),
    JVMKIT_ACCESSORS("Reference", "Ljava/lang/Object;", reference),
    {unsafe, "compareAndSetInt", "", guarded<raw::compare_and_set<std::int32_t>, 1>},
    {unsafe, "compareAndSetLong", "", guarded<raw::compare_and_set<std::int64_t>, 1>},
    {unsafe, "compareAndSetReference", "", raw::compare_and_set<reference>},
    {unsafe, "compareAndExchangeInt", "", guarded<raw::compare_and_exchange<std::int32_t>, 1>},
    {unsafe, "compareAndExchangeLong", "", guarded<raw::compare_and_exchange<std::int64_t>, 1>},
    {unsafe, "compareAndExchangeReference", "", raw::compare_and_exchange<reference>},
    {unsafe, "loadFence", "", raw::fence<std::memory_order_acquire>},
    {unsafe, "storeFence", "", raw::fence<std::memory_order_release>},
    {unsafe, "fullFence", "", raw::fence<std::memory_order_seq_cst>},
    {unsafe, "allocateMemory0", "", raw::allocate},
    {unsafe, "reallocateMemory0", "", raw::reallocate},
    {unsafe, "freeMemory0", "", raw::release},
    {unsafe, "setMemory0", "", guarded<raw::fill, 1>},
    {unsafe, "copyMemory0", "", guarded<raw::copy, 1, 3>},
    {unsafe, "copySwapMemory0", "", guarded<raw::copy_swapped, 1, 3>},
    {unsafe, "objectFieldOffset0", "", field_offset<false>},
    {unsafe, "objectFieldOffset1", "", named_field_offset},
    {unsafe, "staticFieldOffset0", "", field_offset<true>},
    {unsafe, "staticFieldBase0", "", static_base},
    {unsafe, "arrayBaseOffset0", "", array_base_offset},
    {unsafe, "arrayIndexScale0", "", array_index_scale},
    {unsafe, "shouldBeInitialized0", "", should_be_initialized},
    {unsafe, "ensureClassInitialized0", "", ensure_initialized},
    {unsafe, "allocateInstance", "", allocate_instance},
    {unsafe, "defineClass0", "", define},
    {unsafe, "throwException", "", throw_exception},
    {unsafe, "park", "", park_thread},
    {unsafe, "unpark", "", unpark_thread},
    {unsafe, "getLoadAverage0", "", load_average},
    {unsafe, "registerNatives", "", do_nothing},
    {scoped_access, "closeScope0", "", close_scope},
    {scoped_access, "registerNatives", "", do_nothing},
    {vector_support, "getMaxLaneCount", "", max_lane_count},
    {vector_support, "registerNatives", "", do_nothing},
};

#undef JVMKIT_ACCESSORS

} // namespace

std::span<const builtin> unsafe_builtins() {
    return builtins;
}

} // namespace jvmkit::openjdk
