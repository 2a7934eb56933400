#include <jvmkit/runtime/lookup.hpp>
#include <openjdk/intrinsics.hpp>
#include <openjdk/routines/routine.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

struct known_intrinsic {
    std::string_view class_name;
    std::string_view name;
    std::string_view descriptor_prefix;
    intrinsic id;
};

constexpr known_intrinsic known_intrinsics[] = {
    {"java/lang/Object", "<init>", "", intrinsic::object_constructor},
    {"java/lang/Object", "getClass", "", intrinsic::get_class},
    {"java/lang/Object", "hashCode", "", intrinsic::identity_hash},
    {"java/lang/Object", "clone", "", intrinsic::clone},
    {"java/lang/System", "identityHashCode", "", intrinsic::identity_hash},
    {"java/lang/System", "arraycopy", "", intrinsic::copy_array},
    {"java/lang/Thread", "currentThread", "", intrinsic::current_thread},
    {"java/lang/Class", "isInstance", "", intrinsic::is_instance},
    {"java/lang/Class", "isAssignableFrom", "", intrinsic::is_assignable_from},
    {"java/lang/Class", "isArray", "", intrinsic::is_array},
    {"java/lang/Class", "isPrimitive", "", intrinsic::is_primitive},
    {"java/lang/Class", "isInterface", "", intrinsic::is_interface},
    {"java/lang/reflect/Array", "newArray", "", intrinsic::new_array},
    {"java/lang/ref/Reference", "get", "", intrinsic::get_referent},
    {"java/lang/ref/Reference", "refersTo0", "", intrinsic::refers_to},
    {"java/lang/ref/Reference", "reachabilityFence", "", intrinsic::keep_alive},
    {"java/lang/StringUTF16", "getChar", "", intrinsic::get_utf16_char},
    {"java/lang/StringUTF16", "putChar", "", intrinsic::put_utf16_char},

    {"java/lang/invoke/MethodHandle", "invokeBasic", "", intrinsic::invoke_basic},
    {"java/lang/invoke/MethodHandle", "linkToStatic", "", intrinsic::link_to_direct},
    {"java/lang/invoke/MethodHandle", "linkToSpecial", "", intrinsic::link_to_direct},
    {"java/lang/invoke/MethodHandle", "linkToVirtual", "", intrinsic::link_to_virtual},
    {"java/lang/invoke/MethodHandle", "linkToInterface", "", intrinsic::link_to_virtual},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "", intrinsic::is_compile_constant},

    {"java/lang/Float", "floatToRawIntBits", "", intrinsic::bit_cast},
    {"java/lang/Float", "intBitsToFloat", "", intrinsic::bit_cast},
    {"java/lang/Double", "doubleToRawLongBits", "", intrinsic::bit_cast},
    {"java/lang/Double", "longBitsToDouble", "", intrinsic::bit_cast},
    {"java/lang/StrictMath", "sqrt", "", intrinsic::square_root},
    {"java/lang/Math", "sqrt", "", intrinsic::square_root},
    {"java/lang/Math", "abs", "", intrinsic::absolute},
    {"java/lang/Math", "min", "(I", intrinsic::minimum},
    {"java/lang/Math", "min", "(J", intrinsic::minimum},
    {"java/lang/Math", "max", "(I", intrinsic::maximum},
    {"java/lang/Math", "max", "(J", intrinsic::maximum},
    {"java/lang/Math", "floor", "", intrinsic::round_down},
    {"java/lang/Math", "ceil", "", intrinsic::round_up},
    {"java/lang/Math", "rint", "", intrinsic::round_to_even},
    {"java/lang/Math", "fma", "", intrinsic::multiply_add},
    {"java/lang/Math", "multiplyHigh", "", intrinsic::multiply_high},
    {"java/lang/Integer", "numberOfLeadingZeros", "", intrinsic::leading_zeros},
    {"java/lang/Integer", "numberOfTrailingZeros", "", intrinsic::trailing_zeros},
    {"java/lang/Integer", "bitCount", "", intrinsic::bit_count},
    {"java/lang/Integer", "reverseBytes", "", intrinsic::reverse_bytes},
    {"java/lang/Long", "numberOfLeadingZeros", "", intrinsic::leading_zeros},
    {"java/lang/Long", "numberOfTrailingZeros", "", intrinsic::trailing_zeros},
    {"java/lang/Long", "bitCount", "", intrinsic::bit_count},
    {"java/lang/Long", "reverseBytes", "", intrinsic::reverse_bytes},

    {"jdk/internal/misc/Unsafe", "allocateInstance", "", intrinsic::allocate_instance},
    {"jdk/internal/misc/Unsafe", "loadFence", "", intrinsic::ordering_fence},
    {"jdk/internal/misc/Unsafe", "storeFence", "", intrinsic::ordering_fence},
    {"jdk/internal/misc/Unsafe", "fullFence", "", intrinsic::full_fence},
};

/// Unsafe's accessors are named by a verb, a type and an ordering. The rest of them are Java, and call these.
intrinsic unsafe_accessor(const method& accessor) {
    struct family {
        std::string_view verb;
        std::string_view ordering;
        intrinsic id;
    };
    // Every store has release semantics on the processors that the compiler supports.
    static constexpr family families[] = {
        {"get", "", intrinsic::unsafe_get},
        {"get", "Unaligned", intrinsic::unsafe_get},
        {"get", "Volatile", intrinsic::unsafe_get_volatile},
        {"put", "", intrinsic::unsafe_put},
        {"put", "Unaligned", intrinsic::unsafe_put},
        {"put", "Release", intrinsic::unsafe_put},
        {"put", "Opaque", intrinsic::unsafe_put},
        {"put", "Volatile", intrinsic::unsafe_put_volatile},
        {"compareAndSet", "", intrinsic::unsafe_compare_and_set},
        {"compareAndExchange", "", intrinsic::unsafe_compare_and_exchange},
        {"getAndAdd", "", intrinsic::unsafe_get_and_add},
        {"getAndSet", "", intrinsic::unsafe_get_and_set},
    };
    static constexpr std::string_view types[] = {"Int",  "Long",  "Reference", "Boolean", "Byte",
                                                 "Char", "Short", "Float",     "Double"};
    constexpr std::size_t atomic_types = 3;

    const std::string_view name = accessor.name();
    const bool takes_byte_order =
        name.ends_with("Unaligned") && accessor.descriptor().find("Z)") != std::string_view::npos;
    if (!accessor.descriptor().starts_with("(Ljava/lang/Object;J") || takes_byte_order)
        return intrinsic::none;
    for (const auto& [verb, ordering, id] : families) {
        if (name.size() <= verb.size() + ordering.size() || !name.starts_with(verb) || !name.ends_with(ordering))
            continue;
        const auto allowed =
            std::span(types).first(id >= intrinsic::unsafe_compare_and_set ? atomic_types : std::size(types));
        if (std::ranges::count(allowed, name.substr(verb.size(), name.size() - verb.size() - ordering.size())) != 0)
            return id;
    }
    return intrinsic::none;
}

void attach_routines(java_class& type, std::span<const routine> routines) {
    for (const routine& written : routines) {
        method* target =
            written.class_name == type.name ? find_declared_method(type, written.name, written.descriptor) : nullptr;
        if (target == nullptr)
            continue;
        target->intrinsic_id = written.kind;
        target->native_data = written.function;
        target->native = written.replacement;
    }
}

} // namespace

void mark_intrinsics(java_class& type) {
    if (type.name == "jdk/internal/misc/Unsafe")
        for (method& accessor : type.methods)
            accessor.intrinsic_id = unsafe_accessor(accessor);
    for (const known_intrinsic& known : known_intrinsics)
        for (method& candidate : known.class_name == type.name ? type.methods : std::span<method>{})
            if (candidate.name() == known.name && candidate.descriptor().starts_with(known.descriptor_prefix))
                candidate.intrinsic_id = known.id;
    attach_routines(type, array_routines());
    attach_routines(type, string_routines());
    attach_routines(type, math_routines());
}

} // namespace jvmkit::openjdk
