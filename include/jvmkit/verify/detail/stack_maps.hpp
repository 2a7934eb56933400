#pragma once

#include <jvmkit/classfile/detail/byte_reader.hpp>
#include <jvmkit/verify/detail/method_code.hpp>

namespace jvmkit::verification {

/// A method's StackMapTable (JVMS 4.7.4), decoded. Maps share the locals that they have in common, as they do in the
/// file, so the memory taken follows the size of the attribute.
class stack_maps {
public:
    struct map {
        std::uint32_t bci = 0;
        std::uint32_t last_local = 0; ///< Among the `variables_`.
        std::uint32_t stack_start = 0;
        std::uint32_t stack_size = 0;
    };

    explicit stack_maps(method_code& code) : code_(code), types_(code.types) {}

    /// Decodes the open method's table, whose first map builds on the `arguments`.
    bool read(std::span<const type> arguments);

    /// In the order of their offsets.
    std::span<const map> all() const { return maps_; }
    /// Null if there is none at this offset.
    const map* find(std::uint32_t bci) const;
    /// No map has more locals than this.
    std::uint32_t used_locals() const { return used_locals_; }

    /// Whether control may pass to a map with the locals of `from`, and with this stack.
    bool admits(const map& target, const type_frame& from, std::span<const type> stack);
    void load(const map& source, type_frame& into) const;

private:
    /// A local variable, and through `previous` all those below it. The first stands for an empty list.
    struct variable {
        type value;
        std::uint32_t previous = 0;
        std::uint32_t count = 0;   ///< Of the slots up to here.
        bool before_super = false; ///< Whether one of them is an uninitialized `this`.
    };

    bool read_map(classfile::detail::byte_reader& in, map& next);
    bool read_locals(classfile::detail::byte_reader& in, unsigned count, map& next);
    bool read_stack(classfile::detail::byte_reader& in, unsigned count, map& next);
    bool read_type(classfile::detail::byte_reader& in, type& value);
    bool chop_locals(unsigned count, map& next);
    void append_local(type value, map& next);
    bool is_before_super(const map& of) const;
    bool malformed(std::string_view reason);
    std::span<const type> stack_of(const map& of) const {
        return std::span(operands_).subspan(of.stack_start, of.stack_size);
    }

    method_code& code_;
    type_system& types_;
    std::vector<map> maps_;
    std::vector<variable> variables_;
    std::vector<type> operands_;
    std::uint32_t used_locals_ = 0;
};

} // namespace jvmkit::verification
