#include "class_shapes.hpp"

#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>

namespace jvmkit::testing {

TEST_CASE("every class keeps a mirror that leads back to it", "[loading]") {
    test_vm vm(GENERATE(from_range(configurations())));
    vm.load("[[Ljava/lang/String;");
    vm.collect();
    int count = 0;
    for_each_class(vm.vm(), [&](java_class& type) {
        CHECK(&reflected_class(vm.vm(), *type.mirror) == &type);
        CHECK(&class_of(vm.thread(), *type.mirror) == vm.vm().core.class_);
        ++count;
    });
    CHECK(count > 20);
}

TEST_CASE("a bad definition gets the specified error", "[loading]") {
    test_vm vm;
    vm.define(built(modern_interface("p/Face")));
    vm.define(modern_class("p/Final").flags(access_flags::public_ | access_flags::final_));
    vm.define(modern_class("p/Local").flags(0));
    vm.define(returning(built(modern_class("p/Fixed")), 1, access_flags::public_ | access_flags::final_));
    vm.define(listing(built(modern_class("p/Sealed")), "PermittedSubclasses", {"p/Invited"}));
    vm.define(built(modern_class("p/Concealed")));
    vm.library().concealed.insert("p/Concealed");
    const auto error_of = [&](auto&& source, class_loader* loader = nullptr) {
        const bool refused = vm.try_define(source, loader) == nullptr;
        CHECK(refused == vm.thread().failed());
        return vm.take_error();
    };
    const std::string incompatible = "java.lang.IncompatibleClassChangeError: class A ";

    CHECK(error_of(modern_class("A", "Gone")) == "java.lang.NoClassDefFoundError: Gone");
    CHECK(error_of(modern_class("A", "p/Face")) == incompatible + "has interface p.Face as super class");
    CHECK(error_of(modern_class("A", "p/Final")) == incompatible + "cannot inherit from final class p.Final");
    CHECK(error_of(modern_class("A", "p/Sealed")) == incompatible + "cannot inherit from sealed class p.Sealed");
    CHECK(error_of(modern_class("p/Invited", "p/Sealed")) == "");
    CHECK(error_of(modern_class("A", "java/lang/Object", {"p/Final"})) ==
          incompatible + "can not implement p.Final, because it is not an interface");
    CHECK(error_of(returning(built(modern_class("A", "p/Fixed")), 2)) ==
          incompatible + "overrides final method p.Fixed.m()I");
    CHECK(error_of(modern_class("A", "p/Local")) ==
          "java.lang.IllegalAccessError: class A cannot access its superclass p.Local");
    CHECK(error_of(modern_class("A", "p/Concealed"), &vm.new_loader()) ==
          "java.lang.IllegalAccessError: superclass access check failed: p.Concealed is not exported");
    CHECK(error_of(modern_class("java/util/Mine"), &vm.new_loader()) ==
          "java.lang.SecurityException: Prohibited package name: java.util");
    CHECK(error_of(modern_class("p/Final")) ==
          "java.lang.LinkageError: loader 'bootstrap' attempted duplicate class definition for p.Final.");
    CHECK(error_of(modern_class("A")) == "");
}

TEST_CASE("bytes must be a class of the expected name", "[loading]") {
    test_vm vm;
    std::vector<std::byte> bytes = modern_class("A").build();
    CHECK_FALSE(define_class(vm.thread(), boot_loader(vm.vm()), {.bytes = bytes, .name = "B", .source = {}}));
    CHECK(vm.take_error() == "java.lang.NoClassDefFoundError: B (wrong name: A)");
    bytes.pop_back();
    CHECK_FALSE(define_class(vm.thread(), boot_loader(vm.vm()), {.bytes = bytes, .name = "A", .source = {}}));
    CHECK(vm.exception_class() == "java.lang.ClassFormatError");
}

TEST_CASE("a class cannot be its own supertype", "[loading]") {
    test_vm vm;
    vm.library().add(built(modern_class("A", "B")));
    vm.library().add(built(modern_class("B", "A")));
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK_FALSE(load_class(vm.thread(), boot_loader(vm.vm()), "A"));
        CHECK(vm.take_error() == "java.lang.ClassCircularityError: A");
    }
}

TEST_CASE("each loader has its own names, and remembers what it delegated", "[loading]") {
    test_vm vm;
    class_loader& first = vm.new_loader();
    class_loader& second = vm.new_loader();
    java_class& ours = vm.define(built(modern_class("A")), &first);
    java_class& theirs = vm.define(built(modern_class("A")), &second);
    CHECK(load_class(vm.thread(), first, "A") == &ours);
    CHECK(load_type(vm.thread(), second, "[LA;")->component == &theirs);
    CHECK(find_loaded_class(second, "[LA;") == theirs.array_class);
    CHECK_FALSE(same_package(ours, theirs));
    CHECK(find_loaded_class(first, "java/lang/Object") == vm.vm().core.object);
    CHECK_FALSE(load_class(vm.thread(), first, "[LGone;"));
    CHECK(vm.take_error() == "java.lang.NoClassDefFoundError: [LGone; <- java.lang.ClassNotFoundException: Gone");
}

TEST_CASE("a malformed array name names no class", "[loading]") {
    test_vm vm;
    const std::string name =
        GENERATE(as<std::string>(), "[", "[V", "[L;", "[Ljava/lang/Object", "[II", std::string(256, '[').append("I"));
    CHECK_FALSE(try_load_class(vm.thread(), boot_loader(vm.vm()), name));
    CHECK(vm.take_error() == "");
}

TEST_CASE("a hidden class is known only to itself", "[loading]") {
    test_vm vm;
    java_class& host = vm.define(built(modern_class("p/Host")));
    modern_class source("p/Secret");
    source.static_method("self", "()Ljava/lang/Class;").push_class("p/Secret").op(bytecode::areturn);
    const std::vector<std::byte> bytes = source.build();
    const class_definition definition{.bytes = bytes, .name = {}, .source = {}, .nest_host = &host, .hidden = true};
    java_class& first = *define_class(vm.thread(), *host.loader, definition);
    java_class& second = *define_class(vm.thread(), *host.loader, definition);

    CHECK(first.name != second.name);
    CHECK(external_name(first).starts_with("p.Secret/0x"));
    CHECK_FALSE(find_loaded_class(*host.loader, "p/Secret"));
    CHECK(&reflected_class(vm.vm(), vm.call<reference>(second, "self")) == &second);
    CHECK(&nest_host_of(vm.thread(), first) == &host);
}

TEST_CASE("threads that load the same classes agree on them", "[loading]") {
    constexpr int thread_count = 4, depth = 100;
    test_vm vm(GENERATE(from_range(configurations())));
    for (int i = 0; i < depth; ++i)
        vm.library().add(
            built(modern_class("C" + std::to_string(i), i == 0 ? "java/lang/Object" : "C" + std::to_string(i - 1))));
    std::array<java_class*, thread_count> seen{};
    vm.run_threads(thread_count, [&](java_thread& thread, int number) {
        seen[number] = load_class(thread, boot_loader(vm.vm()), "[LC99;");
    });
    CHECK(std::ranges::count(seen, &vm.load("[LC99;")) == thread_count);
}

TEST_CASE("only a finalize method that does something makes a finalizer", "[loading]") {
    test_vm vm;
    modern_class busy("Busy"), idle("Idle", "Busy");
    busy.method("finalize", "()V").op(bytecode::nop, bytecode::return_);
    idle.method("finalize", "()V").op(bytecode::return_);
    CHECK_FALSE(vm.vm().core.object->has_finalizer);
    CHECK(vm.define(busy).has_finalizer);
    CHECK(vm.define(built(modern_class("Heir", "Busy"))).has_finalizer);
    CHECK_FALSE(vm.define(idle).has_finalizer);
}

} // namespace jvmkit::testing
