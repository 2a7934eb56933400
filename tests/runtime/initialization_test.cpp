#include "class_shapes.hpp"

#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/threads.hpp>

namespace jvmkit::testing {
namespace {

/// Gives a class an initializer that appends a digit to `Log.digits`.
class_builder& logging(class_builder&& source, int digit) {
    auto& code = source.static_method("<clinit>", "()V");
    code.field(bytecode::getstatic, "Log", "digits", "I").push_int(10).op(bytecode::imul);
    code.push_int(digit).op(bytecode::iadd).field(bytecode::putstatic, "Log", "digits", "I").op(bytecode::return_);
    return source;
}

template <class Value>
Value static_value(java_thread& thread, java_class& type, std::string_view name) {
    return read_field(thread, {}, test_vm::field_of(type, name)).as<Value>();
}

} // namespace

TEST_CASE("superclasses come first, then superinterfaces that have default methods", "[initialization]") {
    test_vm vm;
    java_class& log = vm.define(modern_class("Log").static_field("digits", "I"));
    vm.define(logging(modern_class("Super"), 1));
    vm.define(returning(logging(modern_interface("Deep"), 2), 0));
    vm.define(logging(modern_interface("Skipped", {"Deep"}), 9));
    vm.define(returning(logging(modern_interface("Near"), 3), 0));
    java_class& type = vm.define(logging(modern_class("A", "Super", {"Skipped", "Near"}), 4));
    REQUIRE(initialize_class(vm.thread(), type));
    CHECK(static_value<int>(vm.thread(), log, "digits") == 1234);
    CHECK(vm.load("Skipped").state == class_state::linked);
}

TEST_CASE("constant values are set before the initializer runs", "[initialization]") {
    test_vm vm(GENERATE(from_range(configurations())));
    modern_class source("A");
    source.static_field("text", "Ljava/lang/String;", source.pool().string("hello"))
        .static_field("real", "D", source.pool().double_(2.5))
        .static_field("small", "B", source.pool().integer(-3))
        .static_field("copy", "I");
    source.static_method("<clinit>", "()V")
        .field(bytecode::getstatic, "A", "small", "B")
        .field(bytecode::putstatic, "A", "copy", "I")
        .op(bytecode::return_);
    java_class& type = vm.define(source);
    REQUIRE(initialize_class(vm.thread(), type));
    vm.collect();
    CHECK(string_text(vm.thread(), static_value<reference>(vm.thread(), type, "text")) == "hello");
    CHECK(static_value<double>(vm.thread(), type, "real") == 2.5);
    CHECK(static_value<int>(vm.thread(), type, "copy") == -3);
}

TEST_CASE("a failed initializer spoils its class and its subclasses", "[initialization]") {
    const auto [thrown, expected] = GENERATE(
        table<std::string, std::string>({{"java/lang/IllegalStateException",
                                          "java.lang.ExceptionInInitializerError <- java.lang.IllegalStateException"},
                                         {"java/lang/AssertionError", "java.lang.AssertionError"}}));
    test_vm vm;
    modern_class source("A");
    source.static_method("<clinit>", "()V").construct(thrown).op(bytecode::athrow);
    java_class& type = vm.define(source);
    java_class& heir = vm.define(built(modern_class("B", "A")));

    CHECK_FALSE(initialize_class(vm.thread(), heir));
    CHECK(vm.take_error() == expected);
    for (java_class* spoiled : {&type, &heir}) {
        CHECK_FALSE(initialize_class(vm.thread(), *spoiled));
        CHECK(vm.take_error() == "java.lang.NoClassDefFoundError: Could not initialize class " +
                                     std::string(spoiled->name) + " <- " + expected);
    }
}

TEST_CASE("threads wait for one initializer, and let it collect meanwhile", "[initialization]") {
    constexpr int thread_count = 4;
    test_vm vm(GENERATE(from_range(configurations())));
    vm.library().add_native("A.dawdle", [](java_thread& thread, method&, const slot*) {
        sleep(thread, std::chrono::milliseconds(10));
        thread.vm->heap->collect(thread, "test");
        return slot{};
    });
    modern_class source("A");
    source.static_field("runs", "I").method("dawdle", "()V", access_flags::static_ | access_flags::native);
    auto& code = source.static_method("<clinit>", "()V").invoke(bytecode::invokestatic, "A", "dawdle", "()V");
    code.field(bytecode::getstatic, "A", "runs", "I").push_int(1).op(bytecode::iadd);
    code.field(bytecode::putstatic, "A", "runs", "I").op(bytecode::return_);
    java_class& type = vm.define(source);

    std::array<int, thread_count> seen{};
    vm.run_threads(thread_count, [&](java_thread& thread, int number) {
        if (initialize_class(thread, type))
            seen[number] = static_value<int>(thread, type, "runs");
    });
    CHECK(std::ranges::count(seen, 1) == thread_count);
}

} // namespace jvmkit::testing
