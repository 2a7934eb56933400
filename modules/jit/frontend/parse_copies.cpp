// Object.clone and System.arraycopy. Where the arrays' class is known, these are a few guards and a bulk copy.

#include <jit/frontend/parser.hpp>
#include <jvmkit/runtime/objects.hpp>

#include <cstring>

namespace jvmkit::jit {
namespace {

void copy_references(java_thread& thread, reference from, word from_offset, reference to, word to_offset, word count) {
    if (count != 0)
        thread.vm->heap->copy(thread, from, from_offset, to, to_offset, count);
}

} // namespace

node* parser::clone(node* original) {
    const known_type known = type_of(original);
    if (!known.exact || !known.type->is_array()) {
        node* copy = call_runtime(entry_of(clone_object), rep::reference, {original});
        copy->known = {.type = known.type, .exact = known.exact, .not_null = true};
        return copy;
    }
    node* length = length_of(original);
    node* copy = new_array(*known.type, length);
    if (current != nullptr)
        copy_elements(*known.type, std::array{original, int32(0), copy, int32(0), length});
    return copy;
}

void parser::copy_array(arguments passed) {
    node* count = passed[4];
    java_class* type = nullptr;
    for (const node* array : {passed[0], passed[2]})
        if (const known_type known = type_of(array); known.exact && known.type->is_array())
            type = known.type;
    if (type == nullptr || scope_->failed_here()) {
        call_runtime(entry_of(jvmkit::copy_array), rep::none, {passed[0], passed[1], passed[2], passed[3], count});
        return;
    }

    speculate({condition::greater_equal, count, int32(0)});
    for (const arguments side : {passed.first(2), passed.subspan(2, 2)}) {
        speculate({condition::not_equal, side[0], null()});
        if (current != nullptr)
            speculate({condition::equal, class_of(side[0]), metadata(type)});
        speculate({condition::greater_equal, side[1], int32(0)});
        if (current != nullptr)
            speculate({condition::below_equal, binary(op::add, side[1], count), length_of(side[0])});
    }
    if (current != nullptr)
        copy_elements(*type, passed);
}

// Takes the arguments of `arraycopy`, which are in range.
void parser::copy_elements(const java_class& type, arguments passed) {
    node* from_offset = element_offset(passed[1], type.element_shift);
    node* to_offset = element_offset(passed[3], type.element_shift);
    node* count = conversion(op::widen_unsigned, rep::int64, passed[4]);
    memory_.clear();
    if (type.kind == object_kind::reference_array) {
        call_leaf(entry_of(copy_references), rep::none,
                  {thread(), passed[0], from_offset, passed[2], to_offset, count});
        return;
    }
    const auto inside = [&](node* array, node* offset) {
        return append(op::add, rep::address, {append(op::body, rep::address, {array}), offset});
    };
    node* size = binary(op::shift_left, count, int32(type.element_shift));
    call_leaf(entry_of(std::memmove), rep::none, {inside(passed[2], to_offset), inside(passed[0], from_offset), size});
}

} // namespace jvmkit::jit
