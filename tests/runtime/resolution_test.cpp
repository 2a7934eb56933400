#include "class_shapes.hpp"

#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/strings.hpp>

namespace jvmkit::testing {
namespace {

/// Defines `source`, and resolves in it a field, or a method if the descriptor is one's.
std::string error_of(test_vm& vm, auto&& source, std::string_view owner, std::string_view name,
                     std::string_view descriptor) {
    if (descriptor.starts_with('(')) {
        const std::uint16_t index = source.pool().method_ref(owner, name, descriptor);
        resolve_method(vm.thread(), vm.define(source), index);
    } else {
        const std::uint16_t index = source.pool().field_ref(owner, name, descriptor);
        resolve_field(vm.thread(), vm.define(source), index);
    }
    return vm.take_error();
}

} // namespace

TEST_CASE("a failed reference keeps failing after its class appears", "[resolution]") {
    test_vm vm(GENERATE(from_range(configurations())));
    modern_class source("A");
    const std::uint16_t index = source.pool().class_("Late");
    java_class& referrer = vm.define(source);
    CHECK_FALSE(resolve_class(vm.thread(), referrer, index));
    CHECK(vm.take_error() == "java.lang.NoClassDefFoundError: Late");
    vm.define(built(modern_class("Late")));
    vm.collect();
    CHECK_FALSE(resolve_class(vm.thread(), referrer, index));
    CHECK(vm.take_error() == "java.lang.NoClassDefFoundError: Late");
    CHECK_FALSE(resolved_entry<java_class>(referrer, index));
}

TEST_CASE("a reference to what is not there names it", "[resolution]") {
    test_vm vm;
    vm.define(modern_class("p/T").field("f", "I"));
    vm.define(built(modern_interface("p/Face")));
    CHECK(error_of(vm, modern_class("A"), "p/T", "f", "J") == "java.lang.NoSuchFieldError: f");
    CHECK(error_of(vm, modern_class("B"), "p/T", "m", "([I)V") == "java.lang.NoSuchMethodError: 'void p.T.m(int[])'");
    CHECK(error_of(vm, modern_class("C"), "p/Face", "m", "()V") ==
          "java.lang.IncompatibleClassChangeError: Found interface p.Face, but class was expected");
    CHECK(error_of(vm, modern_class("D"), "java/lang/Class", "data", "Ljava/lang/Object;") ==
          "java.lang.NoSuchFieldError: data");
    CHECK_FALSE(resolve_field(vm.thread(), vm.load("A"), 60000));
    CHECK(vm.exception_class() == "java.lang.VerifyError");
}

TEST_CASE("access follows packages, subclasses and nests", "[resolution]") {
    test_vm vm;
    modern_class target("p/T");
    target.field("secret", "I", access_flags::private_)
        .field("guarded", "I", access_flags::protected_)
        .field("local", "I", 0);
    vm.define(listing(target, "NestMembers", {"p/Mate"}));
    vm.define(built(modern_class("q/Sibling", "p/T")));
    vm.define(modern_class("p/Local").flags(0));
    const auto claiming_nest = [](class_builder&& source) -> class_builder& {
        return source.attribute("NestHost", classfile::byte_writer().u2(source.pool().class_("p/T")));
    };
    const std::string denied = "java.lang.IllegalAccessError: ";

    CHECK(error_of(vm, modern_class("p/A"), "p/T", "local", "I") == "");
    CHECK(error_of(vm, modern_class("q/A"), "p/T", "local", "I") ==
          denied + "class q.A tried to access field p.T.local");
    CHECK(error_of(vm, modern_class("q/B", "p/T"), "p/T", "guarded", "I") == "");
    CHECK(error_of(vm, modern_class("q/C", "p/T"), "q/Sibling", "guarded", "I") ==
          denied + "class q.C tried to access protected field p.T.guarded");
    CHECK(error_of(vm, claiming_nest(modern_class("p/Mate")), "p/T", "secret", "I") == "");
    CHECK(error_of(vm, claiming_nest(modern_class("p/Liar")), "p/T", "secret", "I") ==
          denied + "class p.Liar tried to access private field p.T.secret");
    CHECK(error_of(vm, modern_class("q/D"), "[I", "clone", "()Ljava/lang/Object;") == "");
    CHECK(error_of(vm, modern_class("q/E"), "[Lp/Local;", "hashCode", "()I") ==
          denied + "failed to access class p.Local from class q.E");

    vm.define(built(modern_class("Magic"))).privileged = true;
    CHECK(error_of(vm, modern_class("q/F", "Magic"), "p/T", "secret", "I") == "");
}

TEST_CASE("a field is sought in interfaces before the superclass", "[resolution]") {
    constexpr std::uint16_t constant = access_flags::public_ | access_flags::static_ | access_flags::final_;
    test_vm vm;
    vm.define(modern_class("Super").field("f", "I"));
    java_class& deep = vm.define(modern_interface("Deep").field("f", "I", constant));
    vm.define(built(modern_interface("First", {"Deep"})));
    vm.define(modern_interface("Second").field("f", "I", constant));
    java_class& type = vm.define(built(modern_class("A", "Super", {"First", "Second"})));
    CHECK(find_field(type, "f", "I")->holder == &deep);
}

TEST_CASE("each of thousands of members is found", "[resolution]") {
    test_vm vm;
    modern_class source("Big");
    for (int i = 0; i < 5000; ++i)
        returning(source.field("x" + std::to_string(i), "I"), 0, access_flags::public_, "x" + std::to_string(i));
    java_class& type = vm.define(source);
    CHECK(std::ranges::all_of(type.fields, [&](field& f) { return find_field(type, f.name(), "I") == &f; }));
    CHECK(std::ranges::all_of(type.methods,
                              [&](method& m) { return find_method(type, m.name(), m.descriptor()) == &m; }));
    CHECK_FALSE(find_method(type, "x1", "()J"));
}

TEST_CASE("a string constant is interned", "[resolution]") {
    test_vm vm(GENERATE(from_range(configurations())));
    modern_class source("A");
    const std::uint16_t index = source.pool().string("text");
    const reference* root = resolve_constant(vm.thread(), vm.define(source), index);
    vm.collect();
    const reference interned = intern(vm.thread(), "text");
    CHECK(*root == interned);
}

TEST_CASE("polymorphic calls of one shape share a method", "[resolution]") {
    test_vm vm;
    modern_class source("java/lang/invoke/MethodHandle");
    source.method("invokeBasic", "([Ljava/lang/Object;)Ljava/lang/Object;",
                  access_flags::public_ | access_flags::native | access_flags::varargs);
    method& generic = *find_polymorphic_method(vm.define(source), "invokeBasic");
    method& instance = polymorphic_instance(vm.vm(), generic, "(Z[IJ)V");
    CHECK(&polymorphic_instance(vm.vm(), generic, "(ILA;J)V") == &instance);
    CHECK(instance.argument_count == 4);
    CHECK_FALSE(instance.flags.is_native());
    CHECK(error_of(vm, modern_class("A"), "java/lang/invoke/MethodHandle", "invokeBasic", "(D)I") == "");
}

} // namespace jvmkit::testing
