// Each optimization fires where it may, and not where it may not.

#include "common.hpp"

#include <random>

namespace jvmkit::testing {
namespace {

using enum bytecode;
using Catch::Contains;

method_builder& get_x(method_builder& code, unsigned local) {
    return code.aload(local).field(getfield, "Box", "x", "I");
}

class_builder& with_field(class_builder& box) {
    box.default_constructor().field("x", "I");
    return box;
}

TEST_CASE("a small method is inlined, and its constants folded", "[jit]") {
    jit_vm vm;
    class_builder source("Fold");
    source.static_method("twice", "(I)I").iload(0).op(iconst_2, imul, ireturn);
    source.static_method("f", "()I").push_int(21).invoke(invokestatic, "Fold", "twice", "(I)I").op(ireturn);
    java_class& type = vm.define(source);
    REQUIRE(vm.call<int>(type, "f") == 42);
    CHECK_THAT(vm.ir_of(type, "f"), Contains("return_ 42") && !Contains("call"));
}

TEST_CASE("a field is loaded and checked once, unless a store may have changed it", "[jit]") {
    jit_vm vm;
    class_builder box("Box");
    get_x(get_x(with_field(box).static_method("plain", "(LBox;)I"), 0), 0).op(iadd, ireturn);
    method_builder& aliased = get_x(box.static_method("aliased", "(LBox;LBox;)I"), 0);
    get_x(aliased.aload(1).op(iconst_5).field(putfield, "Box", "x", "I"), 0).op(iadd, ireturn);
    java_class& type = vm.define(box);
    const rooted object(vm.thread(), vm.instantiate(type));
    REQUIRE(vm.call<int>(type, "aliased", *object, *object) == 5);
    REQUIRE(vm.call<int>(type, "plain", *object) == 10);

    CHECK(occurrences(vm.ir_of(type, "plain"), "heap_load") == 1);
    CHECK(occurrences(vm.ir_of(type, "plain"), "guard") == 1);
    CHECK(occurrences(vm.ir_of(type, "aliased"), "heap_load") == 2);
}

TEST_CASE("a load leaves a loop that does not write its field", "[jit]") {
    const bool writes = GENERATE(false, true);
    jit_vm vm;
    class_builder box("Box");
    method_builder& f = with_field(box).static_method("f", "(LBox;I)I").op(iconst_0).istore(2);
    const label top = f.here();
    get_x(f, 0).iload(2).op(iadd).istore(2);
    if (writes)
        f.aload(0).iload(1).field(putfield, "Box", "x", "I");
    f.iinc(1, -1).iload(1).branch(ifgt, top).iload(2).op(ireturn);
    java_class& type = vm.define(box);
    REQUIRE(vm.call<int>(type, "f", vm.instantiate(type), 3) == (writes ? 5 : 0));

    const std::string ir = vm.ir_of(type, "f");
    CHECK(ir.find("guard") < ir.find("phi"));
    CHECK((ir.find("heap_load") < ir.find("phi")) == !writes);
}

TEST_CASE("a branch is compiled once it has been taken", "[jit]") {
    jit_vm vm;
    class_builder source("Prune");
    method_builder& f = source.static_method("f", "(I)I");
    const label negative = f.new_label();
    f.iload(0).branch(iflt, negative).op(iconst_1, ireturn).bind(negative).push_int(77).op(ireturn);
    java_class& type = vm.define(source);

    REQUIRE(vm.call<int>(type, "f", 3) == 1);
    CHECK_THAT(vm.ir_of(type, "f"), Contains("guard >=") && !Contains("return_ 77"));
    REQUIRE(vm.call<int>(type, "f", -3) == 77);
    CHECK_THAT(vm.ir_of(type, "f"), !Contains("guard") && Contains("return_ 77"));
}

TEST_CASE("division by a constant needs no division, and agrees with it", "[jit]") {
    const int divisor = GENERATE(1, -1, 2, 3, -7, 10, 64, -4096, 641, 1000003, INT32_MAX, INT32_MIN + 1);
    jit_vm vm;
    class_builder source("Divide");
    source.static_method("narrow", "(I)I").iload(0).push_int(divisor).op(idiv, ireturn);
    source.static_method("wide", "(J)J").op(lload_0).push_int(divisor).op(i2l, lrem, lreturn);
    java_class& type = vm.define(source);
    vm.warm_up(type, "narrow", 1);
    vm.warm_up<std::int64_t>(type, "wide", std::int64_t{1});
    CHECK_THAT(vm.ir_of(type, "narrow") + vm.ir_of(type, "wide"), !Contains("= divide") && !Contains("remainder"));

    std::mt19937_64 random(static_cast<unsigned>(divisor));
    for (int round = 0; round < 500; ++round) {
        const std::int64_t wide = round == 0 ? INT64_MIN + 1 : static_cast<std::int64_t>(random()) >> round % 64;
        const int narrow = round == 0 ? INT32_MIN : static_cast<int>(wide);
        REQUIRE(vm.call<int>(type, "narrow", narrow) == static_cast<int>(std::int64_t{narrow} / divisor));
        REQUIRE(vm.call<std::int64_t>(type, "wide", wide) == wide % divisor);
    }
}

} // namespace
} // namespace jvmkit::testing
