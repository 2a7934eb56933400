#include <jvmkit/testing/suites/vm_test.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

JVMKIT_VM_TEST("fields, statics and elements keep only what their type holds") {
    test_vm vm = subject.start();
    const auto [type, load, store, expected] = GENERATE(table<value_type, bytecode, bytecode, int>({
        {value_type::boolean, baload, bastore, 0},
        {value_type::byte, baload, bastore, -2},
        {value_type::char_, caload, castore, 0x80FE},
        {value_type::short_, saload, sastore, -0x7F02},
        {value_type::int_, iaload, iastore, 0x180FE},
    }));
    const std::uint16_t flags = GENERATE(0, access_flags::volatile_);
    const std::string name(1, descriptor_char(type));
    class_builder source("Box");
    source.default_constructor().field("own", name, flags).field("shared", name, flags | access_flags::static_);
    method_builder& own = source.static_method("own", "(I)I").construct("Box").op(bytecode::dup).iload(0);
    own.field(putfield, "Box", "own", name).field(getfield, "Box", "own", name).op(ireturn);
    method_builder& shared = source.static_method("shared", "(I)I").iload(0);
    shared.field(putstatic, "Box", "shared", name).field(getstatic, "Box", "shared", name).op(ireturn);
    method_builder& element = source.static_method("element", "(I)I").op(iconst_2).new_array(type);
    element.op(iconst_1, bytecode::dup2).iload(0).op(store, load, ireturn);
    java_class& box = vm.define(source);
    for (const std::string_view method : {"own", "shared", "element"})
        CHECK(vm.call<slot>(box, method, 0x180FE).bits == slot::of(expected).bits);
}

JVMKIT_VM_TEST("failed checks throw what java throws") {
    test_vm vm = subject.start(under_stress());
    int classes = 0;
    const auto error = [&](auto write) {
        class_builder source("Check" + std::to_string(classes++));
        write(source.static_method("f", "()V")).op(return_);
        vm.call(vm.define(source), "f");
        return vm.take_error();
    };
    using code = method_builder&;
    CHECK(error([](code m) -> code { return m.op(aconst_null, iconst_0, iaload); }) ==
          "java.lang.NullPointerException");
    CHECK(error([](code m) -> code { return m.op(iconst_2).new_array(value_type::int_).op(iconst_m1, iaload); }) ==
          "java.lang.ArrayIndexOutOfBoundsException: Index -1 out of bounds for length 2");
    CHECK(error([](code m) -> code { return m.op(iconst_m1).type(anewarray, "java/lang/String"); }) ==
          "java.lang.NegativeArraySizeException: -1");
    CHECK(error([](code m) -> code { return m.op(iconst_1, iconst_m1).multi_new_array("[[I", 2); }) ==
          "java.lang.NegativeArraySizeException: -1");
    CHECK(error([](code m) -> code {
              return m.op(iconst_1).type(anewarray, "java/lang/Class").op(iconst_0).push_string("s").op(aastore);
          }) == "java.lang.ArrayStoreException: java.lang.String");
    CHECK(error([](code m) -> code {
              return m.push_string("s").type(checkcast, "java/lang/Cloneable");
          }).starts_with("java.lang.ClassCastException: class java.lang.String cannot be cast to"));
    CHECK(error([](code m) -> code {
              return m.push_string("s").op(monitorexit);
          }).starts_with("java.lang.IllegalMonitorStateException"));
    CHECK(error([](code m) -> code {
              return m.op(aconst_null).type(checkcast, "Missing").type(instanceof, "Missing");
          }) == "");
}

JVMKIT_VM_TEST("references in every frame survive moving collections") {
    test_vm vm = subject.start(under_stress());
    class_builder source("Tree");
    source.default_constructor().field("left", "LTree;").field("right", "LTree;");
    method_builder& make = source.static_method("make", "(I)LTree;");
    method_builder& count = source.static_method("count", "(LTree;)I");
    const label inner = make.new_label(), present = count.new_label();
    make.iload(0).branch(ifne, inner).op(aconst_null, areturn).bind(inner).construct("Tree").iinc(0, -1);
    count.aload(0).branch(ifnonnull, present).op(iconst_0, ireturn).bind(present).op(iconst_1);
    for (const std::string_view side : {"left", "right"}) {
        make.op(bytecode::dup).iload(0).invoke(invokestatic, "Tree", "make", "(I)LTree;");
        make.field(putfield, "Tree", side, "LTree;");
        count.aload(0)
            .field(getfield, "Tree", side, "LTree;")
            .invoke(invokestatic, "Tree", "count", "(LTree;)I")
            .op(iadd);
    }
    make.op(areturn);
    count.op(ireturn);
    java_class& tree = vm.define(source);
    CHECK(vm.call<int>(tree, "count", vm.call<reference>(tree, "make", 6)) == 63);
}

JVMKIT_VM_TEST("only objects with finalizers are registered") {
    test_vm vm = subject.start();
    class_builder source("Mortal");
    source.default_constructor().method("finalize", "()V").op(nop, return_);
    source.static_method("f", "()V").construct("Mortal").construct("java/lang/Object").op(return_);
    vm.call(vm.define(source), "f");
    CHECK(vm.library().registered_finalizers == 1);
}

} // namespace
} // namespace jvmkit::testing
