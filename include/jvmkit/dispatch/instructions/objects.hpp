#pragma once

#include <jvmkit/dispatch/machine.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/subtyping.hpp>

// Allocation, type tests and monitors.

namespace jvmkit::interpreter {

/// Makes what the top frame's `new_multi_array` asks for.
reference allocate_dimensions(java_thread& thread);

} // namespace jvmkit::interpreter

namespace jvmkit::interpreter::instructions {

JVMKIT_STEP void yield_allocated(registers& m, reference made) {
    if (made) [[likely]]
        m.yield(made);
    else
        m.go(unwind(m.thread));
}

JVMKIT_STEP void new_instance(auto& m) {
    executing_ops o{m.thread};
    const java_class& type = *m.pc->type;
    m.publish();
    yield_allocated(m, m.heap.new_instance(o, id_of(&type), word{type.instance_size}));
}

JVMKIT_STEP void new_array(auto& m) {
    executing_ops o{m.thread};
    java_class& type = *m.pc->type;
    const auto length = b<std::uint32_t>(m);
    m.publish();
    const word size = layout::array_size(word{length}, type.element_shift);
    if (length <= std::uint32_t{longest_array}) [[likely]]
        yield_allocated(m, m.heap.new_array(o, id_of(&type), size, length));
    else
        yield_allocated(m, jvmkit::new_array(m.thread, type, static_cast<std::int32_t>(length)));
}

JVMKIT_STEP void new_multi_array(registers& m) {
    m.publish();
    yield_allocated(m, allocate_dimensions(m.thread));
}

JVMKIT_STEP bool has_tested_type(auto& m, reference object) {
    executing_ops o{m.thread};
    return is_subtype(o, m.class_of(object), *m.pc->type, id_of(m.pc->type));
}

JVMKIT_STEP void instance_of(auto& m) {
    const auto object = b<reference>(m);
    m.yield(object && has_tested_type(m, object));
}

JVMKIT_STEP void check_cast(auto& m) {
    const auto object = a<reference>(m);
    if (!object || has_tested_type(m, object)) [[likely]]
        return m.next();
    m.publish();
    throw_class_cast(m.thread, *from_id<java_class>(m.class_of(object)), *m.pc->type);
    m.go(unwind(m.thread));
}

JVMKIT_STEP void monitor_enter(auto& m) {
    executing_ops o{m.thread};
    const auto object = a<reference>(m);
    if (!check_not_null(m, object))
        return;
    m.publish();
    enter_monitor(o, object, m.body(object));
    m.next_unless_failed();
}

JVMKIT_STEP void monitor_exit(auto& m) {
    executing_ops o{m.thread};
    const auto object = a<reference>(m);
    if (!check_not_null(m, object))
        return;
    m.publish();
    exit_monitor(o, object, m.body(object));
    m.next_unless_failed();
}

JVMKIT_STEP void register_finalizer(auto& m) {
    const auto object = a<reference>(m);
    if (!from_id<java_class>(m.class_of(object))->has_finalizer) [[likely]]
        return m.next();
    m.publish();
    m.thread.vm->library.register_finalizer(m.thread, object);
    m.next_unless_failed();
}

} // namespace jvmkit::interpreter::instructions
