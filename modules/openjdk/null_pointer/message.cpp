#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <openjdk/null_pointer/message.hpp>
#include <openjdk/null_pointer/operand_origins.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

using classfile::constant_pool;
using classfile::opcode;

constexpr std::string_view common_package = "java.lang.";

std::string holder_name(const constant_pool& pool, const classfile::member_constant& member) {
    const std::string name = classfile::binary_name(pool.class_name(member.class_index));
    return name == "java.lang.Object" || name == "java.lang.String" ? name.substr(common_package.size()) : name;
}

std::string method_name(const constant_pool& pool, const classfile::member_constant& called) {
    std::string parameters;
    for (const classfile::described_type parameter : classfile::method_descriptor(called.descriptor)) {
        const std::string type = classfile::java_type_name(parameter.descriptor);
        const bool is_common = type.starts_with("java.lang.Object") || type.starts_with("java.lang.String");
        parameters.append(parameters.empty() ? "" : ", ").append(type, is_common ? common_package.size() : 0);
    }
    return fmt::format("{}.{}({})", holder_name(pool, called), called.name, parameters);
}

std::string failed_action(const constant_pool& pool, const classfile::instruction& at) {
    constexpr std::string_view elements[] = {"int",    "long",         "float", "double",
                                             "object", "byte/boolean", "char",  "short"};
    const auto member = [&] { return pool.member_ref(at.pool_index()); };
    if (is_between(at.op, opcode::iaload, opcode::saload))
        return fmt::format("load from {} array", elements[int(at.op) - int(opcode::iaload)]);
    if (is_between(at.op, opcode::iastore, opcode::sastore))
        return fmt::format("store to {} array", elements[int(at.op) - int(opcode::iastore)]);
    switch (at.op) {
    case opcode::arraylength: return "read the array length";
    case opcode::athrow: return "throw exception";
    case opcode::monitorenter: return "enter synchronized block";
    case opcode::monitorexit: return "exit synchronized block";
    case opcode::getfield: return fmt::format("read field \"{}\"", member().name);
    case opcode::putfield: return fmt::format("assign field \"{}\"", member().name);
    case opcode::invokevirtual:
    case opcode::invokespecial:
    case opcode::invokeinterface:
        return member().name == "<init>" ? "" : fmt::format("invoke \"{}\"", method_name(pool, member()));
    default: return {};
    }
}

/// Turns operands back into source expressions.
class decompiler {
public:
    decompiler(const method& running, classfile::code_attribute code)
        : running_(running), pool_(running.holder->file.pool), code_(code), origins_(pool_, code) {}

    /// The clause that names the first operand of the instruction at `bci`; empty if it has no name.
    std::string cause(std::uint32_t bci) const {
        constexpr int most_links = 5;
        const std::optional<std::string> text = operand(bci, 0, most_links);
        if (!text)
            return {};
        const bool is_call = classfile::is_invoke(instruction_at(*origins_.of(bci, 0)).op);
        return fmt::format(" because {}\"{}\" is null", is_call ? "the return value of " : "", *text);
    }

private:
    classfile::instruction instruction_at(std::uint32_t bci) const { return *classfile::decode(code_.bytecode(), bci); }

    std::optional<std::string> operand(std::uint32_t bci, std::size_t position, int links) const {
        const std::optional<std::uint32_t> origin = links > 0 ? origins_.of(bci, position) : std::nullopt;
        return origin ? expression(instruction_at(*origin), links) : std::nullopt;
    }

    std::optional<std::string> expression(const classfile::instruction& at, int links) const {
        const auto member = [&] { return pool_.member_ref(at.pool_index()); };
        if (is_between(at.op, opcode::iconst_m1, opcode::iconst_5) || is_between(at.op, opcode::bipush, opcode::sipush))
            return std::to_string(at.immediate());
        if (is_between(at.op, opcode::invokevirtual, opcode::invokeinterface))
            return method_name(pool_, member());
        switch (at.general_op()) {
        case opcode::aconst_null: return "null";
        case opcode::iload:
        case opcode::aload: return variable(at);
        case opcode::iaload:
        case opcode::aaload:
            return fmt::format("{}[{}]", operand(at.bci, 0, links - 1).value_or("<array>"),
                               operand(at.bci, 1, links - 1).value_or("..."));
        case opcode::getstatic: return fmt::format("{}.{}", holder_name(pool_, member()), member().name);
        case opcode::getfield: {
            const std::optional<std::string> holder = operand(at.bci, 0, links - 1);
            return (holder ? *holder + '.' : "").append(member().name);
        }
        default: return std::nullopt;
        }
    }

    std::string variable(const classfile::instruction& load) const {
        if (const auto name = classfile::local_variable_name(pool_, code_, load.local(), load.bci))
            return std::string{*name};
        const std::optional<std::string> name = follows_store(load) ? std::nullopt : parameter(load.local());
        return name.value_or(fmt::format("<local{}>", load.local()));
    }

    std::optional<std::string> parameter(unsigned local) const {
        unsigned next = running_.flags.is_static() ? 0 : 1, number = 0;
        if (local < next)
            return "this";
        for (const classfile::described_type each : classfile::method_descriptor(running_.descriptor())) {
            ++number;
            if (local < (next += slot_count(each.type)))
                return fmt::format("<parameter{}>", number);
        }
        return std::nullopt;
    }

    bool follows_store(const classfile::instruction& load) const {
        for (auto at = instruction_at(0); at.bci < load.bci; at = instruction_at(at.next_bci())) {
            if (is_between(at.general_op(), opcode::istore, opcode::astore) && at.local() == load.local())
                return true;
        }
        return false;
    }

    const method& running_;
    const constant_pool& pool_;
    classfile::code_attribute code_;
    operand_origins origins_;
};

} // namespace

std::string null_pointer_message(const stack_frame& frame) {
    const constant_pool& pool = frame.running->holder->file.pool;
    const classfile::code_attribute code = classfile::find_code(pool, frame.running->attributes);
    if (!code || frame.bytecode_index < 0)
        return {};
    const auto bci = static_cast<std::uint32_t>(frame.bytecode_index);
    const std::string action = failed_action(pool, *classfile::decode(code.bytecode(), bci));
    return action.empty() ? "" : "Cannot " + action + decompiler{*frame.running, code}.cause(bci);
}

} // namespace jvmkit::openjdk
