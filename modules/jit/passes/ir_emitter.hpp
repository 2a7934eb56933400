#pragma once

#include <jit/ir/builder.hpp>
#include <jvmkit/ops/emitting_ops.hpp>

namespace jvmkit::jit {

/// Turns what fast paths emit into machine-level IR.
class ir_emitter final : public builder, public emitter {
public:
    explicit ir_emitter(graph& built) : builder(built, false) {}
    ir_emitter(const ir_emitter&) = delete;
    ir_emitter& operator=(const ir_emitter&) = delete;
    ~ir_emitter() = default;

    template <class Value>
    emitted<Value> typed(node* operand) {
        return {this, reinterpret_cast<value>(operand)};
    }
    static node* node_of(value operand) { return reinterpret_cast<node*>(operand); }

    value thread() override;
    value constant(type of, word bits) override;
    value vm_address(const void* data) override;
    value convert(type to, value from) override;
    value binary(operation kind, value left, value right) override;
    value load(type stored, value at, bool never_changes) override;
    void store(type stored, value at, value content) override;
    value compare_exchange(type stored, value at, value expected, value desired) override;
    value exchange(type stored, value at, value desired) override;
    /// An arm may end in a jump of its own, instead of giving a value.
    value choose(value holds, bool unlikely, function_ref<value()> then, function_ref<value()> otherwise) override;
    value call(type result, const void* function, std::span<const value> arguments, bool leaf) override;

    /// The node being lowered, whose frame state serves the slow calls.
    const node* origin = nullptr;
};

} // namespace jvmkit::jit
