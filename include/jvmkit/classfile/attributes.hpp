#pragma once

#include <jvmkit/classfile/annotations.hpp>
#include <jvmkit/classfile/attribute_kind.hpp>
#include <jvmkit/classfile/member.hpp>

// Typed views of the attributes of a parsed class. Each function takes the list of the class, member or code that the
// specification puts the attribute on: only there has the parser checked it. A pool index of 0 means "none".

namespace jvmkit::classfile {

namespace detail {

template <class View>
std::optional<View> find_view(const constant_pool& pool, attribute_list attributes, attribute_kind kind) {
    const auto bytes = find_attribute(pool, attributes, kind);
    return bytes ? std::optional(View(bytes->data())) : std::nullopt;
}

template <class Table>
Table find_table(const constant_pool& pool, attribute_list attributes, attribute_kind kind) {
    return find_view<Table>(pool, attributes, kind).value_or(Table());
}

inline std::uint16_t find_index(const constant_pool& pool, attribute_list attributes, attribute_kind kind) {
    const auto bytes = find_attribute(pool, attributes, kind);
    return bytes ? read_u2(bytes->data()) : 0;
}

inline std::optional<std::string_view> find_text(const constant_pool& pool, attribute_list attributes,
                                                 attribute_kind kind) {
    const std::uint16_t index = find_index(pool, attributes, kind);
    return index != 0 ? std::optional(pool.utf8(index)) : std::nullopt;
}

} // namespace detail

struct exception_handler {
    std::uint16_t start_pc;
    std::uint16_t end_pc; ///< Exclusive.
    std::uint16_t handler_pc;
    std::uint16_t catch_type; ///< 0 catches everything.

    bool covers(std::uint32_t bci) const { return bci >= start_pc && bci < end_pc; }

    static constexpr std::size_t stride = 8;
    static exception_handler decode(const std::byte* at) {
        return {read_u2(at), read_u2(at + 2), read_u2(at + 4), read_u2(at + 6)};
    }
};

/// A method's Code attribute. One pointer wide, and false for an abstract or native method.
class code_attribute {
public:
    code_attribute() = default;
    explicit code_attribute(const std::byte* data) : data_(data) {}

    explicit operator bool() const { return data_ != nullptr; }
    const std::byte* data() const { return data_; }

    std::uint16_t max_stack() const { return read_u2(data_); }
    std::uint16_t max_locals() const { return read_u2(data_ + 2); }
    std::span<const std::byte> bytecode() const { return {data_ + 8, read_u4(data_ + 4)}; }
    table<exception_handler> handlers() const { return table<exception_handler>(data_ + 8 + bytecode().size()); }
    attribute_list attributes() const { return attribute_list(handlers().data_end()); }

private:
    const std::byte* data_ = nullptr;
};

inline code_attribute find_code(const constant_pool& pool, attribute_list method) {
    return detail::find_table<code_attribute>(pool, method, attribute_kind::code);
}

struct line_entry {
    std::uint16_t start_pc;
    std::uint16_t line;

    static constexpr std::size_t stride = 4;
    static line_entry decode(const std::byte* at) { return {read_u2(at), read_u2(at + 2)}; }
};

struct local_variable {
    std::uint16_t start_pc;
    std::uint16_t length;
    std::uint16_t name_index;
    std::uint16_t descriptor_index;
    std::uint16_t slot;

    static constexpr std::size_t stride = 10;
    static local_variable decode(const std::byte* at) {
        return {read_u2(at), read_u2(at + 2), read_u2(at + 4), read_u2(at + 6), read_u2(at + 8)};
    }
};

/// The source line of the instruction at `bci`. A method may have several line tables, each in any order.
inline std::optional<std::uint16_t> line_number(const constant_pool& pool, code_attribute code, std::uint32_t bci) {
    std::optional<line_entry> nearest;
    for (const attribute candidate : code.attributes()) {
        if (pool.utf8(candidate.name_index) != info_of(attribute_kind::line_number_table).name)
            continue;
        for (const line_entry entry : table<line_entry>(candidate.bytes.data())) {
            if (entry.start_pc == bci)
                return entry.line;
            if (entry.start_pc < bci && (!nearest || entry.start_pc >= nearest->start_pc))
                nearest = entry;
        }
    }
    return nearest ? std::optional(nearest->line) : std::nullopt;
}

/// The name that debugging information gives to a local variable at `bci`.
inline std::optional<std::string_view> local_variable_name(const constant_pool& pool, code_attribute code,
                                                           std::uint16_t slot, std::uint32_t bci) {
    for (const attribute candidate : code.attributes())
        if (pool.utf8(candidate.name_index) == info_of(attribute_kind::local_variable_table).name)
            for (const local_variable variable : table<local_variable>(candidate.bytes.data()))
                if (variable.slot == slot && bci - variable.start_pc < variable.length)
                    return pool.utf8(variable.name_index);
    return std::nullopt;
}

/// The classes in a method's `throws` clause.
inline index_list declared_exceptions(const constant_pool& pool, attribute_list method) {
    return detail::find_table<index_list>(pool, method, attribute_kind::exceptions);
}

/// The constant that initializes a field. Only a static field has one.
inline std::uint16_t constant_value_index(const constant_pool& pool, const member& field) {
    return field.flags.is_static() ? detail::find_index(pool, field.attributes, attribute_kind::constant_value) : 0;
}

inline std::optional<std::string_view> source_file(const constant_pool& pool, attribute_list of_class) {
    return detail::find_text(pool, of_class, attribute_kind::source_file);
}

/// The generic signature of a class, field, method or record component.
inline std::optional<std::string_view> generic_signature(const constant_pool& pool, attribute_list attributes) {
    return detail::find_text(pool, attributes, attribute_kind::signature);
}

struct bootstrap_method {
    std::uint16_t method_handle_index;
    index_list arguments;

    static bootstrap_method decode(const std::byte* at) { return {read_u2(at), index_list(at + 2)}; }
    static const std::byte* skip(const std::byte* at) { return decode(at).arguments.data_end(); }
};

struct inner_class {
    std::uint16_t inner_class_index;
    std::uint16_t outer_class_index;
    std::uint16_t name_index;
    access_flags flags;

    static constexpr std::size_t stride = 8;
    static inner_class decode(const std::byte* at) {
        return {read_u2(at), read_u2(at + 2), read_u2(at + 4), {read_u2(at + 6)}};
    }
};

inline table<inner_class> inner_classes(const constant_pool& pool, attribute_list of_class) {
    return detail::find_table<table<inner_class>>(pool, of_class, attribute_kind::inner_classes);
}

struct enclosing_method_attribute {
    std::uint16_t class_index;
    std::uint16_t name_and_type_index;

    explicit enclosing_method_attribute(const std::byte* at)
        : class_index(read_u2(at)), name_and_type_index(read_u2(at + 2)) {}
};

inline std::optional<enclosing_method_attribute> enclosing_method(const constant_pool& pool, attribute_list of_class) {
    return detail::find_view<enclosing_method_attribute>(pool, of_class, attribute_kind::enclosing_method);
}

inline std::uint16_t nest_host_index(const constant_pool& pool, attribute_list of_class) {
    return detail::find_index(pool, of_class, attribute_kind::nest_host);
}

inline index_list nest_members(const constant_pool& pool, attribute_list of_class) {
    return detail::find_table<index_list>(pool, of_class, attribute_kind::nest_members);
}

/// Present if the class is sealed.
inline std::optional<index_list> permitted_subclasses(const constant_pool& pool, attribute_list of_class) {
    return detail::find_view<index_list>(pool, of_class, attribute_kind::permitted_subclasses);
}

struct record_component {
    std::uint16_t name_index;
    std::uint16_t descriptor_index;
    attribute_list attributes;

    static record_component decode(const std::byte* at) {
        return {read_u2(at), read_u2(at + 2), attribute_list(at + 4)};
    }
    static const std::byte* skip(const std::byte* at) { return decode(at).attributes.data_end(); }
};

/// Present if the class is a record.
inline std::optional<table<record_component>> record_components(const constant_pool& pool, attribute_list of_class) {
    return detail::find_view<table<record_component>>(pool, of_class, attribute_kind::record);
}

struct method_parameter {
    std::uint16_t name_index; ///< Unchecked, because reflection is what must report a bad one.
    access_flags flags;

    static constexpr std::size_t stride = 4;
    static method_parameter decode(const std::byte* at) { return {read_u2(at), {read_u2(at + 2)}}; }
};

inline std::optional<table<method_parameter, 1>> method_parameters(const constant_pool& pool, attribute_list method) {
    return detail::find_view<table<method_parameter, 1>>(pool, method, attribute_kind::method_parameters);
}

} // namespace jvmkit::classfile
