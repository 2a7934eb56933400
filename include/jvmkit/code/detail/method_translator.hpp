#pragma once

#include <jvmkit/code/detail/block_map.hpp>
#include <jvmkit/code/detail/data_translator.hpp>

namespace jvmkit::translation {

/// Translates a method's bytecode: follows its control flow, and does each reachable block once.
class method_translator {
public:
    method_translator(workspace& work, method& source, classfile::code_attribute code);

    /// Null if the workspace has a fault.
    register_code* run();

private:
    /// The runs of code that stand for no block. The blocks' labels follow.
    enum : label { prologue, unlock_and_return, unlock_and_throw, first_block };
    static label label_of(block_id block) { return first_block + block; }

    /// The types on the operand stack when a block is entered, as a part of `entry_types_`.
    struct block_entry {
        std::uint32_t first_type = 0;
        std::uint16_t depth = 0;
        bool reached = false;
    };

    void number_arguments();
    void lock();
    void unlock();
    register_code* finish();
    void add_handlers(routine_id routine);

    label reach(block_id block, std::span<const operand> stack);
    label reach(std::uint32_t bci, std::size_t operands = 0);
    void reach_handlers(std::uint32_t bci);
    void translate_block(block_id block);
    void translate(const classfile::instruction& source);

    void fall_into(block_id next, std::uint32_t bci);
    void jump(block_id target);
    void go_to(std::uint32_t bci);
    void compare_integers(int condition, std::uint32_t target);
    void compare_with_constant(int condition, std::size_t operands, std::size_t variable_at, std::int32_t constant,
                               std::uint32_t target);
    void branch(opcode op, std::initializer_list<value_type> types, std::uint32_t target);
    void select(const classfile::instruction& source);
    void leave(classfile::opcode source);
    void narrow_result();

    workspace& work_;
    method& source_;
    classfile::code_attribute code_;
    block_map blocks_;
    code_writer out_;
    operand_stack stack_;
    data_translator data_;

    scratch_vector<block_entry> entries_;
    scratch_vector<value_type> entry_types_;
    scratch_vector<block_id> pending_;
    routine_id routine_ = block_map::main_routine;
    bool returns_ = false;
};

} // namespace jvmkit::translation
