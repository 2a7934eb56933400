#pragma once

#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/verify/detail/type_system.hpp>

namespace jvmkit::verification {

using bytecode = classfile::opcode;

enum class strategy : std::uint8_t {
    checking,  ///< JVMS 4.10.1.
    inference, ///< JVMS 4.10.2.
};

constexpr bool is_jsr(bytecode op) {
    return op == bytecode::jsr || op == bytecode::jsr_w;
}

/// The type that a load or a store moves: `null` stands for any reference. Else `top`.
constexpr type moved_type(bytecode op) {
    constexpr type moved[] = {type::int_, type::long_, type::float_, type::double_, type::null};
    if (is_between(op, bytecode::iload, bytecode::aload))
        return moved[int(op) - int(bytecode::iload)];
    return is_between(op, bytecode::istore, bytecode::astore) ? moved[int(op) - int(bytecode::istore)] : type::top;
}

/// Whether `accept(offset)` holds for each place that an instruction may jump to.
JVMKIT_INLINE bool all_targets(const classfile::instruction& source, auto&& accept) {
    if (is_branch(source.op))
        return accept(source.target());
    if (!is_switch(source.op))
        return true;
    const classfile::switch_table cases = source.cases();
    for (std::uint32_t i = 0; i < cases.size(); ++i)
        if (!accept(cases.target(i)))
            return false;
    return accept(cases.default_target());
}

/// The method being verified, decoded. Once it is open, it meets the static constraints (JVMS 4.9.1): every operand,
/// reachable or not, is in range and names a constant of the right kind. Its memory serves one method after another.
class method_code {
public:
    struct handler {
        classfile::exception_handler range;
        type caught;
    };

    method_code(type_system& class_types, strategy chosen_strategy) : types(class_types), chosen(chosen_strategy) {}

    bool open(const classfile::member& declared, classfile::code_attribute code);

    bool starts_instruction(std::uint32_t bci) const { return bci < numbers_.size() && numbers_[bci] != 0; }
    /// Where `instructions` holds the one that starts at `bci`.
    std::uint32_t number_of(std::uint32_t bci) const { return numbers_[bci] - 1U; }
    const classfile::instruction& at(std::uint32_t bci) const { return instructions[number_of(bci)]; }

    /// The method and `position`, to end a message with.
    std::string location() const;

    type_system& types;
    const strategy chosen;
    classfile::member method;
    classfile::code_attribute body;
    std::vector<classfile::instruction> instructions; ///< With forms such as `iload_2` spelt as `iload 2`.
    std::vector<handler> handlers;
    std::uint32_t used_locals = 0; ///< No instruction names a variable from here on.
    std::uint32_t position = 0;    ///< The offset that a failure is blamed on.

private:
    bool decode(std::span<const std::byte> bytes);
    bool check_operands(const classfile::instruction& source);
    bool check_constant(const classfile::instruction& source);
    bool check_switch(const classfile::instruction& source);
    bool check_field(const classfile::instruction& source);
    bool check_call(const classfile::instruction& source);
    bool check_special_call(const classfile::instruction& source);
    bool check_class(const classfile::instruction& source);
    bool reject_constant(const classfile::instruction& source);
    bool check_targets();
    bool check_handlers();
    bool check_variable_tables();
    bool is_range(std::uint32_t start, std::uint32_t end) const;

    std::vector<std::uint16_t> numbers_; ///< By offset: one more than the number of the instruction there, or zero.
    std::vector<std::uint64_t> variables_;
};

} // namespace jvmkit::verification
