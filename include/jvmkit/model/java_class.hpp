#pragma once

#include <jvmkit/classfile/class_file.hpp>
#include <jvmkit/model/member.hpp>
#include <jvmkit/model/object_layout.hpp>

#include <array>
#include <atomic>
#include <span>
#include <string_view>

namespace jvmkit {

class class_home;
class class_loader;

/// How a class's instances are sized and traced.
enum class object_kind : std::uint8_t {
    instance,
    weak_holder, ///< A `java.lang.ref.Reference`, whose referent is not among the `reference_offsets`.
    mirror,      ///< Its static references start at `instance_size`.
    primitive_array,
    reference_array,
};

enum class reference_strength : std::uint8_t { strong, soft, weak, final, phantom };

enum class class_state : std::uint8_t { loaded, linked, initializing, erroneous, initialized };

/// Remembers which method a class selects for an interface method. It is direct-mapped by `method::selector`, filled
/// on demand, and replaced by a larger one when entries collide.
struct interface_cache {
    word mask = 0;
    word used = 0; ///< Guarded by the mutex of the class's loader.

    /// `mask + 1` entries follow: the interface method's id in the low half, the selected method's in the high half.
    std::atomic<word>* entries() { return reinterpret_cast<std::atomic<word>*>(this + 1); }
};

/// A loaded class, interface, array class or primitive type. It lives in its home's arena, owns nothing outside it,
/// and is followed in memory by its vtable. A class without a file has an empty one.
struct java_class {
    static constexpr std::uint8_t display_size = 8;

    // What the collector reads.
    object_kind kind = object_kind::instance;
    reference_strength strength = reference_strength::strong;
    std::uint8_t element_shift = 0;
    value_type element_type = value_type::void_;
    std::uint32_t instance_size = 0;                  ///< Aligned; not for arrays.
    std::span<const std::uint32_t> reference_offsets; ///< Ascending, inherited ones included.
    class_home* home = nullptr;

    // What type checks and calls read.
    /// Superclasses by depth, ending with the class itself. Arrays follow Java's covariance: `String[]` has `Object`,
    /// `Object[]`, `String[]`.
    std::array<metadata_id, display_size> display{};
    /// Where subclasses' displays hold this class; `display_size` for interfaces, arrays of them and deep classes.
    std::uint8_t display_index = display_size;
    std::atomic<class_state> state = class_state::loaded;
    value_type primitive_type = value_type::reference; ///< Something else for `int.class` and its kin.
    access_flags flags{};
    std::uint32_t interface_number = 0;           ///< Of an interface: its key in the two filters below.
    word interface_bits = 0;                      ///< Bit `interface_number % 64` of each of `all_interfaces`.
    const metadata_id* interface_table = nullptr; ///< Those too, direct-mapped by number; one that collides is absent.
    std::uint32_t interface_table_mask = 0;
    std::uint32_t vtable_length = 0;
    std::atomic<interface_cache*> selections = nullptr; ///< Never null in a class that has instances.
    java_class* component = nullptr;
    reference* mirror = nullptr; ///< A root slot; it holds null only while `java.lang.Class` is being loaded.

    std::string_view name; ///< In internal form; a hidden class's has a `+` and a unique suffix.
    class_loader* loader = nullptr;
    java_class* super = nullptr;
    std::span<java_class*> interfaces;           ///< The direct ones.
    std::span<java_class*> all_interfaces;       ///< Inherited ones too, by number; an interface includes itself.
    std::span<field> fields;                     ///< In the file's order, then the injected ones.
    std::span<method> methods;                   ///< In the file's order.
    const std::uint16_t* field_index = nullptr;  ///< A hash table over `fields`, where they are many.
    const std::uint16_t* method_index = nullptr; ///< The same over `methods`.
    classfile::class_file file{};

    /// For each pool index: zero, or the id of what it resolved to (a class, field or method; for other constants a
    /// root slot). With the low bit set, it is the root slot of the error that resolution ended in.
    std::span<std::atomic<metadata_id>> resolved;

    std::atomic<java_class*> array_class = nullptr;
    std::atomic<java_class*> nest_host = nullptr;
    std::atomic<java_thread*> initializer = nullptr; ///< While the state is `initializing`.
    reference* initialization_error = nullptr;       ///< A root slot; while `loaded`, of why verification failed.
    void* module = nullptr;                          ///< The class library's own record.

    std::uint32_t fields_end = 0; ///< Where a subclass's fields may start.
    std::uint32_t mirror_size = 0;
    std::uint32_t static_reference_count = 0;
    /// Whether any class extends or implements it. Guarded by `runtime::hierarchy_mutex`.
    std::atomic<bool> has_subclasses = false;
    bool hidden : 1 = false;
    bool has_finalizer = false;
    bool has_default_methods : 1 = false; ///< Of an interface: it declares an instance method with a body.
    bool trusted : 1 = false;             ///< It comes from the JDK's image.
    bool privileged : 1 = false;          ///< Exempt from access checks and verification, as are its subclasses.
    bool is_version : 1 = false;          ///< It only holds new code and constants for its `declared_class`.

    bool is_array() const { return kind >= object_kind::primitive_array; }
    bool is_primitive() const { return primitive_type != value_type::reference; }
    bool is_interface() const { return flags.is_interface(); }
    bool is_initialized() const { return state.load(std::memory_order_acquire) == class_state::initialized; }

    /// Every entry is callable: where selection fails, it is a method that throws the specified error.
    method** vtable() { return reinterpret_cast<method**>(this + 1); }
    method* const* vtable() const { return reinterpret_cast<method* const*>(this + 1); }
};

/// The class itself, given it or one of the versions that hold its redefined methods; see `runtime/redefinition.hpp`.
inline java_class& declared_class(const java_class& type) {
    if (!type.is_version)
        return const_cast<java_class&>(type);
    return *from_id<java_class>(type.resolved[type.file.this_class_index].load(std::memory_order_relaxed));
}

/// The size of the object at `body`, whose class is `type`.
inline word object_size(const java_class& type, const std::byte* body) {
    if (type.kind < object_kind::mirror)
        return type.instance_size;
    const word length = *reinterpret_cast<const std::uint32_t*>(body + layout::length_offset);
    return type.kind == object_kind::mirror ? length : layout::array_size(length, type.element_shift);
}

} // namespace jvmkit
