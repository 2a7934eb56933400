#pragma once

#include <jvmkit/verify/detail/method_code.hpp>

namespace jvmkit::verification {

/// What each instruction needs of a frame and does to it (JVMS 4.10.1.9), for type checking and inference alike.
/// Where control goes next is their business.
class transfer {
public:
    explicit transfer(method_code& open_code) : code(open_code), types_(code.types), pool_(types_.file.pool) {}

    /// Sets `frame` for the start of the open method. Its locals are just the arguments.
    void enter();
    /// Turns the frame before an instruction into the one after it.
    bool apply(const classfile::instruction& source);

    method_code& code;
    type_frame frame;
    /// Counts changes to `frame.locals`.
    std::uint32_t stores = 0;

private:
    bool push(type value);
    bool push_slot(type value);
    bool pop(type expected);
    bool pop_slot(type expected);
    bool pop_if(bool (*accepts)(type), std::string_view expected);
    bool pop_parameters(std::span<const type> parameters);
    bool mismatch(std::string_view expected);
    bool mismatch(type expected);
    /// What is `depth` slots below the top of the stack; `top` if there is nothing.
    type peek(std::size_t depth = 0) const;

    bool apply_fixed(bytecode op);
    bool load(const classfile::instruction& source);
    bool expect_local(std::uint16_t index, type expected);
    bool reject_local(std::uint16_t index, type expected, type found);
    bool store(const classfile::instruction& source);
    bool load_element(bytecode op);
    bool store_element(bytecode op);
    bool pop_array(value_type element);
    bool has_whole_values(unsigned upper_slots, unsigned lower_slots);
    bool duplicate(unsigned slots, unsigned skipped);
    bool pop_identity();
    bool leave(bytecode op);
    type constant_type(std::uint16_t index);
    bool access_field(const classfile::instruction& source);
    bool declares_field(std::uint16_t index) const;
    bool pop_receiver(std::uint16_t index);
    bool call(const classfile::instruction& source);
    bool construct(std::uint16_t index);
    bool allocate(std::uint32_t bci);
    void replace(type from, type to);

    type_system& types_;
    const classfile::constant_pool& pool_;
    type result_;
    std::size_t max_stack_ = 0;
};

} // namespace jvmkit::verification
