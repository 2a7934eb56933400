#include "lone_method.hpp"

#include <jvmkit/code/liveness.hpp>

namespace jvmkit::testing {
namespace {

using enum bytecode;
using classfile::label;

/// The live slots in order, with a star on each reference.
std::string text_of(const live_set& live) {
    std::string text;
    live.slots.for_each([&](std::size_t index) {
        text += (text.empty() ? "" : " ") + std::to_string(index) + (live.references.test(index) ? "*" : "");
    });
    return text;
}

TEST_CASE("a slot is a reference where its next read is as one", "[liveness]") {
    lone_method f("([I)I");
    f.body.aload(0).op(arraylength).istore(0).iload(0).op(ireturn);
    CHECK(text_of(live_before(f.code(), 0)) == "0*");
    CHECK(text_of(live_during(f.code(), 0)) == "");
    CHECK(text_of(live_before(f.code(), 1)) == "0");
}

TEST_CASE("a call gives up its arguments, and a void one writes nothing", "[liveness]") {
    lone_method f("(Ljava/lang/Object;Ljava/lang/Object;I)Ljava/lang/Object;");
    f.body.aload(1).iload(2).invoke(invokevirtual, "A", "g", "(I)V").aload(0).op(areturn);
    CHECK(text_of(live_before(f.code(), 0)) == "0* 1* 2");
    CHECK(text_of(live_during(f.code(), 0)) == "0*");
}

TEST_CASE("a stored value has the type of its field", "[liveness]") {
    lone_method f("(Ljava/lang/Object;I)V");
    f.body.aload(0).field(putstatic, "A", "r", "LA;").iload(1).field(putstatic, "A", "i", "I").op(return_);
    CHECK(text_of(live_before(f.code(), 0)) == "0* 1");
}

TEST_CASE("a handler keeps alive what it reads, even the old value of a destination", "[liveness]") {
    lone_method f("(Ljava/lang/Object;)Ljava/lang/Object;");
    const label start = f.body.here();
    f.body.invoke(invokestatic, "A", "g", "()Ljava/lang/Object;").astore(0).aload(0).op(areturn);
    const label caught = f.body.here();
    f.body.astore(1).aload(0).op(areturn).handler(start, caught, caught);
    CHECK(text_of(live_during(f.code(), 0)) == "0*");
    CHECK(text_of(live_before(f.code(), f.code().handlers[0].target)) == "0* 1*");
}

TEST_CASE("liveness goes round loops, in small frames and large", "[liveness]") {
    const unsigned variables = GENERATE(3U, 300U);
    lone_method f("(Ljava/lang/Object;)V");
    for (unsigned i = 1; i <= variables; ++i)
        f.body.aload(0).astore(i);
    const label top = f.body.here();
    for (unsigned i = 1; i <= variables; ++i)
        f.body.aload(i).op(monitorenter);
    f.body.branch(goto_, top);

    for (std::uint32_t index = 0; index < f.code().instructions.size(); ++index) {
        const live_set live = live_before(f.code(), index);
        REQUIRE(live.references.count() == std::min(index + 1, variables));
        REQUIRE(live.references.test(0) == (index < variables));
    }
}

} // namespace
} // namespace jvmkit::testing
