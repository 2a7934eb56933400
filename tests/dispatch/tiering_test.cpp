// What the profiling interpreter tells a compiler, and how it hands over.

#include "common.hpp"

#include <jvmkit/jvmkit.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;

/// Its "code" for a method negates the first argument, and that for a loop negates the frame's first slot.
class negating_compiler final : public compiler {
public:
    static constexpr std::int32_t calls_until_hot = 10;

    const void* adapter() const override { return nullptr; }
    std::int32_t initial_fuel() const override { return calls_until_hot * call_cost; }
    void method_is_hot(java_thread&, register_code& code) override { code.owner->compiled = true; }
    const void* loop_is_hot(java_thread&, frame&) override { return this; }
    slot call(java_thread& thread, const void* code, method&) override {
        const slot first = code == this ? *thread.arguments[0].as<slot*>() : thread.arguments[0];
        return slot::of(-first.as<int>());
    }

    void visit_roots(const activation&, root_visitor) override {}
    bool walk(const activation&, frame_visitor) override { return true; }
    void hierarchy_changed(java_thread&) override {}
    void methods_redefined() override {}
    void reach_classes() override {}
    void forget_unloading_classes() override {}
    const method* method_at(const void*) const override { return nullptr; }
    void shut_down() override {}
};

struct negating_dispatch : jit_dispatch {
    static std::unique_ptr<compiler> make_compiler(runtime&) { return std::make_unique<negating_compiler>(); }
};

constexpr vm_factory negating_vm = basic_vm<direct_pointers, mark_sweep, negating_dispatch>::create;

TEST_CASE("a hot method's callers move to its compiled code", "[tiering]") {
    test_vm vm(negating_vm);
    class_builder source("Hot");
    source.static_method("same", "(I)I").iload(0).op(ireturn);
    source.static_method("caller", "(I)I")
        .iload(0)
        .invoke(invokestatic, "Hot", "same", "(I)I")
        .op(iconst_1, iadd, ireturn);
    java_class& type = vm.define(source);
    for (int i = 1; i < negating_compiler::calls_until_hot; ++i)
        REQUIRE(vm.call<int>(type, "same", 5) == 5);
    CHECK(vm.call<int>(type, "caller", 5) == -4);
    CHECK(vm.call<int>(type, "caller", 6) == -5);
    CHECK(vm.call<int>(type, "same", 7) == -7);
}

TEST_CASE("a hot loop is replaced on the stack, with its branches counted", "[tiering]") {
    test_vm vm(negating_vm);
    class_builder source("Loop");
    method_builder& f = source.static_method("f", "(I)I");
    const label top = f.here();
    f.iinc(0, 1).iload(0).branch(ifgt, top).op(iconst_0, ireturn);
    java_class& type = vm.define(source);
    const int rounds = (negating_compiler::calls_until_hot - 1) * compiler::call_cost / compiler::loop_cost;
    CHECK(vm.call<int>(type, "f", 0) == -rounds);
    const instruction& branch = vm.method_of(type, "f").code.load()->instructions[1];
    CHECK(branch.branch.taken == rounds);
    CHECK(branch.branch.not_taken == 0);
}

TEST_CASE("a virtual call remembers its first two receiver classes", "[tiering]") {
    test_vm vm(negating_vm);
    class_builder source("Calls");
    source.static_method("f", "(Ljava/lang/Object;)I")
        .aload(0)
        .invoke(invokevirtual, "java/lang/Object", "hashCode", "()I")
        .op(ireturn);
    java_class& type = vm.define(source);
    const core_classes& core = vm.vm().core;
    for (java_class* receiver : {&type, core.object, &type, core.string})
        vm.call(type, "f", vm.instantiate(*receiver));
    const call_site& site = *vm.method_of(type, "f").code.load()->instructions[0].site;
    CHECK(site.receivers[0] == id_of(&type));
    CHECK(site.receivers[1] == id_of(core.object));
    CHECK(std::ranges::equal(site.receiver_counts, std::array{2, 1, 1}, {}, [](auto& count) { return count.load(); }));
}

TEST_CASE("frames that a compiler pushes are resumed where they stopped", "[tiering]") {
    test_vm vm(negating_vm);
    class_builder source("Resumed");
    source.static_method("f", "(I)I").iinc(0, 100).iinc(0, 1).iload(0).op(ireturn);
    java_class& type = vm.define(source);
    REQUIRE(vm.call<int>(type, "f", 0) == 101);

    java_thread& thread = vm.thread();
    register_code& code = *vm.method_of(type, "f").code;
    frame& top = *::new (thread.frames_top) frame{nullptr, &code, &code.instructions[1]};
    top.slots()[0] = slot::of(41);
    thread.frames_top = reinterpret_cast<address>(top.slots() + code.slot_count);
    CHECK(vm.vm().engine->resume(thread, top).as<int>() == 42);
    CHECK(thread.frames_top == reinterpret_cast<address>(&top));
}

} // namespace
} // namespace jvmkit::testing
