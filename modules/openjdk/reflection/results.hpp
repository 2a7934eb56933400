#pragma once

#include <jvmkit/classfile/class_file.hpp>
#include <openjdk/library.hpp>

#include <optional>
#include <span>

// The pieces that reflective objects are made of. Each function gives null and does nothing if an exception is pending,
// so a sequence of them needs one check at its end.

namespace jvmkit::openjdk {

inline const known_class object_class{"java/lang/Object"};
inline const known_class class_class{"java/lang/Class"};

inline reference mirror_of(const java_class* type) {
    return type != nullptr ? *type->mirror : reference{};
}

/// An array of what `convert` makes of each item.
template <class Items>
reference map_to_array(java_thread& thread, const known_class& element_class, Items&& items, auto convert) {
    if (thread.failed())
        return {};
    const rooted array{thread, element_class.new_array(thread, static_cast<int>(std::ranges::distance(items)))};
    if (!array)
        return {};
    std::int32_t index = 0;
    for (auto&& item : items) {
        const reference element = convert(item);
        if (thread.failed())
            return {};
        write_element(thread, *array, index++, element);
    }
    return *array;
}

inline reference mirrors_of(java_thread& thread, std::span<java_class* const> types) {
    return map_to_array(thread, class_class, types, mirror_of);
}

/// An `Object[]` of these values.
template <std::same_as<rooted>... Values>
reference tuple_of(java_thread& thread, const Values&... values) {
    return map_to_array(thread, object_class, std::array{&values...}, [](const rooted* value) { return **value; });
}

/// Interned, because the JDK compares members' names by identity.
reference name_string(java_thread& thread, std::string_view name);

/// The mirror of the type that a field descriptor, or `V`, stands for.
reference type_mirror(java_thread& thread, class_loader& loader, std::string_view descriptor);
/// A `Class[]` of a method descriptor's parameter types.
reference parameter_types(java_thread& thread, class_loader& loader, std::string_view descriptor);

/// The generic signature among the attributes of `owner` or of one of its parts; null if there is none.
reference signature_string(java_thread& thread, const java_class& owner, classfile::attribute_list attributes);
/// Likewise one of the annotation attributes, as a `byte[]` for the JDK to parse.
reference annotation_array(java_thread& thread, const java_class& owner, classfile::attribute_list attributes,
                           classfile::attribute_kind kind = classfile::attribute_kind::runtime_visible_annotations);
reference type_annotation_array(java_thread& thread, const java_class& owner, classfile::attribute_list attributes);

} // namespace jvmkit::openjdk
