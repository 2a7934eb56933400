#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

// Every opcode in numeric order, with the length of its instruction, or 0 where that varies.
// clang-format off
#define JVMKIT_BYTECODES(X) \
    X(nop, 1) X(aconst_null, 1) X(iconst_m1, 1) X(iconst_0, 1) X(iconst_1, 1) X(iconst_2, 1) X(iconst_3, 1) \
    X(iconst_4, 1) X(iconst_5, 1) X(lconst_0, 1) X(lconst_1, 1) X(fconst_0, 1) X(fconst_1, 1) X(fconst_2, 1) \
    X(dconst_0, 1) X(dconst_1, 1) X(bipush, 2) X(sipush, 3) X(ldc, 2) X(ldc_w, 3) X(ldc2_w, 3) X(iload, 2) \
    X(lload, 2) X(fload, 2) X(dload, 2) X(aload, 2) X(iload_0, 1) X(iload_1, 1) X(iload_2, 1) X(iload_3, 1) \
    X(lload_0, 1) X(lload_1, 1) X(lload_2, 1) X(lload_3, 1) X(fload_0, 1) X(fload_1, 1) X(fload_2, 1) X(fload_3, 1) \
    X(dload_0, 1) X(dload_1, 1) X(dload_2, 1) X(dload_3, 1) X(aload_0, 1) X(aload_1, 1) X(aload_2, 1) X(aload_3, 1) \
    X(iaload, 1) X(laload, 1) X(faload, 1) X(daload, 1) X(aaload, 1) X(baload, 1) X(caload, 1) X(saload, 1) \
    X(istore, 2) X(lstore, 2) X(fstore, 2) X(dstore, 2) X(astore, 2) X(istore_0, 1) X(istore_1, 1) X(istore_2, 1) \
    X(istore_3, 1) X(lstore_0, 1) X(lstore_1, 1) X(lstore_2, 1) X(lstore_3, 1) X(fstore_0, 1) X(fstore_1, 1) \
    X(fstore_2, 1) X(fstore_3, 1) X(dstore_0, 1) X(dstore_1, 1) X(dstore_2, 1) X(dstore_3, 1) X(astore_0, 1) \
    X(astore_1, 1) X(astore_2, 1) X(astore_3, 1) X(iastore, 1) X(lastore, 1) X(fastore, 1) X(dastore, 1) \
    X(aastore, 1) X(bastore, 1) X(castore, 1) X(sastore, 1) X(pop, 1) X(pop2, 1) X(dup, 1) X(dup_x1, 1) X(dup_x2, 1) \
    X(dup2, 1) X(dup2_x1, 1) X(dup2_x2, 1) X(swap, 1) X(iadd, 1) X(ladd, 1) X(fadd, 1) X(dadd, 1) X(isub, 1) \
    X(lsub, 1) X(fsub, 1) X(dsub, 1) X(imul, 1) X(lmul, 1) X(fmul, 1) X(dmul, 1) X(idiv, 1) X(ldiv, 1) X(fdiv, 1) \
    X(ddiv, 1) X(irem, 1) X(lrem, 1) X(frem, 1) X(drem, 1) X(ineg, 1) X(lneg, 1) X(fneg, 1) X(dneg, 1) X(ishl, 1) \
    X(lshl, 1) X(ishr, 1) X(lshr, 1) X(iushr, 1) X(lushr, 1) X(iand, 1) X(land, 1) X(ior, 1) X(lor, 1) X(ixor, 1) \
    X(lxor, 1) X(iinc, 3) X(i2l, 1) X(i2f, 1) X(i2d, 1) X(l2i, 1) X(l2f, 1) X(l2d, 1) X(f2i, 1) X(f2l, 1) X(f2d, 1) \
    X(d2i, 1) X(d2l, 1) X(d2f, 1) X(i2b, 1) X(i2c, 1) X(i2s, 1) X(lcmp, 1) X(fcmpl, 1) X(fcmpg, 1) X(dcmpl, 1) \
    X(dcmpg, 1) X(ifeq, 3) X(ifne, 3) X(iflt, 3) X(ifge, 3) X(ifgt, 3) X(ifle, 3) X(if_icmpeq, 3) X(if_icmpne, 3) \
    X(if_icmplt, 3) X(if_icmpge, 3) X(if_icmpgt, 3) X(if_icmple, 3) X(if_acmpeq, 3) X(if_acmpne, 3) X(goto_, 3) \
    X(jsr, 3) X(ret, 2) X(tableswitch, 0) X(lookupswitch, 0) X(ireturn, 1) X(lreturn, 1) X(freturn, 1) X(dreturn, 1) \
    X(areturn, 1) X(return_, 1) X(getstatic, 3) X(putstatic, 3) X(getfield, 3) X(putfield, 3) X(invokevirtual, 3) \
    X(invokespecial, 3) X(invokestatic, 3) X(invokeinterface, 5) X(invokedynamic, 5) X(new_, 3) X(newarray, 2) \
    X(anewarray, 3) X(arraylength, 1) X(athrow, 1) X(checkcast, 3) X(instanceof, 3) X(monitorenter, 1) \
    X(monitorexit, 1) X(wide, 0) X(multianewarray, 4) X(ifnull, 3) X(ifnonnull, 3) X(goto_w, 5) X(jsr_w, 5)
// clang-format on

namespace jvmkit::classfile {

/// The instructions of JVMS 6.5. One named by a C++ keyword ends in an underscore.
enum class opcode : std::uint8_t {
#define JVMKIT_ENUMERATOR(name, length) name,
    JVMKIT_BYTECODES(JVMKIT_ENUMERATOR)
#undef JVMKIT_ENUMERATOR
};

namespace detail {
#define JVMKIT_NAME(name, length) #name,
#define JVMKIT_LENGTH(name, length) length,
inline constexpr char opcode_names[][16] = {JVMKIT_BYTECODES(JVMKIT_NAME)};
inline constexpr std::uint8_t opcode_lengths[] = {JVMKIT_BYTECODES(JVMKIT_LENGTH)};
#undef JVMKIT_NAME
#undef JVMKIT_LENGTH
} // namespace detail

inline constexpr std::size_t opcode_count = std::size(detail::opcode_lengths);

constexpr bool is_defined(opcode op) {
    return static_cast<std::size_t>(op) < opcode_count;
}

/// The mnemonic of a defined opcode.
constexpr std::string_view name_of(opcode op) {
    const std::string_view name = detail::opcode_names[static_cast<int>(op)];
    return name.substr(0, name.size() - name.ends_with('_'));
}

/// The length in bytes of a defined opcode's instruction; 0 for `wide` and the switches.
constexpr unsigned fixed_length(opcode op) {
    return detail::opcode_lengths[static_cast<int>(op)];
}

constexpr bool is_between(opcode op, opcode first, opcode last) {
    return op >= first && op <= last;
}
constexpr bool is_return(opcode op) {
    return is_between(op, opcode::ireturn, opcode::return_);
}
constexpr bool is_invoke(opcode op) {
    return is_between(op, opcode::invokevirtual, opcode::invokedynamic);
}
constexpr bool is_switch(opcode op) {
    return op == opcode::tableswitch || op == opcode::lookupswitch;
}

/// Whether the instruction has one branch target: the conditional branches, `goto` and `jsr`.
constexpr bool is_branch(opcode op) {
    return is_between(op, opcode::ifeq, opcode::jsr) || is_between(op, opcode::ifnull, opcode::jsr_w);
}

/// Whether control can pass straight to the next instruction. After `jsr` it cannot: only `ret` leads there.
constexpr bool falls_through(opcode op) {
    return !is_between(op, opcode::goto_, opcode::return_) && op != opcode::athrow && op < opcode::goto_w;
}

/// Whether the operand is a local variable, which is also when `wide` may come first.
constexpr bool has_local_operand(opcode op) {
    return is_between(op, opcode::iload, opcode::aload) || is_between(op, opcode::istore, opcode::astore) ||
           op == opcode::iinc || op == opcode::ret;
}

} // namespace jvmkit::classfile
