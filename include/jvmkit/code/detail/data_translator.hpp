#pragma once

#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/classfile/constant_pool.hpp>
#include <jvmkit/code/detail/operand_stack.hpp>

namespace jvmkit::translation {

/// Translates the bytecodes after which control simply carries on.
class data_translator {
public:
    data_translator(workspace& work, code_writer& out, operand_stack& stack, classfile::constant_pool pool)
        : work_(work), out_(out), stack_(stack), pool_(pool) {}

    void translate(const classfile::instruction& source);

private:
    void translate_regular(const classfile::instruction& source);
    void store(std::uint16_t local, value_type type);
    void increment(std::uint16_t local, std::int32_t amount);
    void load_constant(std::uint16_t index, bool wide);

    void unary(opcode op, value_type from, value_type to, slot_index c = 0);
    void binary(opcode op, value_type left, value_type right, value_type result);
    void arithmetic(classfile::opcode source);
    bool fold_immediate(opcode op, value_type type);
    void consume_reference(opcode op);
    void store_element(opcode op, value_type type);

    bool has_tag(std::uint16_t index, classfile::constant_tag wanted);
    void access_field(classfile::opcode source, std::uint16_t index);
    void use_class(const classfile::instruction& source);
    void new_primitive_array(value_type element);
    void new_multi_array(std::uint16_t index, std::uint8_t dimensions);
    void invoke(opcode op, std::uint16_t index);
    void call(opcode op, std::uint16_t index, std::span<const value_type> types, value_type result);

    workspace& work_;
    code_writer& out_;
    operand_stack& stack_;
    classfile::constant_pool pool_;
};

/// The opcode `steps` places after `first` in its table.
template <class Opcode>
constexpr Opcode after(Opcode first, int steps) {
    return static_cast<Opcode>(static_cast<int>(first) + steps);
}

template <class Opcode>
constexpr int steps_from(Opcode first, Opcode op) {
    return static_cast<int>(op) - static_cast<int>(first);
}

} // namespace jvmkit::translation
