// Replaces each node that has Java's semantics with loads, stores and calls, by running the same fast paths that the
// interpreter runs: the policies' and the runtime's. Nothing after this pass knows of objects.

#include <jit/passes/ir_emitter.hpp>
#include <jit/passes/passes.hpp>
#include <jvmkit/concepts/heap.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/selection.hpp>
#include <jvmkit/runtime/subtyping.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

void poll_on_entry(java_thread& thread, word stack_pointer) {
    stack_pointer <= thread.native_stack_limit ? throw_stack_overflow(thread) : poll(thread);
}

void initialize_by_id(java_thread& thread, metadata_id type) {
    initialize_class(thread, *from_id<java_class>(type));
}

std::uint32_t assign_hash(java_thread& thread, reference object) {
    return static_cast<std::uint32_t>(identity_hash(thread, object));
}

/// Code that neither calls nor loops ends soon, and its frame fits in the stack's headroom.
bool needs_entry_poll(const graph& ir) {
    return std::ranges::any_of(ir.nodes,
                               [](const node* n) { return n->is(op::call) || (n->is(op::poll) && n->value == 0); });
}

class lowering {
public:
    lowering(graph& ir, heap& policies)
        : ir_(ir), heap_(policies), out_(ir), o_(out_), polls_entry_(needs_entry_poll(ir)) {}

    void run() {
        for (block* original : std::exchange(ir_.blocks, {}))
            lower_block(*original);
        ir_.apply_replacements();
    }

private:
    void lower_block(block& original) {
        ir_.blocks.push_back(&original);
        out_.current = &original;
        fresh_ = nullptr;
        const std::vector<node*> nodes(original.nodes.begin(), original.nodes.end());
        const std::vector<block*> successors(original.successors.begin(), original.successors.end());
        const auto table = std::exchange(original.table, {});
        original.nodes.clear();
        original.successors.clear();

        for (node* member : nodes) {
            for (node*& input : member->inputs)
                input = input->resolved();
            out_.origin = member;
            if (member->is(op::branch_subtype))
                return branch_subtype(*member, *successors[0], *successors[1]);
            member->replacement = lower_node(*member);
            if (member->effect() == effect::safepoint)
                fresh_ = member->is(op::new_instance) ? member->replacement : nullptr;
        }

        block& last = *out_.current;
        last.successors.assign(successors.begin(), successors.end());
        last.table = table;
        if (&last != &original)
            for (block* successor : successors)
                std::ranges::replace(successor->predecessors, &original, &last);
    }

    template <class Value>
    emitted<Value> input(const node& user, std::size_t index) {
        return out_.typed<Value>(user.inputs[index]);
    }
    emitted<metadata_id> subject(const node& user) {
        return out_.typed<metadata_id>(out_.metadata(&user.subject<std::byte>()));
    }
    template <class Value>
    static node* result(emitted<Value> value) {
        return ir_emitter::node_of(value.id);
    }

    /// Gives what stands for the node's value from now on, if that is not the node itself.
    node* lower_node(node& high) {
        switch (high.op) {
        case op::class_of: return result(heap_.class_of(o_, input<reference>(high, 0)));
        case op::body: return result(body_of(high));
        case op::array_length: return result(o_.load_constant<std::uint32_t>(body_of(high) + layout::length_offset));
        case op::heap_load:
        case op::heap_load_weak:
        case op::heap_store:
        case op::heap_compare_exchange:
        case op::heap_exchange:
        case op::heap_fetch_add:
            return high.stored == value_type::reference ? access_reference(high) : access_primitive(high);
        case op::select_method: return select(high);
        case op::identity_hash: return hash(high);
        case op::new_instance:
            return result(
                heap_.new_instance(o_, subject(high), o_.constant(word{high.subject<java_class>().instance_size})));
        case op::new_array: return allocate_array(high);
        case op::monitor_enter: enter_monitor(o_, input<reference>(high, 0), body_of(high)); return nullptr;
        case op::monitor_exit: exit_monitor(o_, input<reference>(high, 0), body_of(high)); return nullptr;
        case op::ensure_initialized: ensure_initialized(high); return nullptr;
        case op::poll: poll(high.value != 0); return nullptr;
        case op::fence:
            if (high.value != 0)
                return nullptr;
            [[fallthrough]];
        default: out_.append(&high); return nullptr;
        }
    }

    emitted<address> body_of(const node& user) { return heap_.body(o_, input<reference>(user, 0)); }

    node* access_reference(const node& high) {
        const auto holder = input<reference>(high, 0);
        const auto offset = input<word>(high, 1);
        switch (high.op) {
        case op::heap_load: return result(heap_.load(o_, holder, offset));
        case op::heap_load_weak: return result(heap_.load_weak(o_, holder, offset));
        case op::heap_exchange: return result(heap_.exchange(o_, holder, offset, input<reference>(high, 2)));
        case op::heap_compare_exchange:
            return result(
                heap_.compare_exchange(o_, holder, offset, input<reference>(high, 2), input<reference>(high, 3)));
        default:
            if (high.inputs[0] == fresh_)
                heap_.initialize(o_, holder, offset, input<reference>(high, 2));
            else
                heap_.store(o_, holder, offset, input<reference>(high, 2));
            return nullptr;
        }
    }

    node* access_primitive(const node& high) {
        const auto in_object = [&] { return body_of(high) + input<word>(high, 1); };
        const auto absolute = [&] { return input<address>(high, 1); };
        node* at = result(high.value != 0 ? o_.if_else(input<reference>(high, 0) == reference{}, absolute, in_object)
                                          : in_object());
        switch (high.op) {
        case op::heap_load: return out_.access(op::load, high.stored, {}, at);
        case op::heap_store: return out_.access(op::store, high.stored, {high.inputs[2]}, at);
        case op::heap_exchange: return out_.access(op::exchange, high.stored, {high.inputs[2]}, at);
        case op::heap_fetch_add: return out_.access(op::fetch_add, high.stored, {high.inputs[2]}, at);
        default: return out_.access(op::compare_exchange, high.stored, {high.inputs[2], high.inputs[3]}, at);
        }
    }

    node* select(const node& high) {
        const method& resolved = high.subject<method>();
        const auto receiver = input<metadata_id>(high, 0);
        return result(resolved.holder->is_interface() ? select_interface(o_, receiver, subject(high), resolved.selector)
                                                      : select_virtual(o_, receiver, resolved.vtable_index));
    }

    node* hash(const node& high) {
        const auto known = o_.load<std::uint32_t>(body_of(high) + layout::status_offset) >> layout::status::hash_shift;
        const auto assign = [&] { return o_.call_leaf(assign_hash, input<reference>(high, 0)); };
        return result(o_.if_unlikely(known == 0U, assign, [&] { return known; }));
    }

    node* allocate_array(const node& high) {
        const auto length = input<std::uint32_t>(high, 0);
        const auto size = layout::array_size(o_.to_word(length), high.subject<java_class>().element_shift);
        return result(heap_.new_array(o_, subject(high), size, length));
    }

    void ensure_initialized(const node& high) {
        const auto type = o_.to_address(subject(high));
        const auto state = o_.load<std::uint8_t>(type + offsetof(java_class, state));
        o_.if_unlikely(state != static_cast<std::uint32_t>(class_state::initialized), [&] {
            o_.if_unlikely(o_.load<address>(type + offsetof(java_class, initializer)) != o_.thread(),
                           [&] { o_.call_slow(initialize_by_id, subject(high)); });
        });
    }

    void poll(bool on_entry) {
        if (on_entry && !polls_entry_)
            return;
        const auto stack_pointer = out_.typed<word>(ir_.floating(op::stack_pointer, rep::int64, 0));
        o_.if_unlikely(stack_pointer <= o_.load<word>(o_.thread() + offsetof(java_thread, stack_guard)),
                       [&] { on_entry ? o_.call_slow(poll_on_entry, stack_pointer) : o_.call_slow(poll_slowly); });
    }

    void branch_subtype(const node& high, block& then, block& otherwise) {
        then.predecessors.clear();
        otherwise.predecessors.clear();
        const auto yes = [&] { out_.jump(&then); };
        const auto no = [&] { out_.jump(&otherwise); };
        // Both successors must stay reachable, so a class that has turned out constant is not shown as one.
        node* tested = high.inputs[0];
        const auto type =
            out_.typed<metadata_id>(tested->is_floating() ? out_.append(op::bit_cast, rep::int32, {tested}) : tested);
        if (const node& super = *high.inputs[1]; super.is(op::metadata))
            if_subtype(o_, type, super.subject<java_class>(), input<metadata_id>(high, 1), yes, no);
        else
            if_subtype(o_, type, input<metadata_id>(high, 1), yes, no);
        for (block* target : {&then, &otherwise})
            target->forward_predecessors = static_cast<std::uint32_t>(target->predecessors.size());
    }

    graph& ir_;
    heap& heap_;
    ir_emitter out_;
    emitting_ops o_;
    bool polls_entry_;
    node* fresh_ = nullptr; ///< An instance that no safepoint has followed.
};

} // namespace

void lower(graph& ir, heap& policies) {
    lowering(ir, policies).run();
}

} // namespace jvmkit::jit
