#include <openjdk/reflection/results.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/strings.hpp>

#include <algorithm>

namespace jvmkit::openjdk {

reference name_string(java_thread& thread, std::string_view name) {
    return thread.failed() ? reference{} : intern(thread, name);
}

reference type_mirror(java_thread& thread, class_loader& loader, std::string_view descriptor) {
    return thread.failed() ? reference{} : mirror_of(load_type(thread, loader, descriptor));
}

reference parameter_types(java_thread& thread, class_loader& loader, std::string_view descriptor) {
    return map_to_array(thread, class_class, classfile::method_descriptor(descriptor),
                        [&](classfile::described_type type) { return type_mirror(thread, loader, type.descriptor); });
}

reference signature_string(java_thread& thread, const java_class& owner, classfile::attribute_list attributes) {
    if (thread.failed() || attributes.empty())
        return {};
    const auto signature = classfile::generic_signature(owner.file.pool, attributes);
    return signature ? new_string(thread, *signature) : reference{};
}

reference annotation_array(java_thread& thread, const java_class& owner, classfile::attribute_list attributes,
                           classfile::attribute_kind kind) {
    if (thread.failed() || attributes.empty())
        return {};
    const auto bytes = classfile::annotation_bytes(owner.file.pool, attributes, kind);
    if (bytes.empty())
        return {};
    const reference array = new_array(thread, value_type::byte, static_cast<std::int32_t>(bytes.size()));
    if (array)
        std::ranges::copy(bytes, elements<std::byte>(thread, array).begin());
    return array;
}

reference type_annotation_array(java_thread& thread, const java_class& owner, classfile::attribute_list attributes) {
    return annotation_array(thread, owner, attributes, classfile::attribute_kind::runtime_visible_type_annotations);
}

} // namespace jvmkit::openjdk
