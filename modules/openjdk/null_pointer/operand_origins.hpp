#pragma once

#include <jvmkit/classfile/attributes.hpp>

#include <optional>
#include <vector>

namespace jvmkit::openjdk {

/// Which instruction of a method pushed each operand of each other one. Copies and casts keep a value's origin.
class operand_origins {
public:
    operand_origins(const classfile::constant_pool& pool, classfile::code_attribute code);

    /// The bytecode index that pushed an operand of the instruction at `bci`, counting stack slots from its first
    /// operand. Nothing where paths disagree, or for a caught exception.
    std::optional<std::uint32_t> of(std::uint32_t bci, std::size_t operand) const;

private:
    /// For each slot a bytecode index, or `unknown`.
    using slots = std::vector<std::uint16_t>;
    static constexpr std::uint16_t unknown = 0xFFFF; ///< A method is at most this long.

    void reach(std::uint32_t bci, const slots& stack);
    void follow(std::uint32_t bci);

    const classfile::constant_pool& pool_;
    std::span<const std::byte> bytecode_;
    std::vector<std::optional<slots>> entry_stacks_; ///< At branch targets.
    std::vector<slots> operands_;
    std::vector<std::uint32_t> pending_;
};

} // namespace jvmkit::openjdk
