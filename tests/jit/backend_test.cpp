#include <jit/backend/parallel_moves.hpp>
#include <jit/ir/builder.hpp>

#include <catch2/catch.hpp>

#include <numeric>
#include <random>

namespace jvmkit::jit {
namespace {

TEST_CASE("parallel moves act as if made at once", "[jit]") {
    constexpr unsigned count = 8;
    std::mt19937 random(GENERATE(range(0U, 200U)));
    std::array<unsigned, count + 1> contents{};
    std::iota(contents.begin(), contents.end(), 0U);

    std::array<unsigned, count> sources{};
    parallel_moves moves;
    for (unsigned to = 0; to < count; ++to)
        moves.add(location::of_register(to), location::of_register(sources[to] = random() % count));
    std::vector<machine_instruction> sequence;
    moves.flush(sequence, location::of_register(count));

    for (const machine_instruction& move : sequence)
        contents[move.result.index] = contents[move.operands[0].index];
    CHECK(std::ranges::equal(sources, std::span(contents).first(count)));
}

TEST_CASE("the IR verifier finds a use that its definition does not dominate", "[jit]") {
    method subject;
    graph ir(subject);
    builder out(ir, true);
    out.enter(ir.new_block());
    node* argument = out.append(op::parameter, rep::int32);
    const builder::arms arms = out.branch({condition::less, argument, out.int32(0)}, 0.5F);
    out.current = arms.then;
    node* doubled = out.binary(op::add, argument, argument);
    out.terminate(op::return_, {doubled});
    out.current = arms.otherwise;
    node* result = out.terminate(op::return_, {out.binary(op::add, argument, argument)});
    CHECK(verify(ir).empty());

    result->inputs[0] = doubled;
    CHECK_THAT(verify(ir), Catch::Contains("does not dominate"));
}

} // namespace
} // namespace jvmkit::jit
