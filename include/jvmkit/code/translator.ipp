#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/code/detail/method_translator.hpp>
#include <jvmkit/code/form.hpp>
#include <jvmkit/code/translator.hpp>
#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/model/java_class.hpp>

#include <numeric>

namespace jvmkit {
namespace {

using namespace translation;

/// The body of a method-handle intrinsic: one call that passes on all arguments, and a return.
register_code* forward_arguments(workspace& work, const method& source, opcode call) {
    scratch_vector<value_type> types(source.flags.is_static() ? 0 : 1, value_type::reference, work.memory());
    for (const classfile::described_type parameter : classfile::method_descriptor(source.descriptor()))
        types.push_back(stack_type(parameter.type));
    if (!work.require(!types.empty() && (call == opcode::call_handle || types.back() == value_type::reference),
                      "Missing member name"))
        return nullptr;
    scratch_vector<slot_index> arguments(types.size(), work.memory());
    std::iota(arguments.begin(), arguments.end(), 0);

    // The result replaces the first argument. That also absorbs a value that a void call's target gives.
    code_writer out(work, source.holder->home->metadata, 2);
    out.emit(call, 0).site = out.make_site(arguments, types, source.type);
    out.emit(source.type == value_type::void_ ? opcode::return_void : opcode::return_value, 0);
    out.place(0);
    return &out.finish(static_cast<std::uint32_t>(arguments.size()));
}

register_code* make_code(workspace& work, method& source) {
    switch (source.intrinsic_id) {
    case intrinsic::invoke_basic: return forward_arguments(work, source, opcode::call_handle);
    case intrinsic::link_to_direct: return forward_arguments(work, source, opcode::call_member_direct);
    case intrinsic::link_to_virtual: return forward_arguments(work, source, opcode::call_member_virtual);
    default: break;
    }
    const classfile::code_attribute code = classfile::find_code(source.holder->file.pool, source.attributes);
    return work.require(static_cast<bool>(code), "Absent Code attribute") ? method_translator(work, source, code).run()
                                                                          : nullptr;
}

} // namespace

result<register_code*> translate(method& source, std::int32_t initial_fuel) {
    if (register_code* code = source.code.load(std::memory_order_acquire))
        return code;
    const std::scoped_lock lock(source.holder->home->mutex);
    if (register_code* code = source.code.load(std::memory_order_relaxed))
        return code;

    // An attempt takes memory from the arena, so a fault is kept: in `native_data`, which plain bytecode does not use.
    const bool is_plain = source.intrinsic_id == intrinsic::none && source.native == nullptr;
    if (is_plain && source.native_data != nullptr)
        return failure{static_cast<const char*>(source.native_data.load())};
    workspace work;
    register_code* code = make_code(work, source);
    if (code == nullptr) {
        if (is_plain)
            source.native_data = const_cast<char*>(work.fault());
        return failure{work.fault()};
    }
    fuse(*code);
    code->owner = &source;
    code->fuel.store(initial_fuel, std::memory_order_relaxed);
    source.code.store(code, std::memory_order_release);
    return code;
}

} // namespace jvmkit
