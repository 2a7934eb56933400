#include <jvmkit/runtime/subtyping.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

bool implements(const java_class& type, const java_class& interface) {
    if ((type.interface_bits >> interface.interface_number % 64 & 1U) == 0)
        return false;
    return type.interface_table[interface.interface_number & type.interface_table_mask] == id_of(&interface) ||
           std::ranges::binary_search(type.all_interfaces, interface.interface_number, {},
                                      &java_class::interface_number);
}

} // namespace

bool is_subtype(const java_class& type, const java_class& super) {
    if (&type == &super)
        return true;
    if (super.display_index < java_class::display_size)
        return type.display[super.display_index] == id_of(&super);
    if (super.is_interface())
        return implements(type, super);
    if (super.is_array())
        return type.is_array() && is_subtype(*type.component, *super.component);

    const java_class* ancestor = type.super;
    while (ancestor != nullptr && ancestor != &super)
        ancestor = ancestor->super;
    return ancestor != nullptr;
}

bool detail::search_supertypes(java_thread&, metadata_id type, metadata_id super) {
    return is_subtype(*from_id<java_class>(type), *from_id<java_class>(super));
}

} // namespace jvmkit
