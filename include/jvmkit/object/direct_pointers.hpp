#pragma once

#include <jvmkit/concepts/object_model.hpp>

namespace jvmkit {

/// A reference is the address of the body, whose identity word is the class's id. Access is as quick as it can be;
/// a move must find and rewrite every reference.
///
/// The heap holds a reference as a `Stored`: a `narrow_reference` of 32 bits, or a whole `reference` of 64.
template <class Stored>
class basic_direct_pointers {
public:
    using stored_reference = Stored;
    /// Wide references stay in the lower half of a process's addresses, away from its stacks and libraries.
    static constexpr word reach = std::same_as<Stored, narrow_reference> ? narrow_reach : word{1} << 46;
    static constexpr bool stable_references = false;
    struct mutator {};

    basic_direct_pointers(address_space&, word /*heap_size*/) {}

    JVMKIT_INLINE static auto body(auto& o, auto object) { return o.to_address(object); }
    JVMKIT_INLINE static auto class_of(auto& o, auto object) {
        return o.template load_constant<metadata_id>(body(o, object));
    }
    JVMKIT_INLINE static auto adopt(auto& o, auto /*local*/, auto body, auto type) {
        o.template store<word>(body, o.to_word(type)); // The whole header: a new object's status is zero.
        return o.to_reference(body);
    }

    static address resolve(reference object) { return executing_ops::to_address(object); }
    static reference reference_to(address body) { return executing_ops::to_reference(body); }
    static java_class& type_of(reference object) {
        return *from_id<java_class>(*reinterpret_cast<const metadata_id*>(resolve(object)));
    }
    static reference retarget(reference, address to) { return reference_to(to); }

    static void sweep(auto&& /*fate_of*/) {}
    static void sweep_young(auto&& /*fate_of*/) {}
    static bool may_resolve(reference) { return true; }
};

using direct_pointers = basic_direct_pointers<narrow_reference>;
using wide_direct_pointers = basic_direct_pointers<reference>;

} // namespace jvmkit
