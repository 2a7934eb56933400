// The ways into and out of compiled code.

#include "common.hpp"

#include <jit/method_history.hpp>
#include <jit/runtime/compiled_method.hpp>

#include <cstring>

namespace jvmkit::testing {
namespace {

using enum bytecode;
using Catch::StartsWith;

const jit::method_history& history_of(java_class& type, std::string_view name) {
    return *jit::method_history::of(*test_vm::method_of(type, name).code);
}

TEST_CASE("a check that fails in inlined code throws, and is compiled to throw once it keeps failing", "[jit]") {
    jit_vm vm;
    class_builder source("Check");
    source.static_method("inner", "(I)I").push_int(100).iload(0).op(idiv, ireturn);
    method_builder& outer = source.static_method("outer", "(IJ)I");
    const label start = outer.here();
    outer.iload(0).invoke(invokestatic, "Check", "inner", "(I)I").op(ireturn);
    const label caught = outer.here();
    outer.op(pop, lload_1, l2i, ireturn).handler(start, caught, caught, "java/lang/ArithmeticException");
    java_class& type = vm.define(source);

    REQUIRE(vm.warm_up(type, "outer", 5, std::int64_t{9}) == 20);
    for (std::int64_t round = 0; round < 200 || history_of(type, "outer").compilations < 2; ++round)
        REQUIRE(vm.call<int>(type, "outer", 0, round) == round);
    CHECK(vm.take_error().empty());
    CHECK(occurrences(vm.ir_of(type, "outer"), "call_runtime") == 1);
}

/// Gives its receiver; or, if asked, an instance of a new subclass that overrides `value`.
slot make_subclass(java_thread& /*thread*/, method& called, const slot* arguments) {
    if (arguments[1].as<int>() == 0)
        return arguments[0];
    class_builder derived("Derived", "Base");
    derived.method("value", "()I").op(iconst_2, ireturn);
    auto& vm = *static_cast<jit_vm*>(called.native_data.load());
    return slot::of(vm.instantiate(vm.define(derived)));
}

TEST_CASE("a class that breaks an assumption deoptimizes the frames that rely on it", "[jit]") {
    jit_vm vm;
    class_builder base("Base");
    base.method("value", "()I").op(iconst_1, ireturn);
    base.method("pick", "(I)LBase;", access_flags::public_ | access_flags::native);
    method_builder& f = base.static_method("f", "(LBase;I)I").push_int(40).aload(0).iload(1);
    f.invoke(invokevirtual, "Base", "pick", "(I)LBase;")
        .invoke(invokevirtual, "Base", "value", "()I")
        .op(iadd, ireturn);
    java_class& type = vm.define(base);
    test_vm::method_of(type, "pick").native = make_subclass;
    test_vm::method_of(type, "pick").native_data = &vm;

    const rooted object(vm.thread(), vm.instantiate(type));
    REQUIRE(vm.warm_up(type, "f", *object, 0) == 41);
    CHECK(vm.call<int>(type, "f", *object, 1) == 42);
    CHECK_FALSE(test_vm::method_of(type, "f").compiled);
}

TEST_CASE("a long loop moves to compiled code with locals of every type", "[jit]") {
    jit_vm vm;
    class_builder source("Loop");
    method_builder& f = source.static_method("f", "(IDFJ)D");
    const label top = f.here();
    f.op(dload_1, fload_3, f2d, dadd, dstore_1).local(lload, 4).op(lconst_1, ladd).local(lstore, 4);
    f.iinc(0, -1).iload(0).branch(ifgt, top).op(dload_1).local(lload, 4).op(l2d, dadd, dreturn);
    java_class& type = vm.define(source);

    // One compilation is of the method, and the next of its loop.
    constexpr int rounds = 100'000'000;
    CHECK(vm.call<double>(type, "f", rounds, 0.25, 0.5F, std::int64_t{3}) == 0.25 + rounds * 1.5 + 3);
    CHECK(history_of(type, "f").compilations >= 2);
}

TEST_CASE("references in compiled frames survive collections", "[jit]") {
    jit_vm vm(1);
    class_builder source("Deep");
    method_builder& f = source.static_method("f", "(I)I");
    const label deeper = f.new_label();
    f.iload(0).new_array(value_type::int_).astore(1).iload(0).branch(ifne, deeper).op(iconst_0, ireturn).bind(deeper);
    f.iload(0).op(iconst_1, isub).invoke(invokestatic, "Deep", "f", "(I)I");
    f.aload(1).op(iconst_0, iaload, iadd).aload(1).op(arraylength, iadd, ireturn);
    java_class& type = vm.define(source);
    CHECK(vm.warm_up(type, "f", 20) == 210);
}

TEST_CASE("compiled recursion ends in StackOverflowError", "[jit]") {
    jit_vm vm;
    class_builder source("Endless");
    method_builder& f = source.static_method("f", "(I)I");
    const label done = f.new_label();
    f.iload(0).branch(ifeq, done).iload(0).op(iconst_1, isub).invoke(invokestatic, "Endless", "f", "(I)I");
    f.op(iconst_1, iadd, ireturn).bind(done).op(iconst_0, ireturn);
    java_class& type = vm.define(source);
    REQUIRE(vm.warm_up(type, "f", 10) == 10);
    vm.call<int>(type, "f", -1);
    CHECK_THAT(vm.take_error(), StartsWith("java.lang.StackOverflowError"));
    CHECK(vm.call<int>(type, "f", 3) == 3);
}

TEST_CASE("a loop with two entries compiles", "[jit]") {
    jit_vm vm;
    class_builder source("Irreducible");
    method_builder& f = source.static_method("f", "(II)I");
    const label second = f.new_label();
    f.iload(1).branch(ifne, second);
    const label first = f.here();
    f.iinc(1, 10).bind(second).iinc(1, 1).iinc(0, -1).iload(0).branch(ifgt, first).iload(1).op(ireturn);
    java_class& type = vm.define(source);
    REQUIRE(vm.call<int>(type, "f", 3, 5) == 28);
    CHECK(vm.warm_up(type, "f", 3, 0) == 33);
    CHECK(vm.call<int>(type, "f", 4, 5) == 39);
}

TEST_CASE("code names the addresses in it as patch sites", "[jit]") {
    jit_vm vm;
    class_builder source("Made");
    source.default_constructor().static_method("f", "()I").construct("Made").op(pop, iconst_1, ireturn);
    java_class& type = vm.define(source);
    vm.warm_up(type, "f");

    const jit::compiled_method& code = *history_of(type, "f").entry_code;
    const auto names_the_class = [&](const jit::patch_site& site) {
        metadata_id found = 0;
        std::memcpy(&found, code.begin + site.offset, sizeof found);
        return site.kind == jit::patch_site::kinds::metadata && found - site.addend == id_of(&type);
    };
    const metadata_id id = id_of(&type);
    const std::string_view bytes(reinterpret_cast<const char*>(code.begin), code.size);
    const std::size_t uses = occurrences(bytes, {reinterpret_cast<const char*>(&id), sizeof id});
    CHECK(uses > 0);
    CHECK(static_cast<std::size_t>(std::ranges::count_if(code.patches, names_the_class)) == uses);
}

} // namespace
} // namespace jvmkit::testing
