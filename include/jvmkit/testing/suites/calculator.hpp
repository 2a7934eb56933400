#pragma once

#include <jvmkit/testing/suites/vm_test.hpp>

namespace jvmkit::testing {

/// Runs single bytecodes on arguments. A branch gives 1 if it is taken, and 0 if not.
class calculator {
public:
    explicit calculator(const vm_subject& subject) : vm(subject.start()) {}

    template <class Result, class... Arguments>
    Result run(bytecode op, Arguments... arguments) {
        return vm.call<Result>(define<Result, Arguments...>(op), "f", arguments...);
    }

    /// A class whose method `f` applies `op` to its arguments, and to whatever `push_more` puts after them.
    template <class Result, class... Arguments>
    java_class& define(bytecode op, const std::function<void(method_builder&)>& push_more = {}) {
        class_builder source("Op" + std::to_string(classes_++));
        const std::string descriptor{'(', "IJFD"[kind<Arguments>]..., ')', "IJFD"[kind<Result>]};
        method_builder& code = source.static_method("f", descriptor);
        unsigned local = 0;
        ((code.local(bytecode(int(bytecode::iload) + kind<Arguments>), local), local += sizeof(Arguments) / 4), ...);
        if (push_more)
            push_more(code);
        apply(code, op).op(bytecode(int(bytecode::ireturn) + kind<Result>));
        return vm.define(source);
    }

    test_vm vm;

private:
    template <class Value>
    static constexpr int kind = 2 * std::is_floating_point_v<Value> + (sizeof(Value) == 8);

    static method_builder& apply(method_builder& code, bytecode op) {
        if (op < bytecode::ifeq)
            return code.op(op);
        const label taken = code.new_label();
        return code.branch(op, taken).op(bytecode::iconst_0, bytecode::ireturn).bind(taken).op(bytecode::iconst_1);
    }

    int classes_ = 0;
};

} // namespace jvmkit::testing
