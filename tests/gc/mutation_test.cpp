#include "test_heap.hpp"

#include <catch2/catch.hpp>

#include <random>
#include <thread>
#include <unordered_map>

namespace jvmkit::testing {
namespace {

/// Changes an object graph at random, and a shadow of it in step. An object's status word holds its shadow's index,
/// where a hash would be.
class graph_mutator : test_mutator {
public:
    static constexpr std::size_t root_count = 64;

    graph_mutator(heap& objects, mock_host& host, std::span<reference> roots, unsigned seed)
        : test_mutator(objects, host), roots_(roots), random_(seed) {}

    /// Tells whether the graph matched its shadow throughout.
    bool run(int steps) {
        for (int step = 1; step <= steps; ++step) {
            mutate();
            if (step % 2000 == 0 && !matches_shadow())
                return false;
        }
        return matches_shadow();
    }

private:
    using index = std::uint32_t; ///< Zero is null.
    struct shadow {
        java_class* type = nullptr;
        word first_offset = 0;
        std::vector<index> targets;
        std::uint32_t byte_count = 0;

        word offset(std::size_t slot) const { return first_offset + slot * sizeof(narrow_reference); }
    };
    struct picked {
        reference object;
        index id;
    };

    std::size_t below(std::size_t bound) { return random_() % bound; }

    void mutate() {
        const std::size_t choice = below(4000);
        if (choice == 0)
            collect();
        else if (choice < 2000)
            link(create());
        else if (choice < 3200)
            link(pick());
        else if (choice < 3300)
            copy_some();
        else
            new_array(classes.bytes, below(3000));
    }

    picked create() {
        shadow made;
        const reference object = allocate_for(made);
        const auto id = static_cast<index>(shadows_.size());
        field<std::uint32_t>(object, layout::status_offset) |= id << layout::status::hash_shift;
        std::memset(objects.body(object) + layout::elements_offset, id, made.byte_count);
        shadows_.push_back(std::move(made));
        return {object, id};
    }

    reference allocate_for(shadow& made) {
        const std::size_t kind = below(10);
        const auto length = static_cast<std::uint32_t>(below(100) == 0  ? below(50'000)
                                                       : below(10) == 0 ? below(600)
                                                                        : below(8));
        const auto slots = [](std::size_t count) { return std::vector<index>(count); };
        if (kind < 5) {
            made = {&classes.node, mock_classes::node_left, slots(2)};
        } else if (kind < 6) {
            made = {&classes.empty, 0, {}};
        } else if (kind < 7) {
            made = {&classes.bytes, 0, {}, length * 4};
            return new_array(classes.bytes, made.byte_count);
        } else if (kind < 9) {
            made = {&classes.objects, layout::elements_offset, slots(length)};
            return new_array(classes.objects, length);
        } else {
            made = {&classes.mirror, mock_classes::mirror_statics, slots(length)};
            const word size = align_up(made.offset(length), layout::alignment);
            const reference mirror = objects.allocate(thread, classes.mirror, size, size);
            field<std::uint32_t>(mirror, layout::mirror_reference_count_offset) = length;
            return mirror;
        }
        return new_instance(*made.type);
    }

    /// The end of a short walk from a root.
    picked pick() {
        const std::size_t root = below(root_count);
        picked at{roots_[root], shadow_roots_[root]};
        for (std::size_t steps = below(12); steps > 0 && !shadows_[at.id].targets.empty(); --steps) {
            const shadow& from = shadows_[at.id];
            const std::size_t slot = below(from.targets.size());
            if (from.targets[slot] != 0)
                at = {load(at.object, from.offset(slot)), from.targets[slot]};
        }
        return at;
    }

    void link(picked value) {
        const picked holder = pick();
        shadow& in = shadows_[holder.id];
        if (in.targets.empty() || below(200) == 0) {
            const std::size_t root = below(root_count);
            if (shadows_[shadow_roots_[root]].targets.empty() || below(100) == 0)
                std::tie(roots_[root], shadow_roots_[root]) = std::pair{value.object, value.id};
            return;
        }
        const std::size_t slot = below(in.targets.size());
        const word offset = in.offset(slot);
        in.targets[slot] = value.id;
        switch (below(4)) {
        case 0: objects.exchange(thread, holder.object, offset, value.object); break;
        case 1:
            objects.compare_exchange(thread, holder.object, offset, load(holder.object, offset), value.object);
            break;
        default: store(holder.object, offset, value.object);
        }
    }

    void copy_some() {
        const picked from = pick(), to = below(3) == 0 ? from : pick();
        const shadow& source = shadows_[from.id];
        shadow& destination = shadows_[to.id];
        const std::size_t count = below(std::min(source.targets.size(), destination.targets.size()) + 1);
        if (count == 0)
            return;
        const std::size_t first = below(source.targets.size() - count + 1);
        const std::size_t place = below(destination.targets.size() - count + 1);
        objects.copy(thread, from.object, source.offset(first), to.object, destination.offset(place), count);
        std::memmove(&destination.targets[place], &source.targets[first], count * sizeof(index));
    }

    bool matches_shadow() {
        std::unordered_map<index, reference> seen;
        std::vector<picked> unchecked;
        const auto admit = [&](reference object, index id) {
            if (id == 0 || !object)
                return id == 0 && !object;
            const auto [known, is_new] = seen.emplace(id, object);
            if (is_new)
                unchecked.push_back({object, id});
            return known->second == object;
        };
        bool same = true;
        for (std::size_t root = 0; root < root_count; ++root)
            same &= admit(roots_[root], shadow_roots_[root]);
        while (same && !unchecked.empty()) {
            const picked next = unchecked.back();
            unchecked.pop_back();
            const shadow& expected = shadows_[next.id];
            same = has_contents(next);
            for (std::size_t slot = 0; same && slot < expected.targets.size(); ++slot)
                same = admit(load(next.object, expected.offset(slot)), expected.targets[slot]);
        }
        return same;
    }

    bool has_contents(picked it) {
        const shadow& expected = shadows_[it.id];
        const std::span bytes{objects.body(it.object) + layout::elements_offset, expected.byte_count};
        return &objects.class_of(it.object) == expected.type &&
               field<std::uint32_t>(it.object, layout::status_offset) >> layout::status::hash_shift == it.id &&
               std::ranges::all_of(bytes, [&](std::byte each) { return each == static_cast<std::byte>(it.id); });
    }

    std::span<reference> roots_;
    std::array<index, root_count> shadow_roots_{};
    std::vector<shadow> shadows_{1};
    std::mt19937 random_;
};

void check_mutation(const policy_pair& policies, const heap_options& options, unsigned thread_count, int steps) {
    hosted_heap vm{policies, options};
    constexpr std::size_t root_count = graph_mutator::root_count;
    vm.host.roots.resize(thread_count * root_count);
    std::list<graph_mutator> mutators;
    for (unsigned i = 0; i < thread_count; ++i)
        mutators.emplace_back(*vm.made.objects, vm.host, std::span{vm.host.roots}.subspan(i * root_count, root_count),
                              Catch::rngSeed() + i);

    std::atomic<unsigned> intact = 0;
    {
        std::vector<std::jthread> threads;
        for (graph_mutator& mutator : mutators)
            threads.emplace_back([&] {
                const auto managed = vm.host.enter_managed();
                intact += mutator.run(steps);
            });
    }
    CHECK(intact == thread_count);
    CHECK(vm.made.find_corruption() == std::nullopt);
    CHECK(vm.host.collections_finished > 3);
    CHECK(vm.host.collections_finished == vm.made.objects->usage().collections);
}

TEST_CASE("a random object graph survives collections", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    const bool verify = GENERATE(false, true);
    check_mutation(policies, {.maximum_size = 128 * megabyte, .nursery_size = megabyte / 4, .verify = verify}, 1,
                   40'000);
}

TEST_CASE("a random object graph survives stress", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    check_mutation(policies, {.stress_interval = 7, .verify = true}, 1, 3'000);
}

TEST_CASE("several threads mutate at once", "[gc]") {
    JVMKIT_FOR_ALL_PAIRS(policies);
    check_mutation(policies, {.maximum_size = 128 * megabyte, .nursery_size = megabyte}, 4, 20'000);
}

} // namespace
} // namespace jvmkit::testing
