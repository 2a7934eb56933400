#include "class_shapes.hpp"

#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <random>

namespace jvmkit::testing {
namespace {

/// The specification's rule, with no tables.
bool is_assignable(const java_class& type, const java_class& super) {
    if (type.is_array() && super.is_array())
        return is_assignable(*type.component, *super.component);
    return &type == &super || (type.super != nullptr && is_assignable(*type.super, super)) ||
           std::ranges::any_of(type.interfaces, [&](java_class* direct) { return is_assignable(*direct, super); });
}

std::vector<java_class*> random_hierarchy(test_vm& vm) {
    std::mt19937 random(11);
    const auto interface_name = [](auto number) { return "I" + std::to_string(number); };
    std::vector<java_class*> types{vm.vm().core.object, vm.vm().core.cloneable, vm.vm().core.primitives[1]};
    constexpr unsigned interface_count = 150; // Enough for their numbers to collide in the tables.
    for (unsigned i = 0; i < interface_count; ++i) {
        modern_interface source(interface_name(i));
        if (i % 3 == 2)
            source.implements(interface_name(random() % i));
        types.push_back(&vm.define(source));
    }
    modern_class colliding("Colliding", "java/lang/Object", {"I0", "I64", "I128"});
    types.push_back(&vm.define(colliding));
    for (int i = 0; i < 30; ++i) {
        const std::string super = i < 3 ? "java/lang/Object" : "C" + std::to_string(i - 1 - random() % 3);
        types.push_back(&vm.define(
            built(modern_class("C" + std::to_string(i), super, {interface_name(random() % interface_count)}))));
    }
    for (std::size_t i = 0, arrays = 2 * types.size(); i < arrays; ++i)
        types.push_back(array_class_of(vm.thread(), *types[i]));
    return types;
}

} // namespace

TEST_CASE("every form of subtype check follows the specification", "[subtyping]") {
    test_vm vm;
    const std::vector<java_class*> types = random_hierarchy(vm);
    executing_ops o(vm.thread());
    for (const java_class* type : types) {
        for (const java_class* super : types) {
            const bool expected = is_assignable(*type, *super);
            if (is_subtype(*type, *super) != expected || is_subtype(o, id_of(type), id_of(super)) != expected ||
                is_subtype(o, id_of(type), *super, id_of(super)) != expected)
                FAIL(type->name << " against " << super->name);
        }
    }
    CHECK(vm.load("C29").display_index == java_class::display_size);
}

TEST_CASE("an array class is as accessible as its elements", "[subtyping]") {
    test_vm vm;
    vm.define(modern_class("Local").flags(0));
    CHECK(vm.load("[[LLocal;").flags.bits == (access_flags::abstract | access_flags::final_));
    CHECK(vm.load("[I").flags.is_public());
}

} // namespace jvmkit::testing
