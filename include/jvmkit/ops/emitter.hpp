#pragma once

#include <jvmkit/model/value.hpp>
#include <jvmkit/support/function_ref.hpp>

#include <span>

namespace jvmkit {

/// What a compiler implements so that fast paths can describe themselves to it. Policies use `emitting_ops` instead.
class emitter {
public:
    /// The compiler's name for a value; null for none.
    using value = struct emitted_value*;

    enum class type : std::uint8_t { none, boolean, uint8, uint16, uint32, word, address, reference, narrow };

    /// Arithmetic and comparisons are unsigned.
    enum class operation : std::uint8_t {
        add,
        subtract,
        multiply,
        bit_and,
        bit_or,
        bit_xor,
        shift_left,
        shift_right,
        equal,
        not_equal,
        less,
        less_equal,
    };

    virtual value thread() = 0;
    virtual value constant(type of, word bits) = 0;
    virtual value vm_address(const void* data) = 0;
    virtual value convert(type to, value from) = 0;
    virtual value binary(operation op, value left, value right) = 0;

    virtual value load(type stored, value at, bool never_changes) = 0;
    virtual void store(type stored, value at, value content) = 0;
    virtual value compare_exchange(type stored, value at, value expected, value desired) = 0;
    virtual value exchange(type stored, value at, value desired) = 0;

    virtual value choose(value condition, bool unlikely, function_ref<value()> then,
                         function_ref<value()> otherwise) = 0;

    /// `function` takes the thread, then `arguments`.
    virtual value call(type result, const void* function, std::span<const value> arguments, bool leaf) = 0;

protected:
    ~emitter() = default;
};

} // namespace jvmkit
