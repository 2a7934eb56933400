#include "test_heap.hpp"

#include <catch2/catch.hpp>

namespace jvmkit::testing {
namespace {

/// Carries out each operation as it is emitted, and records those that touch memory, branch or call. A value's name is
/// its bits.
class recording_emitter final : public emitter {
public:
    explicit recording_emitter(java_thread& thread) : thread_(thread) {}

    std::string take_record() { return std::exchange(record_, {}); }

    value thread() override { return name(reinterpret_cast<word>(&thread_)); }
    value constant(type, word bits) override { return name(bits); }
    value vm_address(const void* data) override { return name(reinterpret_cast<word>(data)); }
    value convert(type to, value from) override {
        if (to == type::narrow)
            return name(bits_of(from) >> narrow_shift | narrow_tag);
        if (bits_of(from) & narrow_tag)
            return name((bits_of(from) & ~narrow_tag) << narrow_shift);
        return name(to == type::uint32 ? static_cast<std::uint32_t>(bits_of(from)) : bits_of(from));
    }
    value binary(operation op, value left, value right) override {
        return name(apply(op, bits_of(left), bits_of(right)));
    }

    value load(type stored, value at, bool never_changes) override {
        record(never_changes ? "constant" : "load", stored);
        return read(stored, at);
    }
    void store(type stored, value at, value content) override {
        record("store", stored);
        std::memcpy(at, &content, size_of(stored));
    }
    value compare_exchange(type stored, value at, value expected, value desired) override {
        record("cas", stored);
        const value found = read(stored, at);
        std::memcpy(at, found == expected ? &desired : &found, size_of(stored));
        return found;
    }
    value exchange(type stored, value at, value desired) override {
        return compare_exchange(stored, at, read(stored, at), desired);
    }

    value choose(value condition, bool, function_ref<value()> then, function_ref<value()> otherwise) override {
        record_ += "branch ";
        return condition ? then() : otherwise();
    }
    value call(type, const void* function, std::span<const value> arguments, bool leaf) override {
        record_ += leaf ? "leaf " : "slow ";
        const auto code = const_cast<void*>(function);
        if (leaf)
            return name(reinterpret_cast<word (*)(java_thread&, address)>(code)(
                thread_, reinterpret_cast<address>(arguments[0])));
        const auto allocate = reinterpret_cast<reference (*)(java_thread&, metadata_id, word, std::uint32_t)>(code);
        return name(allocate(thread_, bits_of(arguments[0]), bits_of(arguments[1]), bits_of(arguments[2])).bits);
    }

    static word bits_of(value named) { return reinterpret_cast<word>(named); }

private:
    /// Tells a narrow reference from other values.
    static constexpr word narrow_tag = word{1} << 62;

    static value name(word bits) { return reinterpret_cast<value>(bits); }
    static std::size_t size_of(type stored) {
        return stored == type::uint8 ? 1 : stored == type::uint32 || stored == type::narrow ? 4 : 8;
    }
    static value read(type stored, value at) {
        word bits = stored == type::narrow ? narrow_tag : 0;
        std::memcpy(&bits, at, size_of(stored));
        return name(bits);
    }
    static word apply(operation op, word left, word right) {
        switch (op) {
        case operation::add: return left + right;
        case operation::subtract: return left - right;
        case operation::multiply: return left * right;
        case operation::bit_and: return left & right;
        case operation::bit_or: return left | right;
        case operation::bit_xor: return left ^ right;
        case operation::shift_left: return left << right;
        case operation::shift_right: return left >> right;
        case operation::equal: return left == right;
        case operation::not_equal: return left != right;
        case operation::less: return left < right;
        case operation::less_equal: break;
        }
        return left <= right;
    }
    void record(const char* what, type stored) { record_ += what + std::to_string(size_of(stored)) + " "; }

    java_thread& thread_;
    std::string record_;
};

/// A heap that is used through its emitted fast paths.
struct emitting_heap : test_heap {
    using test_heap::test_heap;

    static reference value_of(emitted<reference> value) { return {recording_emitter::bits_of(value.id)}; }
    emitted<word> at(word offset) const { return o.constant(offset); }
    emitted<reference> emit_node() {
        return objects.new_instance(o, o.constant(id_of(&classes.node)), at(mock_classes::node_size));
    }

    recording_emitter out{thread};
    emitting_ops o{out};
};

TEST_CASE("emitted fast paths build what the collector then keeps", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    emitting_heap vm{policies, {.nursery_size = megabyte / 8, .verify = true}};
    auto& o = vm.o;
    constexpr std::uint32_t length = 100;
    const rooted table{vm.thread,
                       vm.value_of(vm.objects.new_array(o, o.constant(id_of(&vm.classes.objects)),
                                                        vm.at(layout::array_size(length, 2)), o.constant(length)))};
    vm.collect();

    constexpr word count = 20'000;
    for (word i = 0; i < count; ++i) {
        const emitted<reference> node = vm.emit_node();
        const emitted<reference> array = o.constant(*table);
        const emitted<word> offset = vm.at(vm.element(i % length));
        const emitted<reference> previous = vm.objects.load(o, array, offset);
        o.store<word>(vm.objects.body(o, node) + mock_classes::node_number, i);
        vm.objects.initialize(o, node, vm.at(mock_classes::node_left), previous);
        if (i % 3 == 0)
            vm.objects.store(o, array, offset, node);
        else if (i % 3 == 1)
            REQUIRE(vm.objects.exchange(o, array, offset, node).id == previous.id);
        else
            REQUIRE(vm.objects.compare_exchange(o, array, offset, previous, node).id == previous.id);
    }
    vm.churn();

    word found = 0;
    for (word list = 0; list < length; ++list) {
        word expected = count - length + list;
        for (reference node = vm.load(*table, vm.element(list)); node; node = vm.load(node, mock_classes::node_left))
            found += vm.number_of(node) == std::exchange(expected, expected - length);
    }
    CHECK(found == count);
    CHECK(vm.field<std::uint32_t>(*table, layout::length_offset) == length);
    CHECK(vm.out.bits_of(vm.objects.class_of(o, o.constant(*table)).id) == id_of(&vm.classes.objects));
}

TEST_CASE("the default policies emit no more than they must", "[gc]") {
    emitting_heap vm{direct_generational};
    const emitted<word> offset = vm.at(mock_classes::node_left);
    vm.emit_node();
    CHECK(vm.out.take_record() == "load8 load8 branch slow ");
    const emitted<reference> node = vm.emit_node();
    CHECK(vm.out.take_record() == "load8 load8 branch store8 store8 ");
    vm.objects.initialize(vm.o, node, offset, node);
    CHECK(vm.out.take_record() == "store4 ");
    vm.objects.store(vm.o, node, offset, node);
    CHECK(vm.out.take_record() == "store4 store1 ");
    vm.objects.load_weak(vm.o, node, offset);
    CHECK(vm.out.take_record() == "load4 ");
    vm.objects.class_of(vm.o, node);
    CHECK(vm.out.take_record() == "constant4 ");
}

TEST_CASE("stress counts emitted allocations too", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    emitting_heap vm{policies, {.stress_interval = 5}};
    for (int i = 0; i < 50; ++i)
        vm.emit_node();
    CHECK(vm.objects.usage().collections == 10);
}

} // namespace
} // namespace jvmkit::testing
