// Calls: finding the target as early as possible, then inlining or calling it.

#include <jit/calling_convention.hpp>
#include <jit/frontend/inlining.hpp>
#include <jit/frontend/parser.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/selection.hpp>
#include <jvmkit/runtime/subtyping.hpp>

namespace jvmkit::jit {
namespace {

/// A class is tested for only if this share of the calls that are left has it as the receiver.
constexpr float min_receiver_share = 0.4F;

metadata_id select_for_receiver(java_thread& thread, metadata_id receiver, metadata_id resolved) {
    return id_of(&select_method(*thread.vm, *from_id<java_class>(receiver), *from_id<method>(resolved)));
}

} // namespace

node* parser::call_leaf(const void* function, rep result, node_list inputs) {
    return append(op::call_leaf, result, inputs, std::bit_cast<std::int64_t>(function));
}

node* parser::to_slot_bits(node* value) {
    if (!is_floating(value->rep))
        return value;
    return conversion(op::bit_cast, value->rep == rep::float32 ? rep::int32 : rep::int64, value);
}

node* parser::from_slot_bits(rep to, node* bits) {
    return is_floating(to) ? conversion(op::bit_cast, to, bits) : bits;
}

std::vector<node*> parser::call_arguments() {
    const call_site& site = *scope_->at().site;
    std::vector<node*> passed;
    passed.reserve(site.argument_count + 1U);
    for (std::size_t i = 0; i < site.argument_count; ++i)
        passed.push_back(use(site.arguments()[i], rep_of(site.argument_types()[i])));
    return passed;
}

void parser::parse_call(opcode code) {
    const call_site& site = *scope_->at().site;
    auto* target = from_id<method>(site.target.load(std::memory_order_acquire));
    if (code < opcode::call_static && (code != opcode::resolve_call_static || target == nullptr))
        return trap();

    std::vector<node*> passed = call_arguments();
    open_paths results;
    switch (code) {
    case opcode::resolve_call_static: ensure_initialized(*target->holder); break;
    case opcode::call_with_appendix: passed.push_back(job_.objects.in_root(from_id<reference>(site.appendix))); break;
    case opcode::call_static: break;
    case opcode::call_member_direct: null_check(passed.back()); break;
    default: null_check(passed.front());
    }
    if (current == nullptr)
        return;

    switch (code) {
    case opcode::call_virtual:
    case opcode::call_interface: call_selected(results, *target, passed, &site); break;
    case opcode::call_handle: call_handle(results, passed); break;
    case opcode::call_member_direct:
    case opcode::call_member_virtual: call_member(results, passed, code == opcode::call_member_virtual); break;
    default: call_known(results, *target, passed);
    }
    continue_with(results);
}

method* parser::bind_statically(method& resolved, const node* receiver) {
    if (!resolved.holder->is_interface() && resolved.vtable_index == method::no_vtable_index)
        return &resolved;

    const known_type known = type_of(receiver);
    const bool is_narrower = known.type != nullptr && is_subtype(*known.type, *resolved.holder);
    method& selected = is_narrower ? select_method(job_.vm, *known.type, resolved) : resolved;
    if (is_narrower && (known.exact || known.type->is_array()))
        return &selected;

    // Only a class's own, concrete methods record that they are overridden.
    const bool is_tracked = !selected.holder->is_interface() && !selected.flags.is_abstract() && !selected.hidden;
    if (!is_tracked || selected.overridden)
        return nullptr;
    if (!selected.flags.is_final() && !selected.holder->flags.is_final())
        job_.assumptions.push_back(&selected.overridden);
    return &selected;
}

void parser::call_selected(open_paths& results, method& resolved, arguments passed, const call_site* profile) {
    job_.rely_on(*resolved.holder);
    if (method* bound = bind_statically(resolved, passed.front()))
        return call_known(results, *bound, passed);
    if (profile != nullptr)
        call_profiled_receivers(results, resolved, passed, *profile);
    if (current != nullptr)
        emit_call(results, append(op::select_method, rep::int32, {class_of(passed.front())}, id_of(&resolved)), passed,
                  &resolved);
}

// The inline cache: a test for each class that the interpreter saw. Control stays for the others, if there may be any.
void parser::call_profiled_receivers(open_paths& results, method& resolved, arguments passed,
                                     const call_site& profile) {
    struct receiver {
        java_class* type;
        float count;
    };
    boost::container::static_vector<receiver, 2> seen;
    const auto others = static_cast<float>(profile.receiver_counts[2].load(std::memory_order_relaxed));
    float remaining = others;
    for (std::size_t i = 0; i < profile.receivers.size(); ++i)
        if (auto* type = from_id<java_class>(profile.receivers[i].load(std::memory_order_relaxed))) {
            job_.rely_on(*type);
            seen.push_back({type, static_cast<float>(profile.receiver_counts[i].load(std::memory_order_relaxed)) + 1});
            remaining += seen.back().count;
        }
    if (seen.size() == 2 && seen[0].count < seen[1].count)
        std::swap(seen[0], seen[1]);

    node* object = passed.front();
    const bool is_complete = others == 0 && !scope_->failed_here();
    const known_memory before = memory_;
    for (const receiver& candidate : seen) {
        if (current == nullptr || candidate.count < remaining * min_receiver_share)
            return;
        const comparison matches{condition::equal, class_of(object), metadata(candidate.type)};
        block* otherwise = nullptr;
        if (is_complete && &candidate == &seen.back()) {
            speculate(matches);
        } else {
            const arms outcome = split(matches, candidate.count / (remaining + 1));
            current = outcome.then;
            otherwise = outcome.otherwise;
        }
        if (current != nullptr) {
            learn(object, {.kind = fact::kinds::exact_class, .type = candidate.type});
            call_known(results, select_method(job_.vm, *candidate.type, resolved), passed);
        }
        current = otherwise;
        memory_ = before;
        remaining -= candidate.count;
    }
}

// A handle may get a better lambda form, and a form a better entry, but the old ones stay right.
void parser::call_handle(open_paths& results, arguments passed) {
    const method_handle_layout& layout = job_.vm.library.handle_layout;
    node* member = passed.front();
    for (const std::uint32_t offset : {layout.form, layout.entry}) {
        node* folded = member->is(op::object) ? fold_load(member, offset, value_type::reference, true) : nullptr;
        member = folded != nullptr ? folded : load_place({member, int64(offset), value_type::reference, false});
    }
    std::vector<node*> with_member(passed.begin(), passed.end());
    with_member.push_back(member);
    call_member(results, with_member, false);
}

void parser::call_member(open_paths& results, arguments passed, bool is_virtual) {
    const std::uint32_t offset = job_.vm.library.handle_layout.target;
    node* member = passed.back();
    passed = passed.first(passed.size() - 1);
    if (method* known =
            member->is(op::object) ? read<method*>(job_.thread, member->subject<reference>(), offset) : nullptr)
        return is_virtual ? call_selected(results, *known, passed, nullptr) : call_known(results, *known, passed);

    node* target = load_place({member, int64(offset), value_type::int_, false});
    if (is_virtual)
        target = call_leaf(entry_of(select_for_receiver), rep::int64, {thread(), class_of(passed.front()), target});
    emit_call(results, is_virtual ? conversion(op::convert, rep::int32, target) : target, passed, nullptr);
}

void parser::call_known(open_paths& results, method& target, arguments passed) {
    job_.rely_on(*target.holder);
    if (target.intrinsic_id != intrinsic::none && parse_intrinsic(results, target, passed))
        return;
    if (!should_inline(ir, *scope_, *current, target, passed))
        return emit_call(results, metadata(&target), passed, &target);

    register_code& code = *target.code.load(std::memory_order_acquire);
    const auto slots = ir.make_array<node*>(code.slot_count);
    std::ranges::copy(passed, slots.begin());
    const float frequency = current->frequency;
    const open_paths returned = parse_method(code, 0, slots);

    // The callee's estimates are rough, and must not inflate all that follows the call.
    float total = 0;
    for (const open_path& path : returned)
        total += path.end->frequency;
    for (const open_path& path : returned)
        if (total > frequency)
            path.end->frequency *= frequency / total;
    results.insert(results.end(), returned.begin(), returned.end());
}

void parser::emit_call(open_paths& results, node* target, arguments passed, const method* declared) {
    boost::container::static_vector<node*, 1 + register_argument_count> inputs{target};
    for (std::size_t i = 0; i < passed.size(); ++i) {
        node* bits = to_slot_bits(passed[i]);
        if (i < register_argument_count)
            inputs.push_back(bits);
        else
            store(value_type::long_, thread(), argument_offset(i), bits);
    }

    const rep result = rep_of(scope_->at().site->result);
    frame_state* state = state_after();
    node* call = append(op::call, is_floating(result) ? rep::int64 : result, {inputs.data(), inputs.size()});
    call->state = state;
    if (result == rep::reference && declared != nullptr)
        call->known = declared_type(*declared->holder,
                                    classfile::method_descriptor(declared->descriptor()).return_type().descriptor);
    memory_.clear();
    add_exception_edge();
    yield(results, result == rep::none ? nullptr : from_slot_bits(result, call));
}

} // namespace jvmkit::jit
