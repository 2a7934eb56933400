#pragma once

#include <jvmkit/classfile/value_type.hpp>

#include <iterator>
#include <string>

// Names and descriptors (JVMS 4.2 and 4.3). The `is_valid_` functions take any text; the others need valid text.

namespace jvmkit::classfile {

inline constexpr std::size_t max_array_dimensions = 255;

namespace detail {

constexpr bool is_name_char(char c) {
    return c != '.' && c != ';' && c != '[' && c != '/';
}

inline std::string replaced(std::string_view text, char from, char to) {
    std::string copy(text);
    for (char& c : copy)
        c = c == from ? to : c;
    return copy;
}

} // namespace detail

constexpr bool is_valid_field_name(std::string_view name) {
    for (const char c : name)
        if (!detail::is_name_char(c))
            return false;
    return !name.empty();
}

constexpr bool is_valid_method_name(std::string_view name) {
    for (const char c : name)
        if (!detail::is_name_char(c) || c == '<' || c == '>')
            return name == "<init>" || name == "<clinit>";
    return !name.empty();
}

/// An internal name such as `java/lang/String`. An array's name is a field descriptor instead.
constexpr bool is_valid_class_name(std::string_view name) {
    char previous = '/';
    for (const char c : name) {
        if (!detail::is_name_char(c) && (c != '/' || previous == '/'))
            return false;
        previous = c;
    }
    return previous != '/';
}

/// How many `[` a descriptor or class name starts with.
constexpr std::size_t array_dimensions(std::string_view descriptor) {
    std::size_t dimensions = 0;
    while (dimensions < descriptor.size() && descriptor[dimensions] == '[')
        ++dimensions;
    return dimensions;
}

namespace detail {

/// The length of the field descriptor that `text` starts with, or 0. The class name in it is not examined.
constexpr std::size_t first_type_length(std::string_view text) {
    const std::size_t element = array_dimensions(text);
    if (element == text.size() || element > max_array_dimensions)
        return 0;
    if (text[element] != 'L')
        return is_primitive(from_descriptor_char(text[element])) ? element + 1 : 0;
    const std::size_t semicolon = text.find(';', element);
    return semicolon == text.npos ? 0 : semicolon + 1;
}

/// Removes the field descriptor that `text` starts with, if it does.
constexpr bool take_type(std::string_view& text, bool check_names) {
    const std::string_view type = text.substr(0, first_type_length(text));
    text.remove_prefix(type.size());
    if (!check_names || !type.ends_with(';'))
        return !type.empty();
    const std::size_t name = array_dimensions(type) + 1;
    return is_valid_class_name(type.substr(name, type.size() - name - 1));
}

/// The slots that a method descriptor's parameters take, or -1 if it is malformed.
constexpr int checked_parameter_slots(std::string_view text, bool check_names) {
    if (!text.starts_with('('))
        return -1;
    int slots = 0;
    for (text.remove_prefix(1); !text.starts_with(')');) {
        slots += text.starts_with('J') || text.starts_with('D') ? 2 : 1;
        if (!take_type(text, check_names))
            return -1;
    }
    text.remove_prefix(1);
    return text == "V" || (take_type(text, check_names) && text.empty()) ? slots : -1;
}

} // namespace detail

constexpr bool is_valid_field_descriptor(std::string_view text) {
    return detail::take_type(text, true) && text.empty();
}

constexpr bool is_valid_method_descriptor(std::string_view text) {
    return detail::checked_parameter_slots(text, true) >= 0;
}

/// The type of a field descriptor, or of `V`.
constexpr value_type type_of(std::string_view descriptor) {
    return from_descriptor_char(descriptor.front());
}

/// The class that a reference type's descriptor names: `LA;` gives `A`, and an array's name is its descriptor.
constexpr std::string_view class_name_of(std::string_view descriptor) {
    return descriptor.starts_with('L') ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

/// The inverse of `class_name_of`.
inline std::string descriptor_of(std::string_view class_name) {
    return class_name.starts_with('[') ? std::string(class_name) : std::string("L").append(class_name).append(";");
}

/// A parameter or a result.
struct described_type {
    std::string_view descriptor;
    value_type type;
};

/// A view of a method descriptor, and a range of its parameters. A receiver is not among them.
class method_descriptor {
public:
    class iterator {
    public:
        using value_type = described_type;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        constexpr explicit iterator(std::string_view rest) : rest_(rest), length_(detail::first_type_length(rest)) {}

        constexpr described_type operator*() const { return {rest_.substr(0, length_), type_of(rest_)}; }
        constexpr iterator& operator++() { return *this = iterator(rest_.substr(length_)); }
        constexpr iterator operator++(int) {
            const iterator before = *this;
            ++*this;
            return before;
        }
        constexpr bool operator==(const iterator& other) const { return rest_.size() == other.rest_.size(); }
        constexpr bool operator==(std::default_sentinel_t) const { return length_ == 0; }

    private:
        friend method_descriptor;

        std::string_view rest_;
        std::size_t length_ = 0;
    };

    constexpr explicit method_descriptor(std::string_view text) : text_(text) {}

    constexpr iterator begin() const { return iterator(text_.substr(1)); }
    constexpr std::default_sentinel_t end() const { return {}; }

    constexpr unsigned parameter_count() const { return static_cast<unsigned>(std::ranges::distance(begin(), end())); }
    /// A long or a double counts twice.
    constexpr unsigned parameter_slots() const { return detail::checked_parameter_slots(text_, false); }

    constexpr described_type return_type() const {
        // A class name may contain ')', so only a walk finds the end of the parameters.
        const std::string_view returned = std::ranges::next(begin(), end()).rest_.substr(1);
        return {returned, type_of(returned)};
    }

private:
    std::string_view text_;
};

/// `java/util/Map$Entry` gives `java.util.Map$Entry`, as `Class.getName` does.
inline std::string binary_name(std::string_view internal) {
    return detail::replaced(internal, '/', '.');
}
inline std::string internal_name(std::string_view binary) {
    return detail::replaced(binary, '.', '/');
}

/// `java/lang/String` gives `java/lang`. An array is in its element's package, and the unnamed package is empty.
constexpr std::string_view package_of(std::string_view class_name) {
    if (class_name.starts_with('['))
        class_name.remove_prefix(array_dimensions(class_name) + 1);
    const std::size_t slash = class_name.rfind('/');
    return class_name.substr(0, slash == class_name.npos ? 0 : slash);
}

/// `[Ljava/lang/String;` gives `java.lang.String[]`.
inline std::string java_type_name(std::string_view descriptor) {
    const std::size_t dimensions = array_dimensions(descriptor);
    const std::string_view element = descriptor.substr(dimensions);
    std::string name = binary_name(element.starts_with('L') ? class_name_of(element) : java_name(type_of(element)));
    for (std::size_t i = 0; i < dimensions; ++i)
        name += "[]";
    return name;
}

/// `(I[J)V` gives `int, long[]`.
inline std::string java_parameter_list(std::string_view descriptor) {
    std::string list;
    for (const described_type parameter : method_descriptor(descriptor))
        list.append(list.empty() ? "" : ", ").append(java_type_name(parameter.descriptor));
    return list;
}

/// A method as linkage errors spell it: `int p.A.f(int, long[])`. An empty `class_name` is left out.
inline std::string java_method_name(std::string_view class_name, std::string_view name, std::string_view descriptor) {
    std::string text = java_type_name(method_descriptor(descriptor).return_type().descriptor) + ' ';
    if (!class_name.empty())
        text += binary_name(class_name) + '.';
    return text.append(name).append("(").append(java_parameter_list(descriptor)).append(")");
}

} // namespace jvmkit::classfile
