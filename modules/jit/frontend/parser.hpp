#pragma once

#include <jit/compilation.hpp>
#include <jit/frontend/scope.hpp>
#include <jit/ir/builder.hpp>

namespace jvmkit::jit {

/// Turns register code into SSA form in one pass, by abstract interpretation in reverse postorder.
///
/// It speculates: what the interpreter has never run, and checks that have never failed, become deoptimizations. It
/// inlines as it goes, so that what one call teaches about types and constants serves the next.
///
/// Each group of members below has a file of its own.
class parser : builder {
public:
    explicit parser(compilation& job) : builder(job.ir, true), job_(job) {}

    /// Needs a managed thread, and polls.
    void run();

private:
    using arguments = std::span<node* const>;

    // parser.cpp: methods, regions and joins.
    std::span<node*> parameters();
    std::span<node*> interpreter_slots();
    open_paths parse_method(register_code& code, std::uint32_t entry, std::span<node*> slots);
    bool start_region(scope& in);
    void join(const open_paths& paths, const bit_set& wanted, std::span<node*> values, bool is_loop_header);
    void start_loop(scope& in, const bit_set& live);
    void close_loops(scope& in);
    void flow_to(scope& in, std::uint32_t index, std::span<node*> slots);
    void weigh_loop_exit(const scope& in, std::uint32_t target);
    open_path suspend(std::span<node*> values);
    void resume_path(const open_path& path);
    void parse_instruction();

    // parse_state.cpp: slots, frame states, types and checks.
    node* use(slot_index slot, rep as);
    void define(node* value);
    frame_state* capture(const scope& in, std::uint32_t index, resume how, std::span<node*> slots);
    frame_state* state_before();
    frame_state* state_after();
    known_type type_of(const node* value) const;
    known_type declared_type(const java_class& context, std::string_view descriptor) const;
    node* class_of(node* object);
    void trap();
    void speculate(comparison holds);
    void check(comparison holds, function_ref<void()> throw_error);
    void fail_check(function_ref<void()> throw_error);
    void null_check(node* object);
    void settle_unknown_types();

    // parse_control.cpp: branches, switches and returns.
    void parse_branch(opcode code);
    comparison branch_test(opcode code);
    void parse_switch();
    struct case_range;
    void emit_case_search(node* key, std::span<const case_range> cases);
    void emit_jump_table(node* key, std::span<const case_range> cases);
    void take_case(const case_range& taken);
    void parse_return(scope& in, const instruction& at, std::span<node*> slots);
    void yield(open_paths& results, node* value);
    void continue_with(const open_paths& results);

    // parse_arithmetic.cpp
    void parse_arithmetic(opcode code);
    void divide(op kind, rep of);
    node* floating_remainder(rep of);

    // parse_memory.cpp: fields and arrays.
    void parse_field(bool is_static, bool is_store);
    void ensure_initialized(java_class& type);
    node* load_field(node* holder, const field& which);
    void store_field(node* holder, const field& which, node* content);
    node* fold_load(node* holder, word offset, value_type stored, bool unless_zero);
    node* heap_access(op kind, const known_memory::place& where, node_list operands = {});
    node* load_place(const known_memory::place& where);
    void store_place(const known_memory::place& where, node* content);
    node* length_of(node* array);
    node* element_offset(node* index, unsigned shift);
    std::optional<known_memory::place> checked_element(value_type stored);
    void load_element(value_type stored);
    void store_element(value_type stored);
    node* as_byte_element(node* array, node* content);
    void check_store(node* array, node* content);

    // parse_objects.cpp: constants, allocation, type tests and monitors.
    void parse_constant(opcode code);
    java_class* class_operand(bool quickened) const;
    node* new_instance(java_class& type);
    node* new_array(java_class& type, node* length);
    void parse_multi_array();
    bool is_known_instance(const node* object, const java_class& type) const;
    arms test_instance(node* object, java_class& type, float probability);
    arms branch_subtype(node* type, node* super, float probability);
    arms split(comparison test, float probability);
    void check_unless_null(node* object, function_ref<arms()> test, function_ref<void()> throw_error);
    void parse_cast(java_class& type);
    void instance_of(open_paths& results, node* object, java_class& type);
    void yield_arms(open_paths& results, arms outcome);
    void parse_monitor(op kind);
    void register_finalizer(node* object);

    // parse_calls.cpp
    std::vector<node*> call_arguments();
    void parse_call(opcode code);
    void call_selected(open_paths& results, method& resolved, arguments passed, const call_site* profile);
    method* bind_statically(method& resolved, const node* receiver);
    void call_profiled_receivers(open_paths& results, method& resolved, arguments passed, const call_site& profile);
    void call_handle(open_paths& results, arguments passed);
    void call_member(open_paths& results, arguments passed, bool is_virtual);
    void call_known(open_paths& results, method& target, arguments passed);
    void emit_call(open_paths& results, node* target, arguments passed, const method* declared);
    node* call_leaf(const void* function, rep result, node_list inputs);
    node* to_slot_bits(node* value);
    node* from_slot_bits(rep to, node* bits);

    // parse_exceptions.cpp
    node* call_runtime(const void* function, rep result, node_list inputs);
    void call_thrower(const void* function, node_list inputs = {});
    void add_exception_edge();
    void dispatch_exception(node* exception);
    bool try_handler(scope& in, std::size_t number, node* exception);
    void set_pending(node* exception);

    // parse_intrinsics.cpp
    bool parse_intrinsic(open_paths& results, method& target, arguments passed);
    node* arithmetic_intrinsic(const method& target, arguments passed);
    std::optional<node*> object_intrinsic(const method& target, arguments passed);
    bool class_intrinsic(open_paths& results, const method& target, arguments passed);
    node* unsafe_intrinsic(const method& target, arguments passed);
    node* call_routine(const method& target, arguments passed);
    java_class* constant_class(const node* mirror) const;
    node* reflected_class_of(node* mirror);

    // parse_copies.cpp
    node* clone(node* original);
    void copy_array(arguments passed);
    void copy_elements(const java_class& type, arguments passed);

    compilation& job_;
    scope* scope_ = nullptr;
    known_memory memory_;
};

/// What is known of a value whose declared type this is.
known_type instances_of(java_class& type);

/// Gives a value of unknown representation the one that a use has shown.
void settle(node& value, rep as);

/// The address of a function, for a node to call.
template <class Result, class... Parameters>
const void* entry_of(Result (*function)(Parameters...)) {
    return reinterpret_cast<const void*>(function);
}

} // namespace jvmkit::jit
