// Calls behave the same once their sites have learnt about their targets.

#include "common.hpp"

#include <jvmkit/code/form.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

/// Enough runs for a site to reach its final form, with every call below it.
constexpr int runs = 6;

form form_in(java_class& type, std::string_view name, std::size_t index) {
    return single_form(test_vm::method_of(type, name).code.load()->instructions[index]);
}

TEST_CASE("a folded getter reads its field, and still refuses null", "[calls]") {
    test_vm vm(each_configuration());
    class_builder source("Box");
    source.field("other", "J").field("value", "I");
    source.method("get", "()I", access_flags::final_).aload(0).field(getfield, "Box", "value", "I").op(ireturn);
    source.static_method("set", "(LBox;I)V").aload(0).iload(1).field(putfield, "Box", "value", "I").op(return_);
    source.static_method("f", "(LBox;)I").aload(0).invoke(invokevirtual, "Box", "get", "()I").op(ireturn);
    java_class& type = vm.define(source);
    const rooted box(vm.thread(), vm.instantiate(type));
    for (int i = 0; i < runs; ++i) {
        vm.call(type, "set", *box, -i);
        CHECK(vm.call<int>(type, "f", *box) == -i);
    }
    CHECK(form_in(type, "f", 0) == form::fold_getter_32);
    vm.call(type, "f", reference{});
    CHECK(vm.exception_class() == "java.lang.NullPointerException");
}

TEST_CASE("a method that reads a field of its argument is no getter", "[calls]") {
    test_vm vm(each_configuration());
    class_builder source("Box");
    source.field("value", "I");
    source.method("of", "(LBox;)I", access_flags::final_).aload(1).field(getfield, "Box", "value", "I").op(ireturn);
    source.static_method("f", "(LBox;)I").aload(0).aload(0).invoke(invokevirtual, "Box", "of", "(LBox;)I").op(ireturn);
    java_class& type = vm.define(source);
    for (int i = 0; i < runs; ++i)
        vm.call(type, "f", vm.instantiate(type));
    CHECK(form_in(type, "f", 0) == form::enter_direct);
}

TEST_CASE("a folded chain of empty constructors still registers finalizers", "[calls]") {
    test_vm vm(each_configuration());
    class_builder base("Base"), mortal("Mortal", "Base");
    vm.define(base.default_constructor());
    mortal.default_constructor().method("finalize", "()V").op(nop, return_);
    mortal.static_method("f", "()V").construct("Mortal").construct("Base").op(return_);
    java_class& type = vm.define(mortal);
    for (int i = 0; i < runs; ++i)
        vm.call(type, "f");
    CHECK(form_in(type, "f", 1) == form::fold_empty_constructor);
    CHECK(vm.library().registered_finalizers == runs);
}

TEST_CASE("a site that caches two receiver classes selects rightly for any number", "[calls]") {
    test_vm vm(each_configuration());
    class_builder base("Base");
    base.method("number", "()I").op(iconst_m1, ireturn);
    base.static_method("f", "(LBase;)I").aload(0).invoke(invokevirtual, "Base", "number", "()I").op(ireturn);
    java_class& caller = vm.define(base);
    std::vector<java_class*> receivers;
    for (const char* name : {"A", "B", "C", "D"}) {
        class_builder derived(name, "Base");
        derived.method("number", "()I").push_int(static_cast<int>(receivers.size())).op(ireturn);
        receivers.push_back(&vm.define(derived));
    }
    for (int i = 0; i < 4 * runs; ++i)
        CHECK(vm.call<int>(caller, "f", vm.instantiate(*receivers[i % 4])) == i % 4);
}

TEST_CASE("arguments arrive in order, however many there are", "[calls]") {
    test_vm vm(each_configuration());
    const int count = GENERATE(0, 1, 2, 3, 4, 5, 254, 255);
    const std::string descriptor = '(' + std::string(count, 'I') + ")I";
    class_builder source("Many");
    method_builder& callee = source.static_method("hash", descriptor).op(iconst_1);
    method_builder& caller = source.static_method("f", "()I").max_stack(256);
    std::uint32_t expected = 1;
    for (int i = 0; i < count; ++i) {
        callee.push_int(31).op(imul).iload(i).op(iadd);
        caller.push_int(i + 7);
        expected = expected * 31 + i + 7;
    }
    callee.op(ireturn);
    caller.invoke(invokestatic, "Many", "hash", descriptor).op(ireturn);
    java_class& type = vm.define(source);
    for (int i = 0; i < runs; ++i)
        CHECK(vm.call<std::uint32_t>(type, "f") == expected);
}

TEST_CASE("an exception from the middle of a superinstruction is caught where it belongs", "[calls]") {
    test_vm vm(each_configuration());
    class_builder source("Holder");
    source.field("items", "[I");
    method_builder& f = source.static_method("f", "(LHolder;)I");
    const label start = f.aload(0).field(getfield, "Holder", "items", "[I").here();
    const label end = f.op(arraylength, ireturn).here();
    f.op(pop, iconst_m1, ireturn).handler(start, end, end);
    java_class& type = vm.define(source);
    for (int i = 0; i < runs; ++i)
        CHECK(vm.call<int>(type, "f", vm.instantiate(type)) == -1);
    vm.call(type, "f", reference{});
    CHECK(vm.exception_class() == "java.lang.NullPointerException");
}

} // namespace
} // namespace jvmkit::testing
