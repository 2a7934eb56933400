#include <jvmkit/runtime/stack_walk.hpp>

#include <jvmkit/classfile/attributes.hpp>
#include <jvmkit/code/liveness.hpp>

namespace jvmkit {

namespace {

bool walk_interpreted(const activation& frames, frame_visitor visit) {
    for (const frame* current = static_cast<const frame*>(frames.top); current != nullptr; current = current->caller) {
        const register_code& code = *current->code;
        if (!visit({code.owner, code.bytecode_indexes[code.index_of(current->pc)]}))
            return false;
    }
    return true;
}

bool walk_activation(java_thread& thread, const activation& frames, frame_visitor visit) {
    if (frames.kind == activation::kinds::interpreted)
        return walk_interpreted(frames, visit);
    if (frames.kind == activation::kinds::compiled)
        return thread.vm->compiler->walk(frames, visit);
    return visit({static_cast<method*>(frames.top), stack_frame::native_index});
}

void visit_slots(frame& current, const bit_set& references, root_visitor visit) {
    references.for_each([&](std::size_t index) { visit({reinterpret_cast<reference*>(current.slots() + index), 1}); });
}

void visit_interpreted_roots(const activation& frames, root_visitor visit) {
    auto* current = static_cast<frame*>(frames.top);
    if (current != nullptr && !frames.calling) {
        visit_slots(*current, live_before(*current->code, current->code->index_of(current->pc)).references, visit);
        current = current->caller;
    }

    // Recursion, which is what makes stacks deep, repeats a call site.
    const instruction* site = nullptr;
    bit_set references;
    for (; current != nullptr; current = current->caller) {
        if (std::exchange(site, current->pc) != current->pc)
            references = live_during(*current->code, current->code->index_of(site)).references;
        visit_slots(*current, references, visit);
    }
}

} // namespace

void walk_stack(java_thread& thread, frame_visitor visit) {
    const activation* frames = thread.newest;
    while (frames != nullptr && walk_activation(thread, *frames, visit))
        frames = frames->previous;
}

void visit_stack_roots(java_thread& thread, root_visitor visit) {
    for (const activation* frames = thread.newest; frames != nullptr; frames = frames->previous) {
        if (frames->kind == activation::kinds::interpreted)
            visit_interpreted_roots(*frames, visit);
        else if (frames->kind == activation::kinds::compiled)
            thread.vm->compiler->visit_roots(*frames, visit);
    }
}

std::int32_t line_number(const stack_frame& frame) {
    constexpr std::int32_t unknown = -1, in_native = -2;
    const method& running = *frame.running;
    if (running.flags.is_native())
        return in_native;
    const classfile::constant_pool& pool = running.holder->file.pool;
    const classfile::code_attribute code = classfile::find_code(pool, running.attributes);
    if (!code || frame.bytecode_index < 0)
        return unknown;
    const auto line = classfile::line_number(pool, code, static_cast<std::uint32_t>(frame.bytecode_index));
    return line ? *line : unknown;
}

} // namespace jvmkit
