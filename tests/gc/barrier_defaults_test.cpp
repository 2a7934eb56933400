#include <jvmkit/gc/barrier_defaults.hpp>

#include <catch2/catch.hpp>

namespace jvmkit {
namespace {

/// Has only the three basic hooks, and notes what they are given.
struct noting_barriers : barrier_defaults<noting_barriers> {
    void before_store(executing_ops&, reference, address, reference value) { note("before", value); }
    void after_store(executing_ops&, reference, address, reference value) { note("after", value); }
    reference after_load(executing_ops&, address, reference value) {
        note("load", value);
        return value;
    }

    void note(const char* hook, reference value) { notes += hook + std::to_string(value.bits) + " "; }
    std::string notes;
};

TEST_CASE("each special barrier falls back on a collector's basic ones", "[gc]") {
    java_thread thread;
    executing_ops o{thread};
    noting_barriers barriers;
    const reference holder{64};
    const address slot = nullptr;

    SECTION("for one reference") {
        barriers.after_initialize(o, holder, slot, reference{8});
        barriers.before_exchange(o, holder, slot, reference{16});
        barriers.after_exchange(o, holder, slot, reference{16});
        CHECK(barriers.after_weak_load(o, slot, reference{24}) == reference{24});
        CHECK(barriers.notes == "after8 before16 after16 load24 ");
    }
    SECTION("for a copy") {
        std::array from{o.to_narrow(reference{8}), o.to_narrow(reference{16})};
        std::array<narrow_reference, 2> to{};
        barriers.before_copy(o, from, holder, to);
        to = from;
        barriers.after_copy(o, holder, to);
        CHECK(barriers.notes == "load8 before8 load16 before16 after8 after16 ");
    }
}

} // namespace
} // namespace jvmkit
