#include <jvmkit/support/bit_set.hpp>

#include <catch2/catch.hpp>

#include <vector>

using jvmkit::bit_set;

TEST_CASE("bit sets behave as sets on both sides of the inline size", "[bit_set]") {
    using indexes = std::vector<std::size_t>;
    const auto members = [](const bit_set& set) {
        indexes found;
        set.for_each([&](std::size_t index) { found.push_back(index); });
        return found;
    };
    const std::size_t size = GENERATE(3, 64, 128, 129, 1000), last = size - 1;
    bit_set a(size), b(size);
    CHECK(a.none());
    a.set(0);
    a.set(last);
    b.set(1);
    b.set(last);

    CHECK(members(bit_set(a) |= b) == indexes{0, 1, last});
    CHECK(members(bit_set(a) &= b) == indexes{last});
    CHECK(members(bit_set(a).subtract(b)) == indexes{0});

    bit_set copy;
    copy = a;
    CHECK(copy == a);
    copy.reset(last);
    CHECK((a.test(last) && !copy.test(last)));
    copy.set_all();
    CHECK(copy.count() == size);
}
