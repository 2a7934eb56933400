// Fields and array elements.

#include <jit/frontend/parser.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <bit>
#include <cstring>

namespace jvmkit::jit {
namespace {

bool is_subword(value_type type) {
    return stack_type(type) != type;
}

void throw_store_error(java_thread& thread, reference element) {
    throw_array_store(thread, thread.vm->heap->class_of(element));
}

} // namespace

void parser::parse_field(bool is_static, bool is_store) {
    const instruction& at = scope_->at();
    const field* which = resolved_entry<field>(scope_->holder(), at.c);
    // The interpreter reports each misuse, and only it knows which methods may write a final field.
    const bool quickened = traits_of(at.load_opcode()).name.front() != 'r';
    if (which == nullptr || which->flags.is_static() != is_static ||
        (is_store && which->flags.is_final() && !quickened))
        return trap();

    node* holder = is_static ? job_.objects.in_root(which->holder->mirror) : use(at.b, rep::reference);
    is_static ? ensure_initialized(*which->holder) : null_check(holder);
    if (current == nullptr)
        return;
    is_store ? store_field(holder, *which, use(at.a, rep_of(which->type))) : define(load_field(holder, *which));
}

void parser::ensure_initialized(java_class& type) {
    if (type.is_initialized())
        return;
    append(op::ensure_initialized, rep::none, {}, id_of(&type))->state = state_before();
    memory_.clear();
}

node* parser::fold_load(node* holder, word offset, value_type stored, bool unless_zero) {
    const reference object = holder->subject<reference>();
    if (stored == value_type::reference) {
        const reference content = job_.vm.heap->load(job_.thread, object, offset);
        return content || !unless_zero ? job_.objects.of(content) : nullptr;
    }
    std::int64_t bits = 0;
    std::memcpy(&bits, job_.vm.heap->body(object) + offset, primitive_size(stored));
    if (bits == 0 && unless_zero)
        return nullptr;
    node* content = constant(rep_of(stored), bits);
    return is_subword(stored) ? narrow_to(stored, content) : content;
}

node* parser::heap_access(op kind, const known_memory::place& where, node_list operands) {
    boost::container::static_vector<node*, 4> inputs{where.holder, where.offset};
    inputs.insert(inputs.end(), operands);
    node* made =
        ir.new_node(kind, kind == op::heap_store ? rep::none : rep_of(where.stored), {inputs.data(), inputs.size()});
    made->stored = where.stored;
    made->element = where.element;
    return made;
}

node* parser::load_place(const known_memory::place& where) {
    node* content = memory_.find(where);
    if (content == nullptr) {
        append(content = heap_access(op::heap_load, where));
        memory_.loaded(where, content);
    }
    return content;
}

void parser::store_place(const known_memory::place& where, node* content) {
    append(heap_access(op::heap_store, where, {content}));
    memory_.stored(where, is_subword(where.stored) ? narrow_to(where.stored, content) : content);
}

node* parser::load_field(node* holder, const field& which) {
    const bool is_final = which.constant && (!which.flags.is_static() || which.holder->is_initialized());
    const bool is_foldable = holder->is(op::object) && (is_final || which.stable) &&
                             (which.flags.is_static() || is_subtype(*holder->known.type, *which.holder));
    if (node* folded = is_foldable ? fold_load(holder, which.offset, which.type, !is_final) : nullptr) {
        folded->never_changes = folded->never_changes || which.stable;
        return folded;
    }

    const auto is_this_field = [&](const fact& known) {
        return known.kind == fact::kinds::final_field && known.offset == which.offset;
    };
    if (const fact* assigned = is_final ? find_fact(holder, is_this_field) : nullptr)
        return assigned->other;

    const known_memory::place where{holder, int64(which.offset), which.type, false};
    const std::size_t first_new_id = ir.nodes.size();
    node* content = nullptr;
    if (which.flags.is_volatile()) {
        append(content = heap_access(op::heap_load, where));
        content->is_volatile = true;
        memory_.clear();
    } else if (is_final && !scope_->in_constructor) {
        content = heap_access(op::heap_load, where);
        content->never_changes = true;
        content = numbered(content);
    } else {
        content = load_place(where);
    }
    if (which.type == value_type::reference && content->id >= first_new_id)
        content->known = declared_type(*which.holder, which.descriptor());
    return content;
}

void parser::store_field(node* holder, const field& which, node* content) {
    if (which.type == value_type::boolean)
        content = binary(op::bit_and, content, int32(1));
    const known_memory::place where{holder, int64(which.offset), which.type, false};
    store_place(where, content);
    if (which.flags.is_volatile())
        append(op::fence, rep::none);
    if (which.constant && !which.flags.is_static())
        learn(holder, {.kind = fact::kinds::final_field, .offset = which.offset, .other = memory_.find(where)});
}

node* parser::length_of(node* array) {
    if (array->is(op::new_array))
        return array->inputs[0];
    if (array->is(op::object))
        return fold_load(array, layout::length_offset, value_type::int_, false);
    return numbered(op::array_length, rep::int32, {array});
}

node* parser::element_offset(node* index, unsigned shift) {
    node* scaled =
        binary(op::shift_left, conversion(op::widen_unsigned, rep::int64, index), int32(static_cast<int>(shift)));
    return binary(op::add, scaled, int64(layout::elements_offset));
}

std::optional<known_memory::place> parser::checked_element(value_type stored) {
    node* array = use(scope_->at().b, rep::reference);
    node* index = use(scope_->at().c, rep::int32);
    null_check(array);
    if (current == nullptr)
        return std::nullopt;
    node* length = length_of(array);
    check({condition::below, index, length},
          [&] { call_thrower(entry_of(throw_index_out_of_bounds), {index, length}); });
    if (current == nullptr)
        return std::nullopt;
    const unsigned shift =
        stored == value_type::reference ? job_.vm.heap->reference_shift() : std::countr_zero(primitive_size(stored));
    return known_memory::place{array, element_offset(index, shift), stored, true};
}

void parser::load_element(value_type stored) {
    const auto where = checked_element(stored);
    if (!where)
        return;
    node* array = where->holder;
    if (array->is(op::object) && array->never_changes && where->offset->is(op::constant)) {
        if (node* folded = fold_load(array, static_cast<word>(where->offset->value), stored, true)) {
            // A stable array's rows are stable too, but not an array that it holds as a mere object.
            folded->never_changes = folded->never_changes || array->known.type->component->is_array();
            return define(folded);
        }
    }

    const std::size_t first_new_id = ir.nodes.size();
    node* content = load_place(*where);
    const java_class* array_type = stored == value_type::reference ? type_of(array).type : nullptr;
    if (content->id >= first_new_id && array_type != nullptr && array_type->is_array())
        content->known = instances_of(*array_type->component);
    define(content);
}

void parser::store_element(value_type stored) {
    const auto where = checked_element(stored);
    if (!where)
        return;
    node* content = use(scope_->at().a, rep_of(stored));
    if (stored == value_type::byte)
        content = as_byte_element(where->holder, content);
    else if (stored == value_type::reference)
        check_store(where->holder, content);
    if (current != nullptr)
        store_place(*where, content);
}

// One instruction serves both kinds of array, and keeps only the lowest bit for a boolean one.
node* parser::as_byte_element(node* array, node* content) {
    if (content->is_constant(0) || content->is_constant(1))
        return content;
    java_class* booleans = job_.vm.core.primitive_arrays[static_cast<std::size_t>(value_type::boolean)];
    node* is_byte_array = materialize({condition::not_equal, class_of(array), metadata(booleans)});
    return binary(op::bit_and, content, binary(op::bit_or, binary(op::subtract, int32(0), is_byte_array), int32(1)));
}

void parser::check_store(node* array, node* content) {
    if (content->is(op::constant))
        return;
    // Most arrays are of their declared class, and then the check is against a known one.
    known_type array_type = type_of(array);
    if (!array_type.exact && array_type.type != nullptr && array_type.type->is_array() && !scope_->failed_here()) {
        speculate({condition::equal, class_of(array), metadata(array_type.type)});
        if (current == nullptr)
            return;
        learn(array, {.kind = fact::kinds::exact_class, .type = array_type.type});
        array_type.exact = true;
    }
    if (array_type.exact && is_known_instance(content, *array_type.type->component))
        return;

    const auto test_element = [&] {
        if (array_type.exact)
            return test_instance(content, *array_type.type->component, 1 - rare);
        node* component = load_constant(value_type::int_, class_of(array), offsetof(java_class, component));
        return branch_subtype(class_of(content), component, 1 - rare);
    };
    check_unless_null(content, test_element, [&] { call_thrower(entry_of(throw_store_error), {content}); });
}

} // namespace jvmkit::jit
