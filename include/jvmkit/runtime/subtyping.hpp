#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/ops/executing_ops.hpp>

namespace jvmkit {

/// Whether every instance of `type` is one of `super`, in any case.
bool is_subtype(const java_class& type, const java_class& super);

namespace detail {
bool search_supertypes(java_thread& thread, metadata_id type, metadata_id super);
}

/// The fast path of `is_subtype`, for a `super` that is known when code is made. It ends in `yes()` or `no()`.
JVMKIT_INLINE auto if_subtype(auto& o, auto type_id, const java_class& super, auto super_id, auto&& yes, auto&& no) {
    const auto type = o.to_address(type_id);
    if (super.display_index < java_class::display_size) {
        const word entry = offsetof(java_class, display) + super.display_index * sizeof(metadata_id);
        return o.if_else(o.template load_constant<metadata_id>(type + entry) == super_id, yes, no);
    }

    const auto search = [&]() JVMKIT_INLINE_LAMBDA {
        return o.if_else(o.call_leaf(detail::search_supertypes, type_id, super_id), yes, no);
    };
    if (!super.is_interface())
        return o.if_else(type_id == super_id, yes, search);

    // Only the byte that holds the interface's bit is read.
    const unsigned bit = super.interface_number % 64;
    const auto bits = o.template load_constant<std::uint8_t>(type + (offsetof(java_class, interface_bits) + bit / 8));
    return o.if_else((bits & 1U << bit % 8) == 0U, no, [&]() JVMKIT_INLINE_LAMBDA {
        const auto table = o.template load_constant<word>(type + offsetof(java_class, interface_table));
        const auto mask = o.template load_constant<std::uint32_t>(type + offsetof(java_class, interface_table_mask));
        const auto entry = o.to_address(table) + (o.to_word(mask & super.interface_number) << 2U);
        return o.if_unlikely(o.template load_constant<metadata_id>(entry) != super_id, search, yes);
    });
}

/// The same where neither class is known in advance, as in a store to an array.
JVMKIT_INLINE auto if_subtype(auto& o, auto type_id, auto super_id, auto&& yes, auto&& no) {
    // A class that has no place in displays is compared with their first entry, and so is searched for.
    const auto index =
        o.template load_constant<std::uint8_t>(o.to_address(super_id) + offsetof(java_class, display_index));
    const auto entry = o.to_address(type_id) + (o.to_word(index & (java_class::display_size - 1U)) << 2U);
    const auto search = [&]() JVMKIT_INLINE_LAMBDA {
        return o.if_else(o.call_leaf(detail::search_supertypes, type_id, super_id), yes, no);
    };
    return o.if_unlikely(o.template load_constant<metadata_id>(entry + offsetof(java_class, display)) != super_id,
                         search, yes);
}

/// Either fast path, executed.
template <class... Supertype>
JVMKIT_INLINE bool is_subtype(const executing_ops& o, metadata_id type_id, const Supertype&... super) {
    return if_subtype(o, type_id, super..., [] { return true; }, [] { return false; });
}

} // namespace jvmkit
