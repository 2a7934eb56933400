#include <jvmkit/runtime/objects.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/subtyping.hpp>
#include <jvmkit/runtime/thread_context.hpp>

#include <cstring>

namespace jvmkit {

namespace {

reference new_nested_arrays(java_thread& thread, java_class& array_class, std::span<const std::int32_t> lengths) {
    const rooted outer(thread, new_array(thread, array_class, lengths.front()));
    if (!outer || lengths.size() == 1)
        return *outer;
    for (std::int32_t i = 0; i < lengths.front(); ++i) {
        const reference inner = new_nested_arrays(thread, *array_class.component, lengths.subspan(1));
        if (!inner)
            return {};
        write_element(thread, *outer, i, inner);
    }
    return *outer;
}

reference clone_array(java_thread& thread, java_class& type, const rooted& original) {
    const std::int32_t length = array_length(thread, *original);
    const reference copy = new_array(thread, type, length);
    if (copy)
        copy_array(thread, *original, 0, copy, 0, length);
    return copy;
}

reference clone_instance(java_thread& thread, java_class& type, const rooted& original) {
    const rooted copy(thread, new_instance(thread, type));
    if (!copy)
        return {};
    heap& objects = *thread.vm->heap;
    std::memcpy(objects.body(*copy) + layout::header_size, objects.body(*original) + layout::header_size,
                type.instance_size - layout::header_size);
    // The references are copied again, for the barriers to see them.
    for (const std::uint32_t offset : type.reference_offsets)
        objects.copy(thread, *original, offset, *copy, offset, 1);
    if (type.has_finalizer)
        thread.vm->library.register_finalizer(thread, *copy);
    return thread.failed() ? reference{} : *copy;
}

/// The high bits of SplitMix64; never zero.
std::uint32_t next_hash(thread_context& context) {
    for (;;) {
        std::uint64_t mixed = context.hash_state += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
        if (const auto hash = static_cast<std::uint32_t>(mixed >> (32 + layout::status::hash_shift)))
            return hash;
    }
}

reference holder_of(reference instance, const field& which) {
    return which.flags.is_static() ? *which.holder->mirror : instance;
}

/// Calls `access` with an `std::atomic_ref` of a primitive field's own width and signedness.
auto with_primitive(address at, value_type type, auto&& access) {
    const auto as = [&]<class Stored>(Stored) { return access(std::atomic_ref(*reinterpret_cast<Stored*>(at))); };
    switch (type) {
    case value_type::boolean: return as(std::uint8_t{});
    case value_type::byte: return as(std::int8_t{});
    case value_type::char_: return as(std::uint16_t{});
    case value_type::short_: return as(std::int16_t{});
    case value_type::int_:
    case value_type::float_: return as(std::uint32_t{});
    default: return as(std::uint64_t{});
    }
}

} // namespace

reference new_instance(java_thread& thread, java_class& type) {
    return thread.vm->heap->allocate(thread, type, type.instance_size, 0);
}

reference new_array(java_thread& thread, java_class& array_class, std::int32_t length) {
    if (length < 0) {
        throw_negative_array_size(thread, length);
        return {};
    }
    if (length > longest_array) {
        constexpr std::string_view message = "Requested array size exceeds VM limit";
        thread.vm->library.allocation_failed(thread, message);
        throw_new(thread, "java/lang/OutOfMemoryError", message);
        return {};
    }
    const auto count = static_cast<std::uint32_t>(length);
    const word size = layout::array_size(word{count}, array_class.element_shift);
    return thread.vm->heap->allocate(thread, array_class, size, count);
}

reference new_array(java_thread& thread, value_type primitive, std::int32_t length) {
    return new_array(thread, *thread.vm->core.primitive_arrays[static_cast<std::size_t>(primitive)], length);
}

reference new_multi_array(java_thread& thread, java_class& array_class, std::span<const std::int32_t> lengths) {
    for (const std::int32_t length : lengths) {
        if (length < 0) {
            throw_negative_array_size(thread, length);
            return {};
        }
    }
    return new_nested_arrays(thread, array_class, lengths);
}

reference clone_object(java_thread& thread, reference original) {
    java_class& type = class_of(thread, original);
    const rooted kept(thread, original);
    if (type.is_array())
        return clone_array(thread, type, kept);
    if (type.kind == object_kind::instance && is_subtype(type, *thread.vm->core.cloneable))
        return clone_instance(thread, type, kept);
    throw_new(thread, "java/lang/CloneNotSupportedException", external_name(type));
    return {};
}

std::int32_t identity_hash(java_thread& thread, reference object) {
    using layout::status::hash_shift;
    const auto status = status_of(thread, object);
    std::uint32_t seen = status.load(std::memory_order_relaxed);
    while (seen >> hash_shift == 0) {
        const std::uint32_t hashed = seen | next_hash(*thread.context) << hash_shift;
        if (status.compare_exchange_strong(seen, hashed))
            seen = hashed;
    }
    return static_cast<std::int32_t>(seen >> hash_shift);
}

bool is_instance(java_thread& thread, reference object, const java_class& type) {
    return object && is_subtype(class_of(thread, object), type);
}

slot read_field(java_thread& thread, reference holder, const field& which) {
    holder = holder_of(holder, which);
    if (which.type != value_type::reference)
        return with_primitive(thread.vm->heap->body(holder) + which.offset, which.type,
                              [](auto stored) { return slot::of(stored.load()); });

    const bool weak = which.offset == thread.vm->weak_layout.referent &&
                      which.holder->kind == object_kind::weak_holder && !which.flags.is_static();
    heap& objects = *thread.vm->heap;
    const reference value =
        weak ? objects.load_weak(thread, holder, which.offset) : objects.load(thread, holder, which.offset);
    std::atomic_thread_fence(std::memory_order_acquire);
    return slot::of(value);
}

void write_field(java_thread& thread, reference holder, const field& which, slot value) {
    holder = holder_of(holder, which);
    if (which.type == value_type::boolean)
        value.bits &= 1U;
    std::atomic_thread_fence(std::memory_order_release);
    if (which.type == value_type::reference)
        write(thread, holder, which.offset, value.as<reference>());
    else
        with_primitive(thread.vm->heap->body(holder) + which.offset, which.type,
                       [&]<class Stored>(std::atomic_ref<Stored> stored) {
                           stored.store(value.as<Stored>(), std::memory_order_relaxed);
                       });
    if (which.flags.is_volatile())
        std::atomic_thread_fence(std::memory_order_seq_cst);
}

} // namespace jvmkit
