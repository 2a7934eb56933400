#pragma once

#include <jvmkit/support/compiler.hpp>
#include <jvmkit/verify/detail/type.hpp>
#include <jvmkit/verify/verifier.hpp>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

namespace jvmkit::verification {

/// The types that one class mentions and the relations between them, and the first reason to reject that class.
///
/// Each class name gets a number, so equal types have equal bits. Each constant is parsed once, on first use.
class type_system {
public:
    /// A parsed method descriptor. `parameters` has an entry for each slot, and lasts until the next is parsed.
    struct signature {
        std::span<const type> parameters;
        type result;
    };

    static constexpr type subject{type::object, 0};
    static constexpr type object{type::object, 1};
    static constexpr type string{type::object, 2};
    static constexpr type throwable{type::object, 3};

    explicit type_system(class_hierarchy& hierarchy);

    /// The type of a class or array class, by its internal name.
    type named(std::string_view name);
    /// The same for a class constant.
    type class_constant(std::uint16_t index) {
        return constants_[index] != type::top ? constants_[index] : parse_class_constant(index);
    }
    /// These two take the index of a descriptor's text.
    type field_type(std::uint16_t index);
    signature method_type(std::uint16_t index);

    /// JVMS 4.10.1.2. Also false if a class that the answer needs cannot be loaded.
    bool is_assignable(type from, type to) { return from == to || to == type::top || is_proper_subtype(from, to); }
    /// The nearest type to which both are assignable, interfaces aside (JVMS 4.10.2.2).
    type merge(type first, type second);

    /// Whether a superclass of the subject has this name.
    bool names_superclass(type named) const { return named.dimensions == 0 && classes_[named.detail].is_superclass; }
    /// JVMS 4.10.1.8: a protected member of a superclass in another package is only for the subject's own instances.
    bool check_protected(type holder, const classfile::member_constant& member, type receiver);

    std::string describe(type shown) const;

    /// Records a reason to reject the class, unless there is one already. Always false.
    template <class... Arguments>
    [[gnu::cold, gnu::noinline]] bool fail(fmt::format_string<Arguments...> message, Arguments... arguments) {
        return reject(rejection_kind::bad_code, fmt::vformat(message, fmt::make_format_args(arguments...)));
    }
    [[gnu::cold]] bool reject(rejection_kind kind, std::string_view message);
    bool failed() const { return rejection_.has_value(); }
    rejection take_rejection() { return std::move(*rejection_); }

    const classfile::class_file& file;

private:
    struct known_class {
        std::string_view name;
        class_handle loaded = nullptr;
        bool is_superclass = false;
    };
    struct parsed_signature {
        std::uint32_t result = 0; ///< Where `signature_types_` holds it, after the parameters; zero until parsed.
        std::uint32_t slots = 0;
    };

    type parse_class_constant(std::uint16_t index);
    type described_by(std::string_view descriptor);
    bool is_proper_subtype(type from, type to);
    class_handle load(type named);
    bool is_subclass(class_handle derived, class_handle base);
    bool is_array_interface(type named) const;
    type merge_classes(type first, type second);

    class_hierarchy& hierarchy_;
    std::vector<known_class> classes_;
    boost::unordered_flat_map<std::string_view, std::uint32_t, std::hash<std::string_view>> numbers_;
    boost::unordered_flat_map<class_handle, std::uint32_t> merged_numbers_;
    std::vector<type> constants_;              ///< By pool index: classes and field descriptors.
    std::vector<parsed_signature> signatures_; ///< By pool index.
    std::vector<type> signature_types_;
    std::optional<rejection> rejection_;
};

} // namespace jvmkit::verification
