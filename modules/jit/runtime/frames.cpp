#include <jit/runtime/frames.hpp>
#include <jit/x64/target.hpp>
#include <jvmkit/code/liveness.hpp>
#include <jvmkit/code/operands.hpp>

#include <boost/container/small_vector.hpp>

namespace jvmkit::jit {
namespace {

slot value_of(recorded_value value, const compiled_frame& source, const word* registers) {
    if (value.kind == recorded_value::kinds::constant)
        return {value.payload};
    if (value.kind == recorded_value::kinds::root)
        return slot::of(*from_id<reference>(static_cast<metadata_id>(value.payload)));
    const word bits = value.payload < target::register_count ? registers[value.payload]
                                                             : source.slots()[value.payload - target::register_count];
    return {value.kind == recorded_value::kinds::low_half_place ? static_cast<std::uint32_t>(bits) : bits};
}

/// Takes the result of an instruction that compiled code has finished, and steps past it.
void complete_instruction(frame& top, slot result) {
    if (has_destination(*top.pc))
        top.slots()[top.pc->a] = result;
    ++top.pc;
}

} // namespace

void visit_frame_roots(compiled_frame newest, root_visitor visit) {
    for (compiled_frame current = newest; current; current = current.caller()) {
        safepoint_reader record = current.record();
        record.read_frames([](safepoint_reader::position) { return true; });
        record.read_reference_slots(
            [&](word index) { visit({reinterpret_cast<reference*>(current.slots() + index), 1}); });
    }
}

bool walk_frames(compiled_frame newest, frame_visitor visit) {
    const auto visit_position = [&](safepoint_reader::position at) {
        return visit({at.code->owner, at.code->bytecode_indexes[at.index]});
    };
    if (newest && !newest.is_at_site())
        return visit({newest.code().source->owner, stack_frame::native_index}) && walk_frames(newest.caller(), visit);
    for (compiled_frame current = newest; current; current = current.caller())
        if (!current.record().read_frames(visit_position))
            return false;
    return true;
}

frame& rebuild_frames(java_thread& thread, const compiled_frame& source, const word* registers) {
    safepoint_reader record = source.record();
    boost::container::small_vector<safepoint_reader::position, 16> positions;
    record.read_frames([&](safepoint_reader::position at) { return positions.push_back(at), true; });
    record.read_reference_slots([](word) {});

    frame* top = nullptr;
    for (auto at = positions.rbegin(); at != positions.rend(); ++at) {
        top = new (thread.frames_top) frame{top, at->code, &at->code->instructions[at->index]};
        thread.frames_top = reinterpret_cast<address>(top->slots() + at->code->slot_count);
    }

    const bool resumes_after = record.has(safepoint_flags::resumes_after);
    for (frame* filled = top; filled != nullptr; filled = filled->caller) {
        const std::uint32_t index = filled->code->index_of(filled->pc);
        const bool is_under_way = filled != top || resumes_after;
        // An instruction that throws has no use for its operands, but the collector still sees their slots.
        std::fill_n(filled->slots(), filled->code->slot_count, slot{});
        (is_under_way ? live_during(*filled->code, index) : live_before(*filled->code, index))
            .slots.for_each(
                [&](std::size_t i) { filled->slots()[i] = value_of(record.read_value(), source, registers); });
    }
    if (resumes_after && !thread.failed())
        complete_instruction(*top, {registers[target::result_register]});
    return *top;
}

} // namespace jvmkit::jit
