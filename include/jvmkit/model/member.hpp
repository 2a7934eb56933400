#pragma once

#include <jvmkit/classfile/class_file.hpp>
#include <jvmkit/model/intrinsic.hpp>
#include <jvmkit/model/value.hpp>

#include <atomic>
#include <string_view>

namespace jvmkit {

struct java_class;
struct java_thread;
struct method;
struct register_code;

/// What fields and methods have in common. Names point into the class file's bytes.
struct member {
    java_class* holder = nullptr;
    const char* name_text = nullptr;
    const char* descriptor_text = nullptr;
    classfile::attribute_list attributes;
    std::uint16_t name_length = 0;
    std::uint16_t descriptor_length = 0;
    access_flags flags{};
    value_type type = value_type::void_; ///< A field's type, or a method's result type.

    std::string_view name() const { return {name_text, name_length}; }
    std::string_view descriptor() const { return {descriptor_text, descriptor_length}; }
};

struct field : member {
    std::uint32_t offset = 0;  ///< Into an instance's body, or the mirror's for a static.
    bool injected : 1 = false; ///< Added by the VM; invisible to reflection and resolution.
    bool stable : 1 = false;   ///< Once not zero it never changes, nor do its array elements.
    bool constant : 1 = false; ///< A final field that compiled code may trust not to change.
};

/// A method's body in C++. It runs in the managed state, with one slot for each argument. Those are not roots, and the
/// next call on this thread may overwrite them: read and root what is needed first.
using native_function = slot (*)(java_thread&, method&, const slot* arguments);

struct method : member {
    static constexpr std::uint32_t no_vtable_index = ~0U;

    /// Where compiled callers jump: compiled code, or the compiler's adapter into the engine. Null without a compiler.
    std::atomic<const void*> entry = nullptr;
    /// Made on the first call.
    std::atomic<register_code*> code = nullptr;
    /// Set for a bound native method, and for a library method that the VM replaces. It wins over bytecode.
    std::atomic<native_function> native = nullptr;
    /// Belongs to whoever set `native`.
    std::atomic<void*> native_data = nullptr;

    /// Where the vtable holds this method or its overrider; none where every call is direct, and in interfaces.
    std::uint32_t vtable_index = no_vtable_index;
    /// Consecutive among the methods of an interface, so that they do not collide in an `interface_cache`.
    std::uint32_t selector = 0;
    std::uint32_t signature_hash = 0; ///< Of name and descriptor.
    std::uint8_t argument_count = 0;  ///< The receiver included; one for each `long` or `double`.
    intrinsic intrinsic_id = intrinsic::none;

    /// Whether `entry` is compiled code.
    std::atomic<bool> compiled = false;
    /// Whether any linked class selects another method in its place. Guarded by `runtime::hierarchy_mutex`.
    std::atomic<bool> overridden = false;

    bool hidden : 1 = false;           ///< Left out of stack traces.
    bool plumbing : 1 = false;         ///< Reflection or method-handle machinery, which is never "the caller".
    bool caller_sensitive : 1 = false; ///< Asks who called it.
    bool force_inline : 1 = false;
    bool dont_inline : 1 = false;
};

} // namespace jvmkit
