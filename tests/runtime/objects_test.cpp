#include <fixtures/test_vm.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/local_roots.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/strings.hpp>

#include <catch2/catch.hpp>

#include <numeric>

using namespace jvmkit;
using namespace jvmkit::testing;

namespace {

/// Counts the slots that a root set has to scan.
std::size_t slots_visited(auto visit_all) {
    std::size_t count = 0;
    visit_all([&](std::span<reference> run) { count += run.size(); });
    return count;
}

} // namespace

TEST_CASE("interning gives one string for a text, across collections", "[strings]") {
    test_vm vm(GENERATE(from_range(configurations())));
    java_thread& thread = vm.thread();
    const std::string text = GENERATE("", "plain", "gr\xC3\xB6\xC3\x9F\xC0\x80");
    const rooted first(thread, intern(thread, text));
    vm.collect();

    CHECK(intern(thread, text) == *first);
    CHECK(intern(thread, new_string(thread, text)) == *first);
    CHECK(string_text(thread, *first) == text);
}

TEST_CASE("interned strings that nothing uses leave the table", "[strings]") {
    test_vm vm(GENERATE(from_range(configurations())));
    java_thread& thread = vm.thread();
    const rooted kept(thread, intern(thread, "kept"));
    for (int i = 0; i < 5000; ++i)
        intern(thread, std::to_string(i));
    vm.collect();

    CHECK(slots_visited([&](root_visitor visit) { vm.vm().visit_weak_roots(visit); }) == 1);
    CHECK(intern(thread, "kept") == *kept);
    CHECK(string_text(thread, intern(thread, "17")) == "17");
}

TEST_CASE("threads that intern the same texts agree", "[strings]") {
    test_vm vm;
    constexpr int threads = 4, texts = 500;
    const rooted seen(vm.thread(), new_array(vm.thread(), *vm.vm().core.object_array, threads * texts));
    vm.run_threads(threads, [&](java_thread& thread, int number) {
        for (int i = 0; i < texts; ++i) {
            const reference string = intern(thread, std::to_string(i));
            write_element(thread, *seen, number * texts + i, string);
        }
    });
    for (int i = texts; i < threads * texts; ++i)
        REQUIRE(read_element(vm.thread(), *seen, i) == read_element(vm.thread(), *seen, i % texts));
}

TEST_CASE("an identity hash survives a move", "[objects]") {
    test_vm vm(GENERATE(from_range(configurations())));
    const rooted object(vm.thread(), vm.instantiate(*vm.vm().core.object));
    const std::int32_t hash = identity_hash(vm.thread(), *object);
    vm.collect();

    CHECK(hash > 0);
    CHECK(identity_hash(vm.thread(), *object) == hash);
    CHECK(identity_hash(vm.thread(), vm.instantiate(*vm.vm().core.object)) != hash);
}

TEST_CASE("an array copies onto itself, and a bad copy says what is wrong", "[arrays]") {
    test_vm vm;
    java_thread& thread = vm.thread();
    const rooted ints(thread, new_array(thread, value_type::int_, 5));
    const rooted longs(thread, new_array(thread, value_type::long_, 5));
    const std::span values = elements<std::int32_t>(thread, *ints);
    std::iota(values.begin(), values.end(), 0);

    copy_array(thread, *ints, 0, *ints, 1, 4);
    CHECK(std::vector(values.begin(), values.end()) == std::vector{0, 0, 1, 2, 3});

    const auto problem = [&](reference from, int from_index, reference to, int to_index, int count) {
        copy_array(thread, from, from_index, to, to_index, count);
        const std::string message = vm.exception_message();
        take_exception(thread);
        return message;
    };
    CHECK(problem(*ints, 5, *ints, 5, 0) == "");
    CHECK(problem(*ints, 0, *longs, 0, 0) == "arraycopy: type mismatch: can not copy int[] into long[]");
    CHECK(problem(*ints, 0, *ints, -1, 1) == "arraycopy: destination index -1 out of bounds for int[5]");
    CHECK(problem(*ints, 0, *ints, 0, -1) == "arraycopy: length -1 is negative");
    CHECK(problem(*ints, 2, *ints, 0, INT32_MAX) == "arraycopy: last source index 2147483649 out of bounds for int[5]");
}

TEST_CASE("a copy of references stops at the first that does not fit", "[arrays]") {
    test_vm vm(GENERATE(from_range(configurations())));
    java_thread& thread = vm.thread();
    const rooted text(thread, new_string(thread, "a"));
    const rooted objects(thread, new_array(thread, *vm.vm().core.object_array, 4));
    const rooted strings(thread, new_array(thread, vm.load("[Ljava/lang/String;"), 4));
    write_element(thread, *objects, 0, *text);
    write_element(thread, *objects, 2, *objects);
    write_element(thread, *objects, 3, *text);

    copy_array(thread, *objects, 0, *strings, 0, 4);
    CHECK(vm.exception_class() == "java.lang.ArrayStoreException");
    CHECK(read_element(thread, *strings, 0) == *text);
    CHECK_FALSE(read_element(thread, *strings, 3));
}

TEST_CASE("a full heap throws OutOfMemoryError every time, and recovers", "[exceptions]") {
    vm_options options;
    options.heap.maximum_size = std::size_t{8} << 20;
    test_vm vm(GENERATE(from_range(configurations())), options);
    java_thread& thread = vm.thread();
    REQUIRE(preallocate_errors(thread));

    rooted chain(thread);
    for (int attempt = 0; attempt < 8; ++attempt) {
        while (const reference link = new_array(thread, *vm.vm().core.object_array, 64)) {
            write_element(thread, link, 0, *chain);
            chain.set(link);
        }
        REQUIRE(vm.take_error() == "java.lang.OutOfMemoryError: Java heap space");
    }
    chain.set({});
    CHECK(new_array(thread, value_type::byte, 1 << 20));
}

TEST_CASE("endless recursion throws StackOverflowError, and gives the reserve back", "[exceptions]") {
    test_vm vm(GENERATE(from_range(configurations())));
    classfile::class_builder source("Deep");
    source.static_method("down", "()V")
        .invoke(classfile::opcode::invokestatic, "Deep", "down", "()V")
        .op(classfile::opcode::return_);
    const address limit = vm.thread().frames_limit;
    const word guard = vm.thread().stack_guard;

    vm.call(vm.define(source), "down");
    CHECK(vm.take_error() == "java.lang.StackOverflowError");
    CHECK(vm.thread().frames_limit == limit);
    CHECK(vm.thread().stack_guard == guard);
}

TEST_CASE("local roots that are released in a sliding window take constant room", "[roots]") {
    local_roots locals;
    const reference* outer = locals.acquire({8});
    const local_roots::frame_mark mark = locals.push_frame();
    reference* previous = locals.acquire({16});
    for (word i = 0; i < 10000; ++i)
        locals.release(std::exchange(previous, locals.acquire({24})));
    CHECK(slots_visited([&](root_visitor visit) { locals.visit(visit); }) <= 64);

    locals.pop_frame(mark);
    CHECK(slots_visited([&](root_visitor visit) { locals.visit(visit); }) == 1);
    CHECK(*outer == reference{8});
}
