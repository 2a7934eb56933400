#include "class_shapes.hpp"

#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/runtime/selection.hpp>

#include <fmt/core.h>

namespace jvmkit::testing {
namespace {

constexpr std::uint16_t public_abstract = access_flags::public_ | access_flags::abstract;

/// JVMS 5.4.5, word for word.
bool can_override(const method& lower, const method& upper) {
    if (&lower == &upper)
        return true;
    if (lower.flags.is_private() || upper.flags.is_private())
        return false;
    if (!upper.flags.is_package_private() || same_package(*lower.holder, *upper.holder))
        return true;
    for (java_class* between = lower.holder->super; between != upper.holder; between = between->super) {
        const method& middle = test_vm::method_of(*between, "m");
        if (can_override(lower, middle) && can_override(middle, upper))
            return true;
    }
    return false;
}

/// What a call of `Api.m` on a new instance gives or throws.
std::string outcome_of(test_vm& vm, class_builder&& receiver_source) {
    java_class& receiver = vm.define(receiver_source);
    method& selected = select_method(vm.vm(), receiver, vm.method_of(vm.load("Api"), "m"));
    const int value = call<int>(vm.thread(), selected, vm.instantiate(receiver));
    const std::string error = vm.exception_class();
    vm.take_error();
    return error.empty() ? std::to_string(value) : error;
}

} // namespace

TEST_CASE("overriding respects access and packages in every chain of five classes", "[selection]") {
    constexpr std::array<std::uint16_t, 3> accesses{access_flags::public_, 0, access_flags::private_};
    test_vm vm;
    int count = 0;
    std::vector<method*> chain;
    const auto extend = [&](auto& self, java_class& super) -> void {
        for (int choice = 0; choice < 6 && chain.size() < 5; ++choice) {
            modern_class source(fmt::format("{}/C{}", "pq"[choice % 2], ++count), super.name);
            java_class& type = vm.define(returning(source, 0, accesses[choice / 2]));
            chain.push_back(&vm.method_of(type, "m"));
            for (method* resolved : chain) {
                const auto overrides = [&](const method* lower) { return can_override(*lower, *resolved); };
                if (&select_method(vm.vm(), type, *resolved) != *std::find_if(chain.rbegin(), chain.rend(), overrides))
                    FAIL(external_name(*resolved) << " on " << type.name);
            }
            self(self, type);
            chain.pop_back();
        }
    };
    extend(extend, *vm.vm().core.object);
    CHECK(count == 9330);
}

TEST_CASE("a subclass marks what it extends and overrides", "[selection]") {
    test_vm vm;
    java_class& base = vm.define(returning(returning(built(modern_class("A")), 1), 1, access_flags::public_, "other"));
    CHECK_FALSE(base.has_subclasses);
    java_class& heir = vm.define(returning(built(modern_class("B", "A")), 2));
    CHECK(base.has_subclasses);
    CHECK(vm.method_of(base, "m").overridden);
    CHECK_FALSE(vm.method_of(base, "other").overridden);
    CHECK(heir.vtable_length == base.vtable_length);
}

TEST_CASE("an interface call selects the most specific method, or one that throws", "[selection]") {
    test_vm vm;
    modern_interface api("Api"), again("Again", {"One"});
    api.method("m", "()I", public_abstract);
    again.method("m", "()I", public_abstract);
    vm.define(api);
    vm.define(returning(built(modern_interface("One", {"Api"})), 1));
    vm.define(returning(built(modern_interface("Two", {"Api"})), 2));
    vm.define(returning(built(modern_interface("Three", {"One"})), 3));
    vm.define(again);
    vm.define(returning(built(modern_class("Plain")), 10));
    vm.define(returning(built(modern_class("Shy")), 11, 0));
    const std::string_view object = "java/lang/Object";

    CHECK(outcome_of(vm, modern_class("A", object, {"One"})) == "1");
    CHECK(outcome_of(vm, modern_class("B", object, {"Three", "One"})) == "3");
    CHECK(outcome_of(vm, modern_class("C", "Plain", {"One"})) == "10");
    CHECK(outcome_of(vm, modern_class("D", object, {"Again", "Two"})) == "2");
    CHECK(outcome_of(vm, modern_class("E", object, {"One", "Again"})) == "java.lang.AbstractMethodError");
    CHECK(outcome_of(vm, modern_class("F", object, {"One", "Two"})) == "java.lang.IncompatibleClassChangeError");
    CHECK(outcome_of(vm, modern_class("G", "Shy", {"Api"})) == "java.lang.IllegalAccessError");
    CHECK(outcome_of(vm, modern_class("H", "Plain")) == "java.lang.IncompatibleClassChangeError");
}

TEST_CASE("a super call starts at the caller's superclass", "[selection]") {
    test_vm vm;
    java_class& top = vm.define(returning(built(modern_class("A")), 1));
    java_class& middle = vm.define(returning(built(modern_class("B", "A")), 2));
    java_class& caller = vm.define(returning(built(modern_class("C", "B")), 3));
    CHECK(select_special(vm.vm(), caller, top, vm.method_of(top, "m")).holder == &middle);
    CHECK(select_special(vm.vm(), caller, top, vm.method_of(top, "<init>")).holder == &top);
}

TEST_CASE("colliding selectors neither evict each other nor bloat the cache", "[selection]") {
    constexpr int method_count = 2048, stride = 512;
    test_vm vm;
    modern_interface wide("Wide");
    for (int i = 0; i < method_count; ++i)
        returning(wide, i, access_flags::public_, fmt::format("m{}", i));
    java_class& interface = vm.define(wide);
    java_class& receiver = vm.define(built(modern_class("A", "java/lang/Object", {"Wide"})));
    executing_ops o(vm.thread());
    const auto select_every = [&](int step) {
        for (int i = 0; i < method_count; i += step) {
            method& resolved = *find_method(interface, fmt::format("m{}", i), "()I");
            REQUIRE(select_interface(o, id_of(&receiver), id_of(&resolved), resolved.selector) == id_of(&resolved));
        }
        return receiver.selections.load();
    };

    const interface_cache* settled = select_every(stride);
    CHECK(select_every(stride) == settled);
    CHECK(settled->used == method_count / stride);
    CHECK(settled->mask < 64);
    CHECK(select_every(1)->used == method_count);
}

} // namespace jvmkit::testing
