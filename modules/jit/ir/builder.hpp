#pragma once

#include <jit/ir/graph.hpp>

#include <initializer_list>
#include <optional>

namespace jvmkit::jit {

/// A condition on two values.
struct comparison {
    jit::condition condition;
    node* left;
    node* right;

    comparison operator!() const { return {negated(condition), left, right}; }
};

/// Something that holds for a node in `where`, from the point at which it was learnt, and in what that block dominates.
struct fact {
    enum class kinds : std::uint8_t {
        comparison,  ///< The node meets `condition` against `other`.
        instance,    ///< It is null or an instance of `type`.
        exact_class, ///< Its class is `type`.
        final_field, ///< Its field at `offset` holds `other` for good.
    };

    kinds kind;
    jit::condition condition = condition::equal;
    std::uint32_t offset = 0;
    node* other = nullptr;
    java_class* type = nullptr;
    block* where = nullptr;
    fact* next = nullptr;
};

using node_list = std::initializer_list<node*>;

/// The representation of a Java type.
constexpr rep rep_of(value_type type) {
    switch (type) {
    case value_type::void_: return rep::none;
    case value_type::long_: return rep::int64;
    case value_type::float_: return rep::float32;
    case value_type::double_: return rep::float64;
    case value_type::reference: return rep::reference;
    default: return rep::int32;
    }
}

/// Appends to a graph, and optimizes as it goes: it folds constants, reuses dominating computations, and drops tests
/// whose outcome is known.
class builder {
public:
    /// Numbering, and with it dominators and facts, is for Java-level IR. Below that level a value may be derived from
    /// an address that has since moved.
    builder(graph& built, bool number_values) : ir(built), number_values_(number_values) {}

    node* constant(rep of, std::int64_t bits);
    node* int32(std::int32_t value) { return constant(rep::int32, value); }
    node* int64(std::int64_t value) { return constant(rep::int64, value); }
    node* null() { return constant(rep::reference, 0); }
    node* metadata(const void* subject) { return ir.floating(op::metadata, rep::int32, id_of(subject)); }
    node* thread() { return ir.floating(op::thread, rep::int64, 0); }

    /// Appends a node just as it is described.
    node* append(op kind, rep result, std::span<node* const> inputs, std::int64_t value = 0);
    node* append(op kind, rep result, node_list inputs = {}, std::int64_t value = 0) {
        return append(kind, result, std::span(inputs), value);
    }
    void append(node* made);
    /// Appends a node that has no side effects, unless an equal one dominates it.
    node* numbered(node* candidate);
    node* numbered(op kind, rep result, node_list inputs, std::int64_t value = 0) {
        return numbered(ir.new_node(kind, result, inputs, value));
    }

    node* binary(op kind, node* left, node* right);
    /// `kind` is `convert`, `widen_unsigned` or `bit_cast`.
    node* conversion(op kind, rep to, node* from);
    node* narrow_to(value_type subword, node* from);
    /// 1 if the comparison holds, else 0.
    node* materialize(comparison test);

    /// Machine-level memory accesses, which fold what they can of `at` into an addressing mode.
    node* access(op kind, value_type stored, node_list operands, node* at);
    node* load(value_type stored, node* base, std::int64_t offset);
    /// A load of what never changes.
    node* load_constant(value_type stored, node* base, std::int64_t offset);
    void store(value_type stored, node* base, std::int64_t offset, node* content);

    /// An equivalent comparison that is cheaper, or has its constant on the right.
    comparison simplify(comparison test);
    /// The outcome of a simplified comparison here, if it is known.
    std::optional<bool> decide(comparison test) const;
    void learn(node* subject, fact learnt);
    void learn(comparison test);
    /// The first fact about `subject` that holds here and that `matches` accepts.
    const fact* find_fact(const node* subject, auto&& matches) const {
        int patience = max_facts_searched;
        for (const fact* known = subject->facts; known != nullptr && patience-- > 0; known = known->next)
            if (matches(*known) && known->where->dominates(*current))
                return known;
        return nullptr;
    }

    /// Continues in a block whose forward predecessors are all there.
    void enter(block* target);
    /// Ends the current block.
    node* terminate(op kind, node_list inputs = {}, std::int64_t value = 0);
    /// Adds a successor to a block that has ended, and gives it. It is entered, and then left for later.
    block* add_successor(block& from, float probability);
    void jump(block* target);

    struct arms {
        block* then;
        block* otherwise;
    };
    /// Ends the current block. Each arm knows the outcome.
    arms branch(comparison test, float probability);

    /// The probability of a slow path, which makes its blocks cold.
    static constexpr float rare = 1e-4F;

    graph& ir;
    block* current = nullptr; ///< Null where control cannot be.

private:
    static constexpr int max_facts_searched = 64;

    node* fold_binary(op kind, node* left, node* right);
    node* divide_by_constant(node* dividend, std::int64_t divisor);
    node* new_access(op kind, value_type stored, node_list operands, node* at, std::int64_t offset);

    bool number_values_;
    /// Nodes by hash. Equal ones may be in blocks that do not dominate each other.
    struct numbered_node {
        node* value;
        numbered_node* next;
    };
    boost::unordered_flat_map<std::size_t, numbered_node*> numbered_;
};

} // namespace jvmkit::jit
