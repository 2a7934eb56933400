#include "class_shapes.hpp"

#include <random>

namespace jvmkit::testing {

TEST_CASE("a subclass's small fields fill the gap that its superclass left", "[layout]") {
    test_vm vm;
    vm.define(modern_class("A").field("a", "B"));
    java_class& type =
        vm.define(modern_class("B", "A").field("l", "J").field("i", "I").field("s", "S").field("b", "Z"));
    CHECK(type.instance_size == layout::header_size + 16);
}

TEST_CASE("fields are aligned, apart, and traced if they are references", "[layout]") {
    test_vm vm;
    const std::array<std::string_view, 6> descriptors{"B", "C", "I", "J", "D", "[I"};
    std::mt19937 random(7);
    java_class* type = vm.vm().core.object;
    std::set<std::uint32_t> used;
    std::vector<std::uint32_t> references;
    for (int depth = 0; depth < 60; ++depth) {
        modern_class source("C" + std::to_string(depth), type->name);
        for (auto count = random() % 7; count != 0; --count)
            source.field("f" + std::to_string(count), descriptors[random() % descriptors.size()]);
        type = &vm.define(source);
        for (const field& member : type->fields) {
            const bool is_reference = member.type == value_type::reference;
            const std::size_t size = is_reference ? 1U << vm.vm().heap->reference_shift() : primitive_size(member.type);
            REQUIRE(member.offset % size == 0);
            REQUIRE(member.offset + size <= type->instance_size);
            for (std::uint32_t byte = 0; byte < size; ++byte)
                REQUIRE(used.insert(member.offset + byte).second);
            if (is_reference)
                references.push_back(member.offset);
        }
        REQUIRE(std::ranges::equal(type->reference_offsets, references));
    }
    CHECK(*used.begin() >= layout::header_size);
}

TEST_CASE("statics follow the mirror's own fields, references first", "[layout]") {
    test_vm vm;
    java_class& type = vm.define(modern_class("A").static_field("n", "J").static_field("r", "[I"));
    java_class& mirror_class = *vm.vm().core.class_;
    CHECK(vm.field_of(mirror_class, "data").offset == layout::mirror_header_size);
    CHECK(vm.field_of(type, "r").offset == mirror_class.instance_size);
    CHECK(type.static_reference_count == 1);
    CHECK(object_size(mirror_class, vm.vm().heap->body(*type.mirror)) == mirror_class.instance_size + 16);
}

TEST_CASE("a weak holder's referent is not traced, even in a subclass", "[layout]") {
    test_vm vm;
    java_class& type = vm.define(modern_class("Entry", "java/lang/ref/WeakReference").field("value", "[I"));
    CHECK(type.kind == object_kind::weak_holder);
    CHECK(type.strength == reference_strength::weak);
    CHECK(std::ranges::equal(type.reference_offsets,
                             std::array{vm.field_of(type, "next").offset, vm.field_of(type, "discovered").offset,
                                        vm.field_of(type, "value").offset}));
}

} // namespace jvmkit::testing
