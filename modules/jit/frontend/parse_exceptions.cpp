// Calls that throw, and the way from a throw to its handler.
//
// Only a handler that has been entered is compiled. An exception that may be meant for any other deoptimizes the frame,
// and the interpreter searches on.

#include <jit/frontend/parser.hpp>
#include <jvmkit/runtime/resolution.hpp>

namespace jvmkit::jit {
namespace {

bool covers(const handler_range& handler, std::uint32_t index) {
    return handler.begin <= index && index < handler.end;
}

bool has_compiled_handler(const scope* in) {
    for (; in != nullptr; in = in->caller)
        for (std::size_t i = 0; i < in->code.handlers.size(); ++i)
            if (covers(in->code.handlers[i], in->index) && in->flow.includes_handler(i))
                return true;
    return false;
}

} // namespace

node* parser::call_runtime(const void* function, rep result, node_list inputs) {
    std::vector<node*> with_thread{thread()};
    with_thread.insert(with_thread.end(), inputs);
    frame_state* state = state_after();
    node* call = append(op::call_runtime, result, with_thread, std::bit_cast<std::int64_t>(function));
    call->state = state;
    memory_.clear();
    add_exception_edge();
    return call;
}

void parser::call_thrower(const void* function, node_list inputs) {
    call_runtime(function, rep::none, inputs);
    terminate(op::unreachable);
}

void parser::add_exception_edge() {
    if (!has_compiled_handler(scope_))
        return;
    block& from = *current;
    terminate(op::after_call);
    block* normal = add_successor(from, 1);
    current = add_successor(from, rare);
    node* exception = load(value_type::reference, thread(), offsetof(java_thread, exception));
    exception->known.not_null = true;
    set_pending(null());
    dispatch_exception(exception);
    current = normal;
}

void parser::set_pending(node* exception) {
    store(value_type::reference, thread(), offsetof(java_thread, exception), exception);
}

void parser::dispatch_exception(node* exception) {
    for (scope* in = scope_; in != nullptr; in = in->caller)
        for (std::size_t i = 0; i < in->code.handlers.size(); ++i)
            if (covers(in->code.handlers[i], in->index) && !try_handler(*in, i, exception))
                return;
    set_pending(exception);
    terminate(op::unwind);
}

// Gives whether the exception may get past the handler.
bool parser::try_handler(scope& in, std::size_t number, node* exception) {
    const handler_range& handler = in.code.handlers[number];
    java_class* caught =
        handler.catch_type != 0 ? resolved_entry<java_class>(in.holder(), handler.catch_type) : nullptr;
    const arms matches = caught != nullptr ? test_instance(exception, *caught, 0.5F) : arms{current, nullptr};

    current = matches.then;
    if (current != nullptr && in.flow.includes_handler(number) && (caught != nullptr || handler.catch_type == 0)) {
        const auto slots = ir.copy(in.slots);
        slots[in.code.exception_slot] = exception;
        flow_to(in, handler.target, slots);
    } else if (current != nullptr) {
        set_pending(exception);
        frame_state* state = state_after();
        terminate(op::trap)->state = state;
    }
    current = matches.otherwise;
    return current != nullptr;
}

} // namespace jvmkit::jit
