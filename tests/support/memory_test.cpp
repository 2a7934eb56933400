#include <jvmkit/support/arena.hpp>

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>

using namespace jvmkit;

namespace {

std::uintptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

} // namespace

TEST_CASE("reservations under one limit are aligned and do not overlap", "[virtual_memory]") {
    const std::uintptr_t limit = GENERATE(std::uintptr_t{2} << 30, std::uintptr_t{32} << 30);
    auto first = reservation::below(limit, 64 << 20);
    auto second = reservation::below(limit, (3 << 20) + 1);
    REQUIRE((first && second));
    CHECK(address_of(first->end()) <= limit);
    CHECK(second->end() <= first->begin());
    CHECK(address_of(second->begin()) % huge_page_size == 0);
    CHECK(second->size() == (3 << 20) + page_size);
    CHECK(first->contains(first->end() - 1));
    CHECK_FALSE(first->contains(first->end()));
}

TEST_CASE("a reservation that cannot be made says so", "[virtual_memory]") {
    CHECK_THAT(reservation::below(1 << 30, 1u << 31).error().message, Catch::Contains("below address 0x40000000"));
    CHECK_FALSE(reservation::anywhere(SIZE_MAX));
}

TEST_CASE("releasing a range zeroes only the pages wholly inside it", "[virtual_memory]") {
    auto range = reservation::anywhere(3 * page_size);
    REQUIRE(range);
    std::fill(range->begin(), range->end(), std::byte{1});
    release_pages(range->begin() + 1, range->size() - 2);
    CHECK(std::count(range->begin(), range->end(), std::byte{0}) == page_size);
    CHECK(range->begin()[page_size] == std::byte{0});
}

TEST_CASE("an arena gives zeroed, aligned, separate blocks, even from recycled low memory", "[arena]") {
    low_memory source;
    std::mt19937 random(1);
    for (int round = 0; round < 2; ++round) {
        arena memory(&source);
        for (int i = 0; i < 500; ++i) {
            const std::size_t size = random() % (i % 50 == 49 ? 100'000 : 200), alignment = 1u << random() % 9;
            auto* block = static_cast<char*>(memory.allocate(size, alignment));
            REQUIRE(address_of(block) % alignment == 0);
            REQUIRE(address_of(block + size) <= low_memory::limit);
            REQUIRE(std::all_of(block, block + size, [](char c) { return c == 0; }));
            std::fill_n(block, size, 1);
        }
    }
}

TEST_CASE("a little-used arena stays small", "[arena]") {
    arena memory;
    CHECK(memory.footprint() == 0);
    const int numbers[] = {1, 2, 3};
    CHECK(std::ranges::equal(memory.copy(std::span(numbers)), numbers));
    CHECK(std::string(memory.copy("text").data()) == "text");
    CHECK(*memory.make<int>(7) == 7);
    CHECK(memory.footprint() == 1024);
}

TEST_CASE("low memory reuses a dead arena's chunks", "[arena]") {
    low_memory source;
    const auto first_block = [&] { return address_of(arena(&source).allocate(8)); };
    const std::uintptr_t first = first_block();
    CHECK(first_block() == first);
}
