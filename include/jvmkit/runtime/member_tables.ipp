#include <jvmkit/runtime/member_tables.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <algorithm>
#include <bit>

namespace jvmkit {
namespace {

std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

std::uint32_t index_key(const field& member) {
    return hash_of(member.name());
}
std::uint32_t index_key(const method& member) {
    return member.signature_hash;
}

/// An index is probed linearly. An entry is one more than a member's position, or zero.
std::size_t index_mask(std::size_t member_count) {
    return std::bit_ceil(member_count + member_count / 2) - 1;
}

template <class Member>
const std::uint16_t* make_index(arena& memory, std::span<Member> members) {
    constexpr std::size_t longest_scan = 8;
    if (members.size() <= longest_scan)
        return nullptr;
    const std::size_t mask = index_mask(members.size());
    const std::span index = memory.make_array<std::uint16_t>(mask + 1);
    std::uint16_t entry = 0;
    for (const Member& member : members) {
        std::size_t at = index_key(member) & mask;
        while (index[at] != 0)
            at = (at + 1) & mask;
        index[at] = ++entry;
    }
    return index.data();
}

template <class Member>
Member* search(std::span<Member> members, const std::uint16_t* index, auto key, auto matches) {
    if (index == nullptr) {
        const auto found = std::ranges::find_if(members, matches);
        return found != members.end() ? &*found : nullptr;
    }
    const std::size_t mask = index_mask(members.size());
    for (std::size_t at = key() & mask; index[at] != 0; at = (at + 1) & mask)
        if (Member& candidate = members[index[at] - 1]; matches(candidate))
            return &candidate;
    return nullptr;
}

void describe(member& target, const classfile::member& source) {
    target.name_text = source.name.data();
    target.name_length = static_cast<std::uint16_t>(source.name.size());
    target.descriptor_text = source.descriptor.data();
    target.descriptor_length = static_cast<std::uint16_t>(source.descriptor.size());
    target.attributes = source.attributes;
    target.flags = source.flags;
}

void describe_field(field& target, const classfile::member& source) {
    describe(target, source);
    target.type = classfile::type_of(source.descriptor);
}

void describe_method(method& target, const classfile::member& source, const void* entry) {
    describe(target, source);
    unsigned arguments = source.flags.is_static() ? 0 : 1;
    std::size_t result_position = 2;
    for (const classfile::described_type parameter : classfile::method_descriptor(source.descriptor)) {
        ++arguments;
        result_position += parameter.descriptor.size();
    }
    target.argument_count = static_cast<std::uint8_t>(arguments);
    target.type = from_descriptor_char(source.descriptor[result_position]);
    target.signature_hash = signature(source.name, source.descriptor).hash;
    target.entry.store(entry, std::memory_order_relaxed);
}

const void* first_entry(runtime& vm) {
    return vm.compiler != nullptr ? vm.compiler->adapter() : nullptr;
}

} // namespace

signature::signature(std::string_view name, std::string_view descriptor)
    : name(name), descriptor(descriptor), hash(hash_of(name) * 31 + hash_of(descriptor)) {}

std::span<field> make_fields(arena& memory, const classfile::class_file& file,
                             std::span<const injected_field> injected) {
    const std::span fields = memory.make_array<field>(file.fields.size() + injected.size());
    auto next = fields.begin();
    for (const classfile::member source : file.fields)
        describe_field(*next++, source);
    for (const auto [name, descriptor] : injected) {
        describe_field(*next, {{access_flags::private_ | access_flags::synthetic}, name, descriptor, {}});
        next++->injected = true;
    }
    return fields;
}

std::span<method> make_methods(runtime& vm, arena& memory, const classfile::class_file& file) {
    const std::span methods = memory.make_array<method>(file.methods.size());
    const void* entry = first_entry(vm);
    auto next = methods.begin();
    for (const classfile::member source : file.methods)
        describe_method(*next++, source, entry);
    return methods;
}

void adopt_members(arena& memory, java_class& type, std::span<field> fields, std::span<method> methods) {
    for (field& member : fields)
        member.holder = &type;
    for (method& member : methods)
        member.holder = &type;
    type.fields = fields;
    type.methods = methods;
    type.field_index = make_index(memory, fields);
    type.method_index = make_index(memory, methods);
}

method& make_synthetic_method(runtime& vm, arena& memory, java_class& holder, const signature& of, access_flags flags) {
    method& made = *memory.make<method>();
    describe_method(made, {flags, of.name, of.descriptor, {}}, first_entry(vm));
    made.flags.bits |= access_flags::synthetic;
    made.holder = &holder;
    made.hidden = true;
    return made;
}

field* declared_field(const java_class& type, std::string_view name, std::string_view descriptor) {
    const auto matches = [&](const field& candidate) {
        return candidate.name() == name &&
               (descriptor.empty() || (candidate.descriptor() == descriptor && !candidate.injected));
    };
    return search(type.fields, type.field_index, [&] { return hash_of(name); }, matches);
}

method* declared_method(const java_class& type, const signature& wanted) {
    const auto matches = [&](const method& candidate) { return wanted.matches(candidate); };
    return search(type.methods, type.method_index, [&] { return wanted.hash; }, matches);
}

superinterface_methods::superinterface_methods(const java_class& type, const signature& wanted) {
    // An interface is numbered after those that it extends, so in reverse the more specific come first.
    for (auto next = type.all_interfaces.rbegin(); next != type.all_interfaces.rend(); ++next) {
        method* candidate = declared_method(**next, wanted);
        const auto is_more_specific = [&](const method* kept) { return is_subtype(*kept->holder, **next); };
        if (candidate == nullptr || !is_virtual(*candidate) || std::ranges::any_of(methods_, is_more_specific))
            continue;
        methods_.push_back(candidate);
        if (!candidate->flags.is_abstract())
            std::swap(methods_[default_count_++], methods_.back());
    }
}

} // namespace jvmkit
