// The rules that type checking and inference share, each tried on both.

#include "verifying.hpp"

#include <jvmkit/runtime/loading.hpp>

namespace jvmkit::testing {

TEST_CASE_METHOD(verifying, "a rejection names the method, the offset and the types", "[verify]") {
    CHECK(link(GENERATE(49, 61), "(Ljava/lang/String;)[I", [](auto& m) { m.aload(0).op(op::areturn); }) ==
          "java.lang.VerifyError: Bad type on operand stack: expected int[], found java.lang.String, in "
          "C0.m(Ljava/lang/String;)[I at offset 2 (areturn)");
}

TEST_CASE_METHOD(verifying, "the stack and the locals hold whole values within their limits", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto run = [&](auto... code) { return link(version, "(J)V", [&](auto& m) { m.op(code..., op::return_); }); };
    CHECK(run(op::lload_0, op::iconst_0, op::dup_x2, op::pop, op::dup2_x1, op::lstore_0, op::ineg) == "");
    CHECK_THAT(run(op::pop), Contains("underflow"));
    CHECK_THAT(run(op::lload_0, op::pop), Contains("split"));
    CHECK_THAT(run(op::lload_0, op::iconst_0, op::swap), Contains("split"));
    CHECK_THAT(run(op::lload_0, op::dneg), Contains("expected double, found long"));
    CHECK_THAT(run(op::iconst_0, op::istore_1, op::lload_0), Contains("local variable 0"));
    CHECK_THAT(run(op::lload_0, op::lstore_1), Contains("Illegal local variable number 1"));
    CHECK_THAT(link(version, "()V", [](auto& m) { m.max_stack(1).op(op::dconst_0, op::return_); }),
               Contains("overflow"));
    CHECK_THAT(link(version, "()V", [](auto& m) { m.op(op::nop); }), Contains("falls off"));
}

TEST_CASE_METHOD(verifying, "assignability follows classes and arrays, and trusts interfaces", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto converts = [&](const std::string& from, const std::string& to) {
        return link(version, "(" + from + ")" + to, [](auto& m) { m.aload(0).op(op::areturn); }).empty();
    };
    CHECK(converts("LLeft;", "Lp/Base;"));
    CHECK(converts("[[LLeft;", "[[Lp/Base;"));
    CHECK(converts("LLeft;", "LFace;"));
    CHECK(converts("[[I", "[Ljava/lang/Cloneable;"));
    CHECK_FALSE(converts("LLeft;", "LRight;"));
    CHECK_FALSE(converts("[I", "LFace;"));
    CHECK_FALSE(converts("[I", "[Ljava/lang/Object;"));
    CHECK_FALSE(converts("[Z", "[B"));
}

TEST_CASE_METHOD(verifying, "only the classes that assignability needs are loaded", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto pass_on = [](auto& m) { m.aload(0).op(op::areturn); };
    CHECK(link(version, "(LGone;)LGone;", pass_on) == "");
    CHECK(link(version, "([LGone;)[Ljava/lang/Object;", pass_on) == "");
    CHECK(link(version, "(LGone;)LFace;", pass_on) == "");
    CHECK_THAT(link(version, "(LGone;)LLeft;", pass_on), Contains("NoClassDefFoundError: Gone"));
}

TEST_CASE_METHOD(verifying, "an object is constructed once, by its own class, before use", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto make = [&](std::initializer_list<const char*> constructors) {
        return link(version, "()Ljava/lang/Object;", [&](auto& m) {
            m.type(op::new_, "Left");
            for (const char* holder : constructors)
                m.op(op::dup).invoke(op::invokespecial, holder, "<init>", "()V");
            m.op(op::areturn);
        });
    };
    CHECK(make({"Left"}) == "");
    CHECK_THAT(make({}), Contains("found uninitialized object from offset 0"));
    CHECK_THAT(make({"Left", "Left"}), Contains("expected an uninitialized object"));
    CHECK_THAT(make({"p/Base"}), Contains("constructor of p.Base on Left"));

    class_builder hasty("Hasty");
    hasty.version(version).method("<init>", "()V").op(op::return_);
    CHECK_THAT(link(hasty), Contains("must call super"));
}

TEST_CASE_METHOD(verifying, "a protected member of another package is only for a class's own instances", "[verify]") {
    const unsigned version = GENERATE(49, 61);
    const auto read = [&](const std::string& receiver, const char* name) {
        return link(version, "(" + receiver + ")I",
                    [&](auto& m) { m.aload(0).field(op::getfield, "p/Base", name, "I").op(op::ireturn); });
    };
    CHECK(read("LC0;", "guarded") == "");
    CHECK(read("LLeft;", "open") == "");
    CHECK_THAT(read("LLeft;", "guarded"), Contains("protected member p.Base.guarded through Left"));
}

TEST_CASE_METHOD(verifying, "a hidden class is not the class that its name means in a descriptor", "[verify]") {
    class_builder source("Left");
    source.field("f", "I")
        .static_method("m", "(LLeft;)I")
        .aload(0)
        .field(op::getfield, "Left", "f", "I")
        .op(op::ireturn);
    const std::vector<std::byte> bytes = source.build();
    java_class* hidden = define_class(vm.thread(), loader, {.bytes = bytes, .name = {}, .source = {}, .hidden = true});
    CHECK_FALSE(link_class(vm.thread(), *hidden));
    CHECK_THAT(vm.take_error(), Contains("VerifyError"));
}

TEST_CASE("the options say whose classes are verified, and a rejection sticks", "[verify]") {
    vm_options options;
    options.verification = GENERATE(verification_scope::none, verification_scope::remote, verification_scope::all);
    verifying on(options);
    class_builder bad("Bad"), heir("Heir", "Bad");
    bad.static_method("m", "()V").op(op::pop, op::return_);
    CHECK(link_class(on.vm.thread(), on.vm.define(bad)) == (options.verification != verification_scope::all));
    on.vm.take_error();

    const std::string error = on.link(bad);
    CHECK(error.empty() == (options.verification == verification_scope::none));
    CHECK(on.link(heir) == error);
}

} // namespace jvmkit::testing
