// What verified code still relies on at run time: loaders that agree on names, and receivers of the right interface.

#include "verifying.hpp"

#include <jvmkit/runtime/class_registry.hpp>

namespace jvmkit::testing {
namespace {

/// The boot loader has a `Token`, and a class and an interface whose members mention it.
struct sharing : verifying {
    sharing() {
        class_builder library("Library"), service("Service");
        library.static_field("shared", "[LToken;").static_method("give", "()LToken;").op(op::aconst_null, op::areturn);
        library.method("take", "(LToken;)V").op(op::return_);
        service.as_interface().method("take", "(LToken;)V", access_flags::public_ | access_flags::abstract);
        vm.define(token);
        vm.define(library);
        vm.define(service);
    }

    /// Has the Java loader define its own `Token` before or after a use, and gives the first error.
    std::string clash(const std::function<void()>& use) {
        const bool defined_first = GENERATE(true, false);
        if (defined_first)
            vm.define(token, &loader);
        use();
        CHECK(vm.thread().failed() == defined_first);
        if (!defined_first)
            vm.try_define(token, &loader);
        return vm.take_error();
    }

    class_builder token{"Token"};
};

constexpr const char* violation = "java.lang.LinkageError: loader constraint violation";

} // namespace

TEST_CASE_METHOD(sharing, "a reference to another loader's member binds the names in its type", "[constraints]") {
    class_builder user("User");
    user.static_method("call", "()V").invoke(op::invokestatic, "Library", "give", "()LToken;").op(op::return_);
    user.static_method("read", "()V").field(op::getstatic, "Library", "shared", "[LToken;").op(op::return_);
    const char* const use = GENERATE("call", "read");
    CHECK_THAT(clash([&] { vm.call(vm.define(user, &loader), use); }), Contains(violation));
}

TEST_CASE_METHOD(sharing, "so does overriding or implementing a method", "[constraints]") {
    const bool overrides = GENERATE(true, false);
    class_builder heir("Heir", overrides ? "Library" : "java/lang/Object");
    if (!overrides)
        heir.implements("Service");
    heir.method("take", "(LToken;)V").op(op::return_);
    CHECK_THAT(clash([&] { link_class(vm.thread(), vm.define(heir, &loader)); }), Contains(violation));
}

TEST_CASE_METHOD(sharing, "constraints are transitive", "[constraints]") {
    loader_constraints& constraints = vm.vm().classes->constraints;
    class_loader &second = vm.new_loader(), &third = vm.new_loader(), &fourth = vm.new_loader();
    REQUIRE(constraints.impose("Token", loader, second));
    REQUIRE(constraints.impose("Token", third, fourth));
    REQUIRE(constraints.impose("Token", second, third));
    vm.define(token, &loader);
    CHECK_FALSE(constraints.impose("Token", fourth, vm.vm().classes->boot_loader()));
    CHECK_FALSE(vm.try_define(token, &fourth));
    CHECK_THAT(vm.take_error(), Contains(violation));
}

TEST_CASE_METHOD(verifying, "invokeinterface needs a receiver of the interface that it names", "[constraints]") {
    class_builder upper("Upper"), lower("Lower"), partial("Partial"), whole("Whole");
    upper.version(61).as_interface().method("inherited", "()I").push_int(1).op(op::ireturn);
    lower.version(61).as_interface().implements("Upper");
    lower.method("secret", "()I", access_flags::private_).push_int(1).op(op::ireturn);
    const char* const name = GENERATE("inherited", "secret", "hashCode");
    lower.static_method("call", "(LLower;)I")
        .aload(0)
        .invoke(op::invokeinterface, "Lower", name, "()I")
        .op(op::ireturn);
    vm.define(upper);
    java_class& caller = vm.define(lower);
    REQUIRE(initialize_class(vm.thread(), caller));

    vm.call(caller, "call", vm.instantiate(vm.define(whole.implements("Lower"))));
    CHECK(vm.take_error() == "");
    vm.call(caller, "call", vm.instantiate(vm.define(partial.implements("Upper"))));
    CHECK_THAT(vm.take_error(), Contains("Class Partial does not implement the requested interface Lower"));
}

} // namespace jvmkit::testing
