#pragma once

#include <jit/ir/op.hpp>
#include <jvmkit/code/register_code.hpp>
#include <jvmkit/model/java_class.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <memory_resource>
#include <span>
#include <string>
#include <vector>

namespace jvmkit::jit {

struct block;
struct fact;
struct node;

/// How the interpreter takes over a frame.
enum class resume : std::uint8_t {
    before, ///< It runs the instruction.
    after,  ///< It takes the instruction's result, or its exception.
};

/// An interpreter frame, and through `caller` the frames that it was inlined into.
struct frame_state {
    register_code* code;
    std::uint32_t index;
    jit::resume resume;
    frame_state* caller;
    std::span<node*> values; ///< Of the slots that are live there, in ascending order.
};

/// What is known of a reference.
struct known_type {
    java_class* type = nullptr; ///< Never an interface: only a cast vouches for those.
    bool exact = false;
    bool not_null = false;
};

/// An operation, and the SSA value that it gives.
struct node {
    jit::op op;
    jit::rep rep;
    jit::condition condition = condition::equal;
    value_type stored = value_type::void_; ///< What a memory access moves.
    std::uint8_t scale = 0;
    bool never_changes : 1 = false; ///< A load that always gives one value; an array whose elements are stable.
    bool element : 1 = false;       ///< A heap access to an array.
    bool unsafe : 1 =
        false; ///< A heap access to anything. If `value` is set, a null holder makes its offset an address.
    bool is_volatile : 1 = false;      ///< A heap load that must be made just where it stands.
    bool fused : 1 = false;            ///< A load that is a memory operand of its only user, and is in no block's list.
    bool outside_handlers : 1 = false; ///< Whatever it throws belongs to the caller.
    std::uint32_t id = 0;
    std::int64_t value = 0;
    std::span<node*> inputs;
    frame_state* state = nullptr;
    jit::block* block = nullptr;
    node* replacement = nullptr; ///< Takes over this node's uses at the next `graph::apply_replacements`.

    known_type known;      ///< What holds wherever the value exists.
    fact* facts = nullptr; ///< What holds in parts of the graph.

    bool is(jit::op kind) const { return op == kind; }
    jit::effect effect() const { return op_table[static_cast<std::size_t>(op)].effect; }
    bool is_floating() const { return effect() == effect::floating; }
    bool is_constant(std::int64_t bits) const { return is(op::constant) && value == bits; }
    bool is_call() const { return is(op::call) || is(op::call_runtime) || is(op::call_leaf); }

    /// An integer constant, sign-extended.
    std::int64_t signed_value() const { return rep == rep::int32 ? static_cast<std::int32_t>(value) : value; }
    template <class Metadata>
    Metadata& subject() const {
        return *from_id<Metadata>(static_cast<metadata_id>(value));
    }

    /// The inputs of a machine-level memory access that make up its address; empty for other nodes.
    std::span<node*> address_inputs() const;

    node* resolved() {
        node* current = this;
        while (current->replacement != nullptr)
            current = current->replacement;
        return current;
    }
};

template <class Element>
using list = std::pmr::vector<Element>;

/// A natural loop. Its blocks are consecutive once `order_blocks` has run.
struct loop {
    block* header;
    loop* parent = nullptr;
    block* last = nullptr;

    bool contains(const block& other) const;
};

/// A basic block. One with several successors is their only predecessor, so moves always have a place on an edge.
struct block {
    explicit block(std::pmr::memory_resource* memory)
        : phis(memory), nodes(memory), predecessors(memory), successors(memory) {}

    list<node*> phis;
    list<node*> nodes; ///< The last one is the terminator.
    list<block*> predecessors;
    list<block*> successors;
    std::span<block*> table; ///< Of a `jump_table`: successors, by index.

    std::uint32_t id = 0;
    /// The predecessors after this many are back edges.
    std::uint32_t forward_predecessors = 0;
    float frequency = 1; ///< Executions for each execution of the method.
    bool cold = false;   ///< Laid out after all that is not.
    /// The target of back edges from blocks that it does not dominate.
    bool irreducible = false;
    jit::loop* loop = nullptr; ///< The innermost one.
    /// Of a loop's header: where the interpreter would start the loop, if guards may be moved there.
    frame_state* entry_state = nullptr;

    block* dominator = nullptr;
    block* far_dominator = nullptr; ///< A skew-binary jump pointer, which makes `dominates` logarithmic.
    std::uint32_t dominator_depth = 0;

    node& terminator() const { return *nodes.back(); }
    bool has_back_edges() const { return predecessors.size() > forward_predecessors; }
    std::size_t index_of_predecessor(const block& predecessor) const;

    void set_dominator(block& immediate);
    /// Takes the dominator from the forward predecessors, which have theirs.
    void find_dominator();
    bool dominates(const block& other) const;
};

/// One compilation's IR. It owns everything in it, and frees it all at once.
class graph {
public:
    explicit graph(method& compiled) : subject(compiled) {}

    node* new_node(op kind, rep result, std::span<node* const> inputs = {}, std::int64_t value = 0);
    /// The one node for a value that belongs to no block.
    node* floating(op kind, rep result, std::int64_t value);
    /// The block is not among `blocks` until it is entered.
    block* new_block();

    template <class Object, class... Arguments>
    Object* make(Arguments&&... arguments) {
        return ::new (memory_.allocate(sizeof(Object), alignof(Object))) Object{std::forward<Arguments>(arguments)...};
    }
    template <class Element>
    std::span<Element> make_array(std::size_t count) {
        auto* first = static_cast<Element*>(memory_.allocate(count * sizeof(Element), alignof(Element)));
        std::uninitialized_value_construct_n(first, count);
        return {first, count};
    }
    template <class Element>
    auto copy(std::span<Element> elements) {
        const auto duplicate = make_array<std::remove_const_t<Element>>(elements.size());
        std::copy(elements.begin(), elements.end(), duplicate.begin());
        return duplicate;
    }

    /// Makes every input and frame state name the replacement of what it named.
    void apply_replacements();

    /// Forgets all other nodes, and gives these new ids.
    void keep_only(std::vector<node*> survivors);

    block& entry() const { return *blocks.front(); }
    std::size_t block_count() const { return block_count_; }

    method& subject;
    std::vector<block*> blocks; ///< Each comes after its forward predecessors.
    std::vector<node*> nodes;   ///< By id, in use or not.
    std::vector<frame_state*> states;

private:
    std::pmr::monotonic_buffer_resource memory_{std::size_t{32} << 10};
    boost::unordered_flat_map<std::pair<std::int64_t, unsigned>, node*> floating_;
    std::uint32_t block_count_ = 0;
};

/// Visits the values that a node's instruction reads, the address of a fused load among them.
void for_each_operand(const node& user, auto&& visit) {
    for (node* input : user.inputs) {
        if (!input->fused)
            visit(input);
        else
            for (node* part : input->inputs)
                visit(part);
    }
}

void for_each_state_value(const frame_state* state, auto&& visit) {
    for (; state != nullptr; state = state->caller)
        for (node* value : state->values)
            visit(value);
}

std::string to_string(const graph& ir);
/// What is wrong with the graph; empty if nothing is.
std::string verify(const graph& ir);

} // namespace jvmkit::jit
