#pragma once

#include <jvmkit/runtime/runtime.hpp>

#include <boost/container/small_vector.hpp>

// Making a class's tables of fields and methods, and searching them by hash.

namespace jvmkit {

/// A method's name and descriptor, hashed once for a search of many classes.
struct signature {
    signature(std::string_view name, std::string_view descriptor);
    signature(const method& of) : name(of.name()), descriptor(of.descriptor()), hash(of.signature_hash) {}

    bool matches(const method& candidate) const {
        return candidate.signature_hash == hash && candidate.name() == name && candidate.descriptor() == descriptor;
    }

    std::string_view name;
    std::string_view descriptor;
    std::uint32_t hash;
};

/// Whether a method takes part in overriding.
inline bool is_virtual(const method& candidate) {
    return !candidate.flags.has_any(access_flags::private_ | access_flags::static_) && candidate.name_text[0] != '<';
}

/// A file's members, as yet without a holder.
std::span<field> make_fields(arena& memory, const classfile::class_file& file,
                             std::span<const injected_field> injected);
std::span<method> make_methods(runtime& vm, arena& memory, const classfile::class_file& file);
/// Makes `type` their holder, and indexes them.
void adopt_members(arena& memory, java_class& type, std::span<field> fields, std::span<method> methods);

/// A hidden method that its holder does not list. The signature's text must last as long as `memory`.
method& make_synthetic_method(runtime& vm, arena& memory, java_class& holder, const signature& of, access_flags flags);

/// An empty descriptor matches any, and then injected fields are found too.
field* declared_field(const java_class& type, std::string_view name, std::string_view descriptor);
method* declared_method(const java_class& type, const signature& wanted);

/// The maximally-specific superinterface methods of a class or interface (JVMS 5.4.3.3).
class superinterface_methods {
public:
    superinterface_methods(const java_class& type, const signature& wanted);

    /// Those that are not abstract.
    std::span<method* const> defaults() const { return {methods_.data(), default_count_}; }
    /// Null if there is none.
    method* preferred() const { return methods_.empty() ? nullptr : methods_.front(); }

private:
    boost::container::small_vector<method*, 8> methods_;
    std::size_t default_count_ = 0;
};

} // namespace jvmkit
