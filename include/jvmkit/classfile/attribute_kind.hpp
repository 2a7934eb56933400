#pragma once

#include <jvmkit/classfile/member.hpp>

namespace jvmkit::classfile {

/// The standard attributes that matter to a VM.
enum class attribute_kind : std::uint8_t {
    constant_value,
    code,
    line_number_table,
    local_variable_table,
    local_variable_type_table,
    stack_map_table,
    exceptions,
    signature,
    source_file,
    source_debug_extension,
    inner_classes,
    enclosing_method,
    bootstrap_methods,
    nest_host,
    nest_members,
    record,
    permitted_subclasses,
    method_parameters,
    synthetic,
    deprecated,
    annotation_default,
    runtime_visible_annotations,
    runtime_visible_parameter_annotations,
    runtime_visible_type_annotations,
    runtime_invisible_annotations,
    runtime_invisible_parameter_annotations,
    runtime_invisible_type_annotations,
    unknown,
};

/// Where an attribute stands. Anywhere but in its own places it means nothing.
enum attribute_place : std::uint8_t {
    on_class = 1,
    on_static_field = 2,
    on_instance_field = 4,
    on_method = 8,
    on_code = 16,
    on_record_component = 32,
    on_field = on_static_field | on_instance_field,
    on_declaration = on_class | on_field | on_method | on_record_component,
};

struct attribute_info {
    std::string_view name;
    std::uint16_t since; ///< The first major version in which `java` heeds it.
    unsigned places;
};

/// In the order of `attribute_kind`.
inline constexpr attribute_info standard_attributes[] = {
    {"ConstantValue", 45, on_static_field},
    {"Code", 45, on_method},
    {"LineNumberTable", 45, on_code},
    {"LocalVariableTable", 45, on_code},
    {"LocalVariableTypeTable", 49, on_code},
    {"StackMapTable", 50, on_code},
    {"Exceptions", 45, on_method},
    {"Signature", 49, on_declaration},
    {"SourceFile", 45, on_class},
    {"SourceDebugExtension", 45, on_class},
    {"InnerClasses", 45, on_class},
    {"EnclosingMethod", 49, on_class},
    {"BootstrapMethods", 51, on_class},
    {"NestHost", 55, on_class},
    {"NestMembers", 55, on_class},
    {"Record", 60, on_class},
    {"PermittedSubclasses", 61, on_class},
    {"MethodParameters", 45, on_method},
    {"Synthetic", 45, on_class | on_field | on_method},
    {"Deprecated", 45, on_class | on_field | on_method},
    {"AnnotationDefault", 49, on_method},
    {"RuntimeVisibleAnnotations", 49, on_declaration},
    {"RuntimeVisibleParameterAnnotations", 49, on_method},
    {"RuntimeVisibleTypeAnnotations", 49, on_declaration},
    {"RuntimeInvisibleAnnotations", 49, on_declaration},
    {"RuntimeInvisibleParameterAnnotations", 49, on_method},
    {"RuntimeInvisibleTypeAnnotations", 49, on_declaration},
};
static_assert(std::size(standard_attributes) == static_cast<std::size_t>(attribute_kind::unknown));

constexpr const attribute_info& info_of(attribute_kind kind) {
    return standard_attributes[static_cast<int>(kind)];
}

constexpr attribute_kind attribute_named(std::string_view name) {
    std::size_t kind = 0;
    while (kind < std::size(standard_attributes) && standard_attributes[kind].name != name)
        ++kind;
    return static_cast<attribute_kind>(kind);
}

/// The bytes of a standard attribute, unless it is absent or newer than the class file.
inline std::optional<std::span<const std::byte>> find_attribute(const constant_pool& pool, attribute_list attributes,
                                                                attribute_kind kind) {
    return pool.major_version() >= info_of(kind).since ? attributes.find(pool, info_of(kind).name) : std::nullopt;
}

} // namespace jvmkit::classfile
