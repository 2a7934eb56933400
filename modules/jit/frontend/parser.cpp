#include <jit/calling_convention.hpp>
#include <jit/frontend/parser.hpp>
#include <jit/method_history.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/liveness.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <algorithm>

namespace jvmkit::jit {
namespace {

/// The profile gives the odds of each branch, not how often a loop goes round.
constexpr float assumed_trip_count = 8;

/// What holds for a value that is any one of these.
known_type common_type(std::span<node* const> values) {
    std::optional<known_type> common;
    bool not_null = true;
    for (const node* value : values) {
        not_null = not_null && value->known.not_null;
        if (value->is(op::constant))
            continue;
        if (common && common->type != value->known.type)
            common = known_type{};
        else
            common = known_type{value->known.type, value->known.exact && (!common || common->exact)};
    }
    return {common ? common->type : nullptr, common && common->exact, not_null};
}

bool is_return(opcode code) {
    return traits_of(code).flow == control_flow::leave;
}

} // namespace

scope::scope(register_code& parsed, std::uint32_t entry, scope* inlined_into)
    : code(parsed),
      caller(inlined_into),
      flow(parsed, entry),
      regions(flow.regions.size()),
      failures(parsed.instructions.size()) {
    if (const method_history* history = method_history::of(code))
        for (const auto* failed = history->failures.load(std::memory_order_acquire); failed; failed = failed->next)
            failures.set(failed->index);
    in_constructor = code.owner->name() == "<init>" || (caller != nullptr && caller->in_constructor);
    if (caller != nullptr)
        depth = caller->depth + (code.owner->force_inline || code.owner->hidden ? 0 : 1);
}

void parser::run() {
    job_.rely_on(*ir.subject.holder);
    enter(ir.new_block());
    parse_method(job_.code, job_.loop_entry.value_or(0), job_.loop_entry ? interpreter_slots() : parameters());
    settle_unknown_types();
}

std::span<node*> parser::parameters() {
    const method& compiled = ir.subject;
    std::vector<classfile::described_type> types;
    if (!compiled.flags.is_static())
        types.push_back({{}, value_type::reference});
    for (const classfile::described_type parameter : classfile::method_descriptor(compiled.descriptor()))
        types.push_back(parameter);

    const auto slots = ir.make_array<node*>(job_.code.slot_count);
    for (std::size_t i = 0; i < types.size(); ++i) {
        const rep held = is_floating(types[i].type) ? rep::int64 : rep_of(types[i].type);
        slots[i] = i < register_argument_count ? append(op::parameter, held, {}, static_cast<std::int64_t>(i))
                                               : load(stack_type(types[i].type), thread(), argument_offset(i));
    }
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (is_floating(types[i].type))
            slots[i] = from_slot_bits(rep_of(types[i].type), slots[i]);
        else if (types[i].descriptor.empty())
            slots[i]->known = {.type = compiled.holder->is_interface() ? nullptr : &declared_class(*compiled.holder),
                               .not_null = true};
        else if (types[i].type == value_type::reference)
            slots[i]->known = declared_type(*compiled.holder, types[i].descriptor);
    }
    return slots;
}

std::span<node*> parser::interpreter_slots() {
    node* frame_slots = append(op::parameter, rep::int64);
    const auto slots = ir.make_array<node*>(job_.code.slot_count);
    const live_set live = live_before(job_.code, job_.loop_entry.value_or(0));
    live.slots.for_each([&](std::size_t i) {
        slots[i] = load(value_type::reference, frame_slots, static_cast<std::int64_t>(i * sizeof(slot)));
        if (!live.references.test(i))
            slots[i]->rep = rep::unknown;
    });
    return slots;
}

open_paths parser::parse_method(register_code& code, std::uint32_t entry, std::span<node*> slots) {
    scope in(code, entry, scope_);
    in.entry_block = current;
    in.slots = slots;
    if (scope_ != nullptr) {
        in.caller_state = state_after();
    } else if (!job_.loop_entry) {
        // A frame that is under way may hold locks, and so must not fail to start.
        node* entry_poll = append(op::poll, rep::none, {}, 1);
        entry_poll->state = capture(in, entry, resume::before, slots);
        entry_poll->outside_handlers = true;
    }

    scope_ = &in;
    flow_to(in, entry, slots);
    for (const flow_graph::region& region : in.flow.regions) {
        ++in.region;
        if (!start_region(in))
            continue;
        for (in.index = region.begin; current != nullptr && in.index < region.end; ++in.index) {
            in.state_before = nullptr;
            parse_instruction();
        }
        if (current != nullptr)
            flow_to(in, region.end, in.slots);
        poll(job_.thread);
    }
    close_loops(in);
    scope_ = in.caller;
    return std::move(in.returns);
}

bool parser::start_region(scope& in) {
    const flow_graph::region& region = in.flow.regions[in.region];
    const open_paths incoming = std::exchange(in.regions[in.region].incoming, {});
    if (incoming.empty())
        return false;

    in.slots = incoming.front().values;
    if (incoming.size() == 1 && !region.is_header) {
        resume_path(incoming.front());
        return true;
    }
    const bit_set live = live_before(in.code, region.begin).slots;
    join(incoming, live, in.slots, region.is_header);
    if (region.is_header)
        start_loop(in, live);
    return true;
}

// A loop's entries are joined in a block of their own, so that its header has one forward edge.
void parser::join(const open_paths& paths, const bit_set& wanted, std::span<node*> values, bool is_loop_header) {
    if (is_loop_header && paths.size() == 1)
        return resume_path(paths.front());

    block* joined = ir.new_block();
    memory_ = *paths.front().memory;
    for (const open_path& path : paths) {
        current = path.end;
        jump(joined);
        memory_.intersect(*path.memory);
    }
    enter(joined);

    std::vector<node*> inputs(paths.size());
    wanted.for_each([&](std::size_t i) {
        std::ranges::transform(paths, inputs.begin(), [&](const open_path& path) { return path.values[i]; });
        if (std::ranges::count(inputs, inputs.front()) == std::ssize(inputs))
            return;
        node* phi = ir.new_node(op::phi, rep::unknown, inputs);
        phi->block = joined;
        phi->known = common_type(inputs);
        for (const node* input : inputs)
            settle(*phi, input->rep);
        values[i] = joined->phis.emplace_back(phi);
    });
}

void parser::start_loop(scope& in, const bit_set& live) {
    const flow_graph::region& region = in.flow.regions[in.region];
    scope::region_state& state = in.regions[in.region];
    state.entry_frequency = current->frequency;
    state.header = ir.new_block();
    if (!in.failures.test(region.begin))
        state.header->entry_state = capture(in, region.begin, resume::before, in.slots);
    jump(state.header);
    enter(state.header);
    current->frequency *= assumed_trip_count;
    if (region.irreducible) {
        current->irreducible = true;
        current->set_dominator(*in.entry_block);
    }

    memory_.clear();
    state.phis = ir.make_array<node*>(in.slots.size());
    live.for_each([&](std::size_t i) {
        if (!region.assigned.test(i))
            return;
        node* phi = ir.new_node(op::phi, in.slots[i]->rep, in.slots.subspan(i, 1));
        phi->block = current;
        in.slots[i] = state.phis[i] = current->phis.emplace_back(phi);
    });
}

void parser::close_loops(scope& in) {
    for (const scope::region_state& state : in.regions) {
        for (const open_path& back_edge : state.incoming) {
            current = back_edge.end;
            jump(state.header);
        }
        for (std::size_t i = 0; i < state.phis.size(); ++i) {
            if (state.phis[i] == nullptr)
                continue;
            const auto inputs = ir.make_array<node*>(1 + state.incoming.size());
            inputs[0] = state.phis[i]->inputs[0];
            std::ranges::transform(state.incoming, &inputs[1], [&](const open_path& path) { return path.values[i]; });
            state.phis[i]->inputs = inputs;
        }
    }
}

void parser::flow_to(scope& in, std::uint32_t index, std::span<node*> slots) {
    const std::uint32_t target = in.flow.region_at(index);
    weigh_loop_exit(in, target);

    // Returning at once keeps apart results that the caller may branch on.
    if (const instruction& first = in.code.instructions[index]; is_return(first.load_opcode()))
        return parse_return(in, first, slots);

    if (target <= in.region) {
        // Only in an irreducible loop can a back edge be the first to arrive.
        const bool is_open = in.regions[target].header != nullptr;
        node* stop = is_open ? append(op::poll, rep::none) : terminate(op::trap);
        stop->state = capture(in, index, resume::before, slots);
        if (!is_open)
            return;
    }
    in.regions[target].incoming.push_back(suspend(ir.copy(slots)));
}

// However unlikely each exit is, a loop is left as often as it is entered.
void parser::weigh_loop_exit(const scope& in, std::uint32_t target) {
    if (in.region < 0)
        return;
    for (std::uint32_t left = in.flow.regions[in.region].loop;
         left != flow_graph::none && !in.flow.loop_contains(left, target); left = in.flow.regions[left].outer_loop) {
        if (const scope::region_state& state = in.regions[left]; state.header != nullptr && current->nodes.empty()) {
            current->frequency = state.entry_frequency;
            current->cold = state.header->cold;
        }
    }
}

open_path parser::suspend(std::span<node*> values) {
    return {std::exchange(current, nullptr), values, ir.make<known_memory>(memory_)};
}

void parser::resume_path(const open_path& path) {
    current = path.end;
    memory_ = *path.memory;
}

void parser::parse_instruction() {
    const instruction& at = scope_->at();
    const opcode code = at.load_opcode();
    const auto among = [code](opcode first, opcode last) { return first <= code && code <= last; };
    const auto with_class = [&](bool quickened, auto&& parse) {
        java_class* type = class_operand(quickened);
        type != nullptr ? parse(*type) : trap();
    };

    using enum opcode;
    if (among(move, constant_object))
        return parse_constant(code);
    if (among(if_eq, if_not_null))
        return parse_branch(code);
    if (among(resolve_get_field, put_static_volatile))
        return parse_field(code >= resolve_get_static, traits_of(code).a != operand_role::out);
    if (among(load_byte_element, store_reference_element)) {
        const auto number = static_cast<unsigned>(code) - static_cast<unsigned>(load_byte_element);
        const auto stored = static_cast<value_type>(static_cast<unsigned>(value_type::byte) + number / 2);
        return number % 2 == 0 ? load_element(stored) : store_element(stored);
    }
    if (among(resolve_call_static, call_member_virtual))
        return parse_call(code);

    switch (code) {
    case jump: return flow_to(*scope_, scope_->index + at.branch.distance, scope_->slots);
    case table_switch:
    case lookup_switch: return parse_switch();
    case return_void:
    case return_value: return parse_return(*scope_, at, scope_->slots);
    case throw_exception:
        null_check(use(at.a, rep::reference));
        return current != nullptr ? dispatch_exception(use(at.a, rep::reference)) : void();
    case array_length:
        null_check(use(at.b, rep::reference));
        return current != nullptr ? define(length_of(use(at.b, rep::reference))) : void();
    case resolve_new_instance:
    case new_instance:
        return with_class(code == new_instance, [&](java_class& type) { define(this->new_instance(type)); });
    case resolve_new_primitive_array:
        return define(this->new_array(*job_.vm.core.primitive_arrays[at.c], use(at.b, rep::int32)));
    case resolve_new_reference_array: return trap();
    case new_array: return define(this->new_array(*at.type, use(at.b, rep::int32)));
    case new_multi_array: return parse_multi_array();
    case resolve_check_cast:
    case check_cast:
        if (java_class* type = class_operand(code == check_cast))
            return parse_cast(*type);
        // Null passes without resolving the class.
        return speculate({condition::equal, use(at.a, rep::reference), null()});
    case resolve_instance_of:
    case instance_of:
        if (java_class* type = class_operand(code == instance_of)) {
            open_paths results;
            this->instance_of(results, use(at.b, rep::reference), *type);
            return continue_with(results);
        }
        speculate({condition::equal, use(at.b, rep::reference), null()});
        return define(int32(0));
    case monitor_enter: return parse_monitor(op::monitor_enter);
    case monitor_exit: return parse_monitor(op::monitor_exit);
    case register_finalizer: return this->register_finalizer(use(at.a, rep::reference));
    default: return parse_arithmetic(code);
    }
}

} // namespace jvmkit::jit
