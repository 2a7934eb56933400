#include <jvmkit/runtime/objects.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <fmt/core.h>

#include <cstring>

namespace jvmkit {

namespace {

/// One end of a copy.
struct array_range {
    const java_class& type;
    address body;
    std::int32_t index;

    std::int32_t length() const { return *reinterpret_cast<const std::int32_t*>(body + layout::length_offset); }
    bool holds(std::int32_t count) const { return index >= 0 && count <= length() - index; }
    word offset() const { return layout::elements_offset + (static_cast<word>(index) << type.element_shift); }
};

std::string_view element_name(const java_class& array) {
    return array.kind == object_kind::reference_array ? "object array" : java_name(array.element_type);
}

void throw_store(java_thread& thread, const std::string& problem) {
    throw_new(thread, "java/lang/ArrayStoreException", "arraycopy: " + problem);
}

std::string type_mismatch(std::string_view from, std::string_view to) {
    return fmt::format("type mismatch: can not copy {}[] into {}[]", from, to);
}

[[gnu::cold, gnu::noinline]] void throw_wrong_kinds(java_thread& thread, const java_class& from, const java_class& to) {
    if (!from.is_array())
        throw_store(thread, fmt::format("source type {} is not an array", external_name(from)));
    else if (!to.is_array())
        throw_store(thread, fmt::format("destination type {} is not an array", external_name(to)));
    else
        throw_store(thread, type_mismatch(element_name(from), element_name(to)));
}

[[gnu::cold, gnu::noinline]] void throw_wrong_element(java_thread& thread, const java_class& from,
                                                      const java_class& to) {
    if (!is_subtype(to, from))
        return throw_store(thread, type_mismatch(external_name(from), external_name(to)));
    throw_store(thread,
                fmt::format("element type mismatch: can not cast one of the elements of {}[] to the type of the "
                            "destination array, {}",
                            external_name(from), external_name(to)));
}

[[gnu::cold, gnu::noinline]] void throw_wrong_range(java_thread& thread, array_range from, array_range to,
                                                    std::int32_t count) {
    const auto outside = [](std::string_view which, const array_range& range, std::int64_t distance) {
        return fmt::format("{} index {} out of bounds for {}[{}]", which, range.index + distance,
                           element_name(range.type), range.length());
    };
    const std::string problem = from.index < 0       ? outside("source", from, 0)
                                : to.index < 0       ? outside("destination", to, 0)
                                : count < 0          ? fmt::format("length {} is negative", count)
                                : !from.holds(count) ? outside("last source", from, count)
                                                     : outside("last destination", to, count);
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", "arraycopy: " + problem);
}

/// For arrays whose types do not promise that every element fits. They differ, so they do not overlap.
[[gnu::noinline]] void copy_checked(java_thread& thread, reference from, word from_offset, reference to, word to_offset,
                                    std::int32_t count) {
    heap& objects = *thread.vm->heap;
    const java_class& bound = *objects.class_of(to).component;
    const word step = word{1} << objects.reference_shift();
    const java_class* accepted = &bound;
    for (; count > 0; --count, from_offset += step, to_offset += step) {
        const reference element = objects.load(thread, from, from_offset);
        if (element) {
            const java_class& type = objects.class_of(element);
            if (&type != accepted && !is_subtype(type, bound))
                return throw_wrong_element(thread, *objects.class_of(from).component, bound);
            accepted = &type;
        }
        objects.store(thread, to, to_offset, element);
    }
}

} // namespace

void copy_array(java_thread& thread, reference from, std::int32_t from_index, reference to, std::int32_t to_index,
                std::int32_t count) {
    if (!from || !to) [[unlikely]]
        return throw_null_pointer(thread);
    heap& objects = *thread.vm->heap;
    const array_range source{objects.class_of(from), objects.body(from), from_index};
    const array_range target{objects.class_of(to), objects.body(to), to_index};
    if (!source.type.is_array() || source.type.element_type != target.type.element_type) [[unlikely]]
        return throw_wrong_kinds(thread, source.type, target.type);
    if (count < 0 || !source.holds(count) || !target.holds(count)) [[unlikely]]
        return throw_wrong_range(thread, source, target, count);

    if (count == 0)
        return;
    if (source.type.kind == object_kind::primitive_array)
        std::memmove(target.body + target.offset(), source.body + source.offset(),
                     static_cast<word>(count) << source.type.element_shift);
    else if (&source.type == &target.type || is_subtype(source.type, target.type))
        objects.copy(thread, from, source.offset(), to, target.offset(), static_cast<word>(count));
    else
        copy_checked(thread, from, source.offset(), to, target.offset(), count);
}

} // namespace jvmkit
