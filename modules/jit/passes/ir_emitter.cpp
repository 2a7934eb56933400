#include <jit/passes/ir_emitter.hpp>

#include <boost/container/static_vector.hpp>

namespace jvmkit::jit {
namespace {

emitter::value value_of(node* made) {
    return reinterpret_cast<emitter::value>(made);
}

value_type memory_type(emitter::type of) {
    switch (of) {
    case emitter::type::none: return value_type::void_;
    case emitter::type::boolean:
    case emitter::type::uint8: return value_type::boolean;
    case emitter::type::uint16: return value_type::char_;
    case emitter::type::uint32:
    case emitter::type::narrow: return value_type::int_;
    case emitter::type::reference: return value_type::reference;
    default: return value_type::long_;
    }
}

} // namespace

emitter::value ir_emitter::thread() {
    return value_of(builder::thread());
}

emitter::value ir_emitter::constant(type of, word bits) {
    return value_of(builder::constant(rep_of(memory_type(of)), static_cast<std::int64_t>(bits)));
}

emitter::value ir_emitter::vm_address(const void* data) {
    return value_of(ir.floating(op::vm_address, rep::int64, std::bit_cast<std::int64_t>(data)));
}

// Seeing a reference as an address needs no code: the fast paths promise to be done with it before any safepoint.
emitter::value ir_emitter::convert(type to, value from) {
    node* source = node_of(from);
    const bool is_narrow = source->rep == rep::int32;
    switch (to) {
    case type::reference:
        return value_of(is_narrow ? append(op::decode, rep::reference, {source})
                                  : conversion(op::bit_cast, rep::reference, source));
    case type::narrow: return value_of(source->is_constant(0) ? int32(0) : append(op::encode, rep::int32, {source}));
    case type::address:
    case type::word: return is_narrow ? value_of(conversion(op::widen_unsigned, rep::int64, source)) : from;
    default: return value_of(conversion(op::convert, rep::int32, source));
    }
}

emitter::value ir_emitter::binary(operation kind, value left, value right) {
    constexpr op arithmetic[] = {op::add,    op::subtract, op::multiply,   op::bit_and,
                                 op::bit_or, op::bit_xor,  op::shift_left, op::shift_right_unsigned};
    constexpr condition conditions[] = {condition::equal, condition::not_equal, condition::below,
                                        condition::below_equal};
    const auto number = static_cast<std::size_t>(kind);
    if (number < std::size(arithmetic))
        return value_of(builder::binary(arithmetic[number], node_of(left), node_of(right)));
    return value_of(materialize({conditions[number - std::size(arithmetic)], node_of(left), node_of(right)}));
}

emitter::value ir_emitter::load(type stored, value at, bool /*never_changes*/) {
    return value_of(access(op::load, memory_type(stored), {}, node_of(at)));
}

void ir_emitter::store(type stored, value at, value content) {
    access(op::store, memory_type(stored), {node_of(content)}, node_of(at));
}

emitter::value ir_emitter::compare_exchange(type stored, value at, value expected, value desired) {
    return value_of(
        access(op::compare_exchange, memory_type(stored), {node_of(expected), node_of(desired)}, node_of(at)));
}

emitter::value ir_emitter::exchange(type stored, value at, value desired) {
    return value_of(access(op::exchange, memory_type(stored), {node_of(desired)}, node_of(at)));
}

emitter::value ir_emitter::choose(value holds, bool unlikely, function_ref<value()> then,
                                  function_ref<value()> otherwise) {
    const comparison test = simplify({condition::not_equal, node_of(holds), int32(0)});
    if (const auto outcome = decide(test))
        return *outcome ? then() : otherwise();

    const arms start = branch(test, unlikely ? rare : 0.5F);
    block* joined = ir.new_block();
    boost::container::static_vector<node*, 2> results;
    for (const auto& [arm, body] : {std::pair{start.then, then}, std::pair{start.otherwise, otherwise}}) {
        current = arm;
        node* result = node_of(body());
        if (current == nullptr)
            continue;
        results.push_back(result);
        jump(joined);
    }
    if (results.empty())
        return nullptr;

    enter(joined);
    if (results.front() == results.back())
        return value_of(results.front());
    const rep common = results.front()->rep == results.back()->rep ? results.front()->rep : rep::address;
    node* phi = joined->phis.emplace_back(ir.new_node(op::phi, common, {results.data(), results.size()}));
    phi->block = joined;
    return value_of(phi);
}

emitter::value ir_emitter::call(type result, const void* function, std::span<const value> arguments, bool leaf) {
    boost::container::static_vector<node*, 6> inputs{builder::thread()};
    for (const value argument : arguments)
        inputs.push_back(node_of(argument));

    // C++ leaves the upper bits of a small result undefined.
    const value_type returned = memory_type(result);
    const rep natural = rep_of(returned);
    node* made = append(leaf ? op::call_leaf : op::call_runtime, natural == rep::int32 ? rep::int64 : natural,
                        {inputs.data(), inputs.size()}, std::bit_cast<std::int64_t>(function));
    if (!leaf) {
        made->state = origin->state;
        made->outside_handlers = origin->outside_handlers;
    }
    if (natural != rep::int32)
        return value_of(made);
    node* low_half = conversion(op::convert, rep::int32, made);
    return value_of(returned == value_type::int_ ? low_half : narrow_to(returned, low_half));
}

} // namespace jvmkit::jit
