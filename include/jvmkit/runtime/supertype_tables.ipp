#include <jvmkit/runtime/supertype_tables.hpp>

#include <jvmkit/runtime/direct_mapping.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

std::uint32_t number_of(const java_class* interface) {
    return interface->interface_number;
}

void share_interfaces(java_class& type, const java_class& supertype) {
    type.all_interfaces = supertype.all_interfaces;
    type.interface_bits = supertype.interface_bits;
    type.interface_table = supertype.interface_table;
    type.interface_table_mask = supertype.interface_table_mask;
}

void index_interfaces(arena& memory, java_class& type) {
    const std::span table = memory.make_array<metadata_id>(direct_mapping_size(type.all_interfaces, number_of));
    type.interface_table = table.data();
    type.interface_table_mask = static_cast<std::uint32_t>(table.size() - 1);
    for (const java_class* interface : type.all_interfaces) {
        type.interface_bits |= word{1} << interface->interface_number % 64;
        table[interface->interface_number & type.interface_table_mask] = id_of(interface);
    }
}

} // namespace

void join_display(java_class& type) {
    const auto free = std::ranges::find(type.display, metadata_id{0});
    type.display_index = static_cast<std::uint8_t>(free - type.display.begin());
    if (free != type.display.end())
        *free = id_of(&type);
}

void gather_interfaces(arena& memory, java_class& type) {
    if (type.super == nullptr)
        return;
    boost::container::small_vector<java_class*, 32> all(type.super->all_interfaces.begin(),
                                                        type.super->all_interfaces.end());
    const java_class* richest = type.super;
    for (const java_class* direct : type.interfaces) {
        all.insert(all.end(), direct->all_interfaces.begin(), direct->all_interfaces.end());
        if (direct->all_interfaces.size() > richest->all_interfaces.size())
            richest = direct;
    }
    if (type.is_interface())
        all.push_back(&type);
    std::ranges::sort(all, {}, number_of);
    all.erase(std::unique(all.begin(), all.end()), all.end());

    // Most classes, and nearly all lambdas, add nothing to the set that one of their supertypes has.
    if (all.size() == richest->all_interfaces.size())
        return share_interfaces(type, *richest);
    type.all_interfaces = memory.copy(std::span(all.data(), all.size()));
    index_interfaces(memory, type);
}

} // namespace jvmkit
