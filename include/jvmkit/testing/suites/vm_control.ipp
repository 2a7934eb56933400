#include <jvmkit/testing/suites/vm_test.hpp>

#include <jvmkit/runtime/monitors.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/threads.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

constexpr std::uint16_t static_synchronized = access_flags::static_ | access_flags::synchronized_;

JVMKIT_VM_TEST("switches find their case, or the default") {
    test_vm vm = subject.start();
    class_builder source("Switch");
    method_builder& f = source.static_method("f", "(I)I");
    const label one = f.new_label(), two = f.new_label(), sparse = f.new_label(), none = f.new_label();
    f.iload(0).table_switch(-1, {one, two}, sparse);
    f.bind(sparse).iload(0).lookup_switch({{INT32_MIN, two}, {9, one}, {INT32_MAX, two}}, none);
    f.bind(one).op(iconst_1, ireturn).bind(two).op(iconst_2, ireturn).bind(none).op(iconst_0, ireturn);
    java_class& type = vm.define(source);
    for (const auto& [key, expected] :
         {std::pair{-1, 1}, {0, 2}, {1, 0}, {-2, 0}, {9, 1}, {INT32_MIN, 2}, {INT32_MAX, 2}})
        CHECK(vm.call<int>(type, "f", key) == expected);
}

JVMKIT_VM_TEST("an exception reaches the first handler of its type, which sees the old variable") {
    test_vm vm = subject.start(under_stress());
    class_builder source("Catch");
    source.static_method("divide", "(I)I").push_int(100).iload(0).op(idiv, ireturn);
    method_builder& f = source.static_method("f", "(I)I");
    const label start = f.push_int(-5).istore(1).here();
    const label end = f.iload(0).invoke(invokestatic, "Catch", "divide", "(I)I").istore(1).here();
    const label wrong = f.iload(1).op(ireturn).here();
    const label right = f.op(athrow).here();
    f.op(pop).iload(1).op(ireturn);
    f.handler(start, end, wrong, "java/lang/Error").handler(start, end, right, "java/lang/RuntimeException");
    java_class& type = vm.define(source);
    CHECK(vm.call<int>(type, "f", 4) == 25);
    CHECK(vm.call<int>(type, "f", 0) == -5);
    CHECK(vm.take_error() == "");
}

JVMKIT_VM_TEST("a missing catch type matters only once something is thrown") {
    test_vm vm = subject.start(under_stress());
    class_builder source("Lazy");
    method_builder& f = source.static_method("f", "(I)I");
    const label start = f.here(), end = f.iload(0).iload(0).op(idiv, ireturn).here();
    f.op(athrow).handler(start, end, end, "Missing");
    java_class& type = vm.define(source);
    CHECK(vm.call<int>(type, "f", 3) == 1);
    vm.call(type, "f", 0);
    CHECK(vm.exception_class() == "java.lang.NoClassDefFoundError");
}

JVMKIT_VM_TEST("a finally subroutine runs on both ways out") {
    test_vm vm = subject.start(under_stress());
    class_builder source("Finally");
    method_builder& f = source.static_field("runs", "I").static_method("f", "(I)I");
    const label start = f.here(), subroutine = f.new_label();
    const label end = f.push_int(8).iload(0).op(idiv).istore(1).here();
    const label caught = f.branch(jsr, subroutine).iload(1).op(ireturn).here();
    f.astore(1).branch(jsr, subroutine).aload(1).op(athrow).handler(start, end, caught);
    f.bind(subroutine).astore(2).construct("java/lang/Object").op(pop).field(getstatic, "Finally", "runs", "I");
    f.op(iconst_1, iadd).field(putstatic, "Finally", "runs", "I").local(ret, 2);
    java_class& type = vm.define(source);
    CHECK(vm.call<int>(type, "f", 2) == 4);
    vm.call(type, "f", 0);
    CHECK(vm.take_error() == "java.lang.ArithmeticException: / by zero");
    CHECK(read_field(vm.thread(), {}, vm.field_of(type, "runs")).as<int>() == 2);
}

JVMKIT_VM_TEST("endless recursion overflows the stack, and leaves the thread usable") {
    test_vm vm = subject.start();
    class_builder source("Deep");
    source.static_method("direct", "()V").invoke(invokestatic, "Deep", "direct", "()V").op(return_);
    source.static_method("nested", "()V").invoke(invokestatic, "Deep", "call_back", "()V").op(return_);
    source.method("call_back", "()V", access_flags::static_ | access_flags::native);
    vm.library().add_native("Deep.call_back", [](java_thread& thread, method& self, const slot*) {
        call(thread, test_vm::method_of(*self.holder, "nested"));
        return slot{};
    });
    java_class& type = vm.define(source);
    const address bottom = vm.thread().frames_top;
    for (const std::string_view name : {"direct", "nested", "direct"}) {
        vm.call(type, name);
        CHECK(vm.take_error() == "java.lang.StackOverflowError");
        CHECK(vm.thread().frames_top == bottom);
    }
}

JVMKIT_VM_TEST("a synchronized method releases its lock when it throws") {
    test_vm vm = subject.start(under_stress());
    class_builder source("Locked");
    source.method("f", "()V", static_synchronized).op(aconst_null, athrow);
    java_class& type = vm.define(source);
    vm.call(type, "f");
    CHECK(vm.take_error() == "java.lang.NullPointerException");
    CHECK_FALSE(holds_monitor(vm.thread(), *type.mirror));
}

JVMKIT_VM_TEST("synchronized methods exclude each other") {
    test_vm vm = subject.start();
    class_builder source("Counter");
    method_builder& bump = source.static_field("count", "I").method("bump", "()V", static_synchronized);
    bump.field(getstatic, "Counter", "count", "I").construct("java/lang/Object").op(pop, iconst_1, iadd);
    bump.field(putstatic, "Counter", "count", "I").op(return_);
    java_class& type = vm.define(source);
    vm.call(type, "bump");
    vm.run_threads(4, [&](java_thread& thread, int) {
        for (int i = 0; i < 5000; ++i)
            call(thread, test_vm::method_of(type, "bump"));
    });
    CHECK(read_field(vm.thread(), {}, vm.field_of(type, "count")).as<int>() == 20001);
}

JVMKIT_VM_TEST("a loop with no calls stops for a collection") {
    test_vm vm = subject.start();
    class_builder source("Spin");
    source.field("state", "I", access_flags::static_ | access_flags::volatile_);
    method_builder& spin = source.static_method("spin", "()V");
    const label top = spin.op(iconst_1).field(putstatic, "Spin", "state", "I").here();
    spin.field(getstatic, "Spin", "state", "I").branch(ifne, top).op(return_);
    java_class& type = vm.define(source);
    REQUIRE(initialize_class(vm.thread(), type));
    const field& state = vm.field_of(type, "state");
    const auto before = vm.vm().heap->usage().collections;
    vm.run_threads(2, [&](java_thread& thread, int number) {
        if (number == 0)
            return call(thread, test_vm::method_of(type, "spin"));
        while (read_field(thread, {}, state).as<int>() == 0)
            poll(thread);
        thread.vm->heap->collect(thread, "test");
        write_field(thread, {}, state, {});
    });
    CHECK(vm.vm().heap->usage().collections > before);
}

JVMKIT_VM_TEST("calling malformed code throws VerifyError") {
    test_vm vm = subject.start();
    class_builder source("Bad");
    source.static_method("f", "()V").op(pop, return_);
    vm.call(vm.define(source), "f");
    CHECK(vm.take_error() == "java.lang.VerifyError: (class: Bad, method: f signature: ()V) Operand stack underflow");
}

} // namespace
} // namespace jvmkit::testing
