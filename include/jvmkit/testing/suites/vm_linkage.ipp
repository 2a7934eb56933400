#include <jvmkit/testing/suites/vm_test.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/strings.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

constexpr std::uint16_t public_abstract = access_flags::public_ | access_flags::abstract;

JVMKIT_VM_TEST("each kind of call selects the right method") {
    test_vm vm = subject.start();
    class_builder shape("Shape"), base("Base"), derived("Derived", "Base");
    shape.version(52).as_interface().method("sides", "()I", public_abstract);
    shape.method("corners", "()I").op(iconst_4, ireturn);
    base.implements("Shape").default_constructor().method("sides", "()I").op(iconst_1, ireturn);
    derived.default_constructor().method("sides", "()I").op(iconst_2, ireturn);
    derived.method("hashCode", "()I").op(iconst_5, ireturn);
    const auto caller = [&](std::string_view name, bytecode op, std::string_view owner, std::string_view callee) {
        derived.static_method(name, "()I").construct("Derived").invoke(op, owner, callee, "()I").op(ireturn);
    };
    caller("virtual", invokevirtual, "Base", "sides");
    caller("interface", invokeinterface, "Shape", "sides");
    caller("special", invokespecial, "Base", "sides");
    caller("default", invokevirtual, "Base", "corners");
    caller("of_object", invokeinterface, "Shape", "hashCode");
    vm.define(shape);
    vm.define(base);
    java_class& type = vm.define(derived);
    for (int round = 0; round < 2; ++round) {
        CHECK(vm.call<int>(type, "virtual") == 2);
        CHECK(vm.call<int>(type, "interface") == 2);
        CHECK(vm.call<int>(type, "special") == 1);
        CHECK(vm.call<int>(type, "default") == 4);
        CHECK(vm.call<int>(type, "of_object") == 5);
    }
}

JVMKIT_VM_TEST("linkage checks fail on every execution") {
    test_vm vm = subject.start();
    class_builder target("Target"), source("User");
    target.flags(public_abstract).field("own", "I").method("work", "()V", public_abstract);
    target.field("fixed", "I", access_flags::public_ | access_flags::static_ | access_flags::final_);
    source.static_method("field", "()I").field(getstatic, "Target", "own", "I").op(ireturn);
    source.static_method("method", "()V").invoke(invokestatic, "Target", "work", "()V").op(return_);
    source.static_method("final", "()V").op(iconst_1).field(putstatic, "Target", "fixed", "I").op(return_);
    source.static_method("new", "()V").type(new_, "Target").op(return_);
    vm.define(target);
    java_class& user = vm.define(source);
    const auto error = [&](std::string_view name) { return vm.call(user, name), vm.take_error(); };
    for (int round = 0; round < 2; ++round) {
        CHECK(error("field") == "java.lang.IncompatibleClassChangeError: Expected static field Target.own");
        CHECK(error("method") == "java.lang.IncompatibleClassChangeError: Expected static method 'void Target.work()'");
        CHECK(error("final").starts_with("java.lang.IllegalAccessError: Update to static final field Target.fixed"));
        CHECK(error("new") == "java.lang.InstantiationError: Target");
    }
}

JVMKIT_VM_TEST("a site is not quickened until its class is initialized") {
    test_vm vm = subject.start();
    class_builder doomed("Doomed"), source("User");
    source.static_method("read", "()I").field(getstatic, "Doomed", "value", "I").op(ireturn);
    doomed.static_field("value", "I")
        .static_method("<clinit>", "()V")
        .invoke(invokestatic, "User", "read", "()I")
        .op(aconst_null, athrow);
    vm.define(doomed);
    java_class& user = vm.define(source);
    vm.call(user, "read");
    CHECK(vm.take_error() == "java.lang.ExceptionInInitializerError <- java.lang.NullPointerException");
    vm.call(user, "read");
    CHECK(vm.exception_class() == "java.lang.NoClassDefFoundError");
}

/// Links a site to the caller's `target`, with a string as the appendix, except that the first attempt fails.
class linking_library : public test_library {
public:
    linked_call link_call_site(java_thread& thread, java_class& caller, std::uint16_t) override {
        if (attempts++ != 0)
            return {&test_vm::method_of(caller, "target"), jvmkit::new_string(thread, "appendix")};
        throw_new(thread, "java/lang/BootstrapMethodError", "first");
        return {};
    }

    int attempts = 0;
};

JVMKIT_VM_TEST("each invokedynamic site links once, for better or worse") {
    test_vm vm = subject.start(under_stress(), std::make_unique<linking_library>());
    class_builder source("Dynamic");
    source.version(52).static_method("target", "(JLjava/lang/String;)Ljava/lang/String;").aload(2).op(areturn);
    const std::uint16_t bootstrap = source.bootstrap_method(source.pool().method_handle(
        classfile::reference_kind::invoke_static, source.pool().method_ref("Dynamic", "unused", "()V")));
    for (const std::string_view name : {"unlucky", "lucky"})
        source.static_method(name, "()Ljava/lang/String;")
            .op(lconst_1)
            .invoke_dynamic(bootstrap, "site", "(J)Ljava/lang/String;")
            .op(areturn);
    java_class& type = vm.define(source);
    for (int round = 0; round < 2; ++round) {
        vm.call(type, "unlucky");
        CHECK(vm.take_error() == "java.lang.BootstrapMethodError: first");
        CHECK(string_text(vm.thread(), vm.call<reference>(type, "lucky")) == "appendix");
    }
    CHECK(static_cast<linking_library&>(vm.library()).attempts == 2);
}

} // namespace
} // namespace jvmkit::testing
