#pragma once

#include <jvmkit/classfile/detail/check_flags.hpp>
#include <jvmkit/classfile/detail/parse_context.hpp>

// Checks the standard attributes (JVMS 4.7), so that the views of attributes.hpp need not.

namespace jvmkit::classfile::detail {

/// What the checks of one attribute list know of its owner, and which attributes they have met.
struct attribute_owner {
    attribute_place place;
    std::string_view descriptor = {}; ///< Of a field.
    std::uint32_t locals = 0;         ///< A method's argument slots, or its code's `max_locals`.
    std::uint32_t code_length = 0;
    std::uint32_t seen = 0;

    bool has(attribute_kind kind) const { return seen >> static_cast<int>(kind) & 1; }
    void add(attribute_kind kind) { seen |= 1u << static_cast<int>(kind); }
};

inline bool check_attributes(parse_context& context, byte_reader& in, attribute_owner& owner);

/// Skips a table of fixed-size entries, each of which must pass `check`.
template <class Codec>
bool check_table(byte_reader& in, auto check) {
    const table<Codec> entries(in.position());
    if (in.skip(in.u2() * Codec::stride); in.overran())
        return false;
    for (const auto entry : entries)
        if (!check(entry))
            return false;
    return true;
}

inline bool check_class_list(parse_context& context, byte_reader& in, const char* role) {
    return check_table<index_codec>(in, [&](unsigned i) { return context.expect(i, constant_tag::class_, role); });
}

constexpr constant_tag constant_tag_for(std::string_view descriptor) {
    switch (stack_type(from_descriptor_char(descriptor.size() == 1 ? descriptor[0] : 'L'))) {
    case value_type::int_: return constant_tag::integer;
    case value_type::long_: return constant_tag::long_;
    case value_type::float_: return constant_tag::float_;
    case value_type::double_: return constant_tag::double_;
    default: return descriptor == "Ljava/lang/String;" ? constant_tag::string : constant_tag::none;
    }
}

inline bool check_constant_value(parse_context& context, unsigned index, std::string_view descriptor) {
    const constant_tag tag = context.pool.tag(index);
    return (tag != constant_tag::none && tag == constant_tag_for(descriptor)) ||
           context.fail("Inconsistent constant value type");
}

inline bool check_handler(parse_context& context, exception_handler handler, std::uint32_t code_length) {
    if (handler.start_pc >= handler.end_pc || handler.end_pc > code_length)
        return context.fail("Illegal exception table range");
    if (handler.handler_pc >= code_length)
        return context.fail("Illegal exception table handler");
    return context.expect_optional(handler.catch_type, constant_tag::class_, "catch type");
}

inline bool check_code(parse_context& context, byte_reader& in, std::uint32_t argument_slots) {
    in.skip(2);
    attribute_owner code{.place = on_code, .locals = in.u2(), .code_length = in.u4()};
    if (code.code_length == 0 || code.code_length > 0xFFFF)
        return context.fail("Invalid method Code length ", code.code_length);
    if (argument_slots > code.locals)
        return context.fail("Arguments can't fit into locals");
    in.skip(code.code_length);
    const auto check = [&](exception_handler handler) { return check_handler(context, handler, code.code_length); };
    return check_table<exception_handler>(in, check) && check_attributes(context, in, code);
}

inline bool check_line_numbers(parse_context& context, byte_reader& in, const attribute_owner& code) {
    return check_table<line_entry>(in, [&](line_entry entry) {
        return entry.start_pc < code.code_length || context.fail("Invalid pc in LineNumberTable");
    });
}

inline bool check_local_variables(parse_context& context, byte_reader& in, const attribute_owner& code, bool generic) {
    return check_table<local_variable>(in, [&](local_variable variable) {
        if (variable.start_pc >= code.code_length || variable.length > code.code_length - variable.start_pc)
            return context.fail("Invalid pc ", variable.start_pc, " in LocalVariableTable");
        if (!context.check_field_name(variable.name_index) ||
            !(generic ? context.expect(variable.descriptor_index, constant_tag::utf8, "signature")
                      : context.check_field_descriptor(variable.descriptor_index)))
            return false;
        const std::string_view descriptor = context.pool.utf8(variable.descriptor_index);
        const unsigned last_slot = variable.slot + (descriptor == "J" || descriptor == "D");
        return last_slot < code.locals || context.fail("Invalid index ", variable.slot, " in LocalVariableTable");
    });
}

inline bool check_inner_class(parse_context& context, inner_class entry) {
    if (!context.expect(entry.inner_class_index, constant_tag::class_, "inner class") ||
        !context.expect_optional(entry.outer_class_index, constant_tag::class_, "outer class") ||
        !context.expect_optional(entry.name_index, constant_tag::utf8, "inner class name"))
        return false;
    if (entry.inner_class_index == entry.outer_class_index)
        return context.fail("Class is both outer and inner class");
    if (entry.outer_class_index != 0 && context.pool.class_name(entry.outer_class_index).starts_with('['))
        return context.fail("Outer class is an array class in InnerClasses attribute");
    const access_flags flags = meaningful_class_flags(entry.flags, context.version());
    return context.options.trusted || are_legal_class_flags(flags, context.version()) ||
           context.fail("Illegal inner class modifiers ", entry.flags);
}

constexpr bool is_loadable(constant_tag tag) {
    return (tag >= constant_tag::integer && tag <= constant_tag::string) ||
           (tag >= constant_tag::method_handle && tag <= constant_tag::dynamic);
}

inline bool index_bootstrap_methods(parse_context& context, byte_reader& in) {
    const auto check_argument = [&](unsigned index) {
        return is_loadable(context.pool.tag(index)) || context.fail("Invalid bootstrap argument index ", index);
    };
    const std::span<bootstrap_method> methods = context.memory.make_array<bootstrap_method>(in.u2());
    for (bootstrap_method& method : methods) {
        const std::byte* start = in.position();
        if (!context.expect(in.u2(), constant_tag::method_handle, "bootstrap method") ||
            !check_table<index_codec>(in, check_argument))
            return false;
        method = bootstrap_method::decode(start);
    }
    context.bootstrap_methods = methods;
    return true;
}

inline bool check_record(parse_context& context, byte_reader& in) {
    for (unsigned left = in.u2(); left != 0; --left) {
        attribute_owner component{on_record_component};
        if (!context.check_field_name(in.u2()) || !context.check_field_descriptor(in.u2()) ||
            !check_attributes(context, in, component))
            return false;
    }
    return true;
}

inline bool check_contents(parse_context& context, byte_reader& in, attribute_kind kind, const attribute_owner& owner) {
    using enum attribute_kind;
    switch (kind) {
    case constant_value: return check_constant_value(context, in.u2(), owner.descriptor);
    case code: return check_code(context, in, owner.locals);
    case line_number_table: return check_line_numbers(context, in, owner);
    case local_variable_table: return check_local_variables(context, in, owner, false);
    case local_variable_type_table: return check_local_variables(context, in, owner, true);
    case exceptions: return check_class_list(context, in, "thrown exception");
    case signature: return context.expect(in.u2(), constant_tag::utf8, "Signature attribute");
    case source_file: return context.expect(in.u2(), constant_tag::utf8, "SourceFile attribute");
    case inner_classes:
        return check_table<inner_class>(in, [&](inner_class entry) { return check_inner_class(context, entry); }) &&
               (context.version() >= 49 || in.skip(in.remaining()));
    case enclosing_method:
        return context.expect(in.u2(), constant_tag::class_, "enclosing class") &&
               context.expect_optional(in.u2(), constant_tag::name_and_type, "enclosing method");
    case bootstrap_methods: return index_bootstrap_methods(context, in);
    case nest_host: return context.expect(in.u2(), constant_tag::class_, "nest host");
    case nest_members: return check_class_list(context, in, "nest member");
    case permitted_subclasses: return check_class_list(context, in, "permitted subclass");
    case record: return check_record(context, in);
    case method_parameters: return in.skip(in.u1() * method_parameter::stride);
    case synthetic:
    case deprecated: return true;
    default: return in.skip(in.remaining());
    }
}

constexpr bool may_repeat(attribute_kind kind) {
    using enum attribute_kind;
    return kind == line_number_table || kind == local_variable_table || kind == local_variable_type_table ||
           kind == synthetic || kind == deprecated;
}

inline bool check_attribute(parse_context& context, attribute_kind kind, byte_reader contents, attribute_owner& owner) {
    const attribute_info& info = info_of(kind);
    if (!(info.places & owner.place) || context.version() < info.since)
        return true;
    if (owner.has(kind) && !may_repeat(kind))
        return context.fail("Multiple '", info.name, "' attributes");
    owner.add(kind);
    if (!check_contents(context, contents, kind, owner) && !contents.overran())
        return false;
    return contents.finished() || context.fail("Wrong ", info.name, " attribute length");
}

inline bool check_attributes(parse_context& context, byte_reader& in, attribute_owner& owner) {
    for (unsigned left = in.u2(); left != 0; --left) {
        const unsigned name = in.u2();
        const byte_reader contents(in.bytes(in.u4()));
        if (in.overran() || !context.expect(name, constant_tag::utf8, "attribute name"))
            return false;
        const attribute_kind kind = context.attribute_kind_of(name);
        if (kind != attribute_kind::unknown && !check_attribute(context, kind, contents, owner))
            return false;
    }
    return !in.overran();
}

inline bool check_class_attributes(parse_context& context, byte_reader& in) {
    attribute_owner owner{on_class};
    if (!check_attributes(context, in, owner))
        return false;
    if (owner.has(attribute_kind::nest_host) && owner.has(attribute_kind::nest_members))
        return context.fail("Conflicting NestHost and NestMembers attributes");
    if (owner.has(attribute_kind::permitted_subclasses) && context.class_flags.is_final())
        return context.fail("PermittedSubclasses attribute in final class");
    return context.bootstrap_methods.size() >= context.bootstrap_methods_needed ||
           context.fail("Missing bootstrap method ", context.bootstrap_methods_needed - 1);
}

} // namespace jvmkit::classfile::detail
