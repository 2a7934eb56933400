#pragma once

#include <jvmkit/classfile/detail/check_attributes.hpp>
#include <jvmkit/classfile/detail/check_pool.hpp>

#include <algorithm>

// Checks the lists of interfaces, fields and methods (JVMS 4.1, 4.5 and 4.6).

namespace jvmkit::classfile::detail {

/// Finds a name and descriptor that is declared twice, by sorting, which no choice of names can make quadratic.
class duplicate_finder {
public:
    explicit duplicate_finder(const parse_context& context) : enabled_(!context.options.trusted) {}

    void add(std::string_view name, std::string_view descriptor = {}) {
        if (enabled_)
            declared_.push_back({name, descriptor});
    }

    const name_and_type_constant* find() {
        std::ranges::sort(declared_, precedes);
        const auto first = std::ranges::adjacent_find(declared_, [](auto& a, auto& b) { return !precedes(a, b); });
        return first == declared_.end() ? nullptr : &*first;
    }

private:
    /// Lengths and shared constants settle most comparisons without a look at the text.
    static int compare(std::string_view a, std::string_view b) {
        if (a.size() != b.size())
            return a.size() < b.size() ? -1 : 1;
        return a.data() == b.data() ? 0 : a.compare(b);
    }
    static bool precedes(const name_and_type_constant& a, const name_and_type_constant& b) {
        const int by_name = compare(a.name, b.name);
        return (by_name != 0 ? by_name : compare(a.descriptor, b.descriptor)) < 0;
    }

    bool enabled_;
    std::vector<name_and_type_constant> declared_;
};

/// Checks an index that must name a class, and not an array.
inline bool check_declared_class(parse_context& context, unsigned index, const char* role) {
    return context.expect(index, constant_tag::class_, role) &&
           (!context.pool.class_name(index).starts_with('[') || context.fail("Bad ", role, " name"));
}

inline bool check_interfaces(parse_context& context, byte_reader& in) {
    duplicate_finder duplicates(context);
    for (unsigned left = in.u2(); left != 0; --left) {
        const unsigned index = in.u2();
        if (!check_declared_class(context, index, "interface"))
            return false;
        duplicates.add(context.pool.class_name(index));
    }
    const auto* repeated = duplicates.find();
    return !repeated || context.fail("Duplicate interface name \"", repeated->name, "\"");
}

/// A member's first three fields, as they were written.
struct member_header {
    access_flags flags;
    std::uint16_t name;
    std::uint16_t descriptor;
};

inline bool check_field(parse_context& context, byte_reader& in, member_header field) {
    if (!context.check_field_name(field.name) || !context.check_field_descriptor(field.descriptor))
        return false;
    if (!context.options.trusted &&
        !are_legal_field_flags(field.flags, context.class_flags.is_interface(), context.version()))
        return context.fail_as(format_error_kind::class_format, "Illegal field modifiers in class ", context.class_name,
                               ": ", field.flags);
    attribute_owner owner{field.flags.is_static() ? on_static_field : on_instance_field,
                          context.pool.utf8(field.descriptor)};
    return check_attributes(context, in, owner);
}

inline bool check_method_flags(parse_context& context, std::string_view name, access_flags flags) {
    if (context.options.trusted)
        return true;
    const bool in_interface = context.class_flags.is_interface();
    if (name == "<clinit>")
        return flags.is_static() || context.version() < 51 || context.fail("Method <clinit> is not static");
    if (name == "<init>" && in_interface)
        return context.fail("Interface cannot have a method named <init>");
    const bool legal = name == "<init>" ? are_legal_constructor_flags(flags, context.version())
                                        : are_legal_method_flags(flags, in_interface, context.version());
    return legal || context.fail_as(format_error_kind::class_format, "Method ", name, " in class ", context.class_name,
                                    " has illegal modifiers: ", flags);
}

inline bool check_method(parse_context& context, byte_reader& in, member_header method) {
    constexpr unsigned max_argument_slots = 255;
    if (!context.check_method_name(method.name) || !context.check_method_descriptor(method.descriptor))
        return false;
    const std::string_view name = context.pool.utf8(method.name), descriptor = context.pool.utf8(method.descriptor);
    const std::optional<unsigned> slots = context.parameter_slots(method.descriptor);
    if (!slots || !check_initializer_descriptor(context, name, descriptor) ||
        !check_method_flags(context, name, method.flags))
        return false;

    const access_flags flags = member_codec::meaningful_flags(method.flags.bits, name, descriptor);
    attribute_owner owner{.place = on_method, .locals = *slots + !flags.is_static()};
    if (owner.locals > max_argument_slots)
        return context.fail("Too many arguments in method signature");
    if (!check_attributes(context, in, owner))
        return false;
    if (flags.is_abstract() || flags.is_native())
        return !owner.has(attribute_kind::code) || context.fail("Code attribute in native or abstract methods");
    return owner.has(attribute_kind::code) ||
           context.fail("Absent Code attribute in method that is not native or abstract");
}

inline bool check_members(parse_context& context, byte_reader& in, const char* noun, auto check_member) {
    duplicate_finder duplicates(context);
    for (unsigned left = in.u2(); left != 0; --left) {
        const member_header header{{in.u2()}, in.u2(), in.u2()};
        if (!check_member(context, in, header))
            return false;
        duplicates.add(context.pool.utf8(header.name), context.pool.utf8(header.descriptor));
    }
    const auto* repeated = duplicates.find();
    return !repeated || context.fail("Duplicate ", noun, " name \"", repeated->name, "\" with signature \"",
                                     repeated->descriptor, "\"");
}

} // namespace jvmkit::classfile::detail
