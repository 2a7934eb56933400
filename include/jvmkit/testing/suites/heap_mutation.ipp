#include <jvmkit/testing/suites/heap_test.hpp>

#include <fmt/core.h>

#include <future>
#include <random>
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

    /// Describes the first difference between the graph and its shadow, if there ever is one.
    std::optional<std::string> run(int steps) {
        for (int step = 1; step <= steps; ++step) {
            mutate();
            if (const auto difference = step % 2000 == 0 || step == steps ? find_difference() : std::nullopt)
                return fmt::format("by step {}, {}", step, *difference);
        }
        return std::nullopt;
    }

private:
    using index = std::uint32_t; ///< Zero is null.
    struct shadow {
        java_class* type = nullptr;
        word first_offset = 0;
        std::vector<index> targets;
        std::uint32_t byte_count = 0;
        word stride = mock_classes::node_right - mock_classes::node_left;

        word offset(std::size_t slot) const { return first_offset + slot * stride; }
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
            made = {&classes.objects, layout::elements_offset, slots(length), 0, word{1} << objects.reference_shift()};
            return new_array(classes.objects, length);
        } else {
            made = {&classes.mirror, mock_classes::mirror_statics, slots(length), 0,
                    word{1} << objects.reference_shift()};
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
        const std::size_t most = std::min(source.targets.size(), destination.targets.size());
        const bool has_gaps = source.type == &classes.node || destination.type == &classes.node;
        const std::size_t count = below((has_gaps ? std::min<std::size_t>(most, 1) : most) + 1);
        if (count == 0)
            return;
        const std::size_t first = below(source.targets.size() - count + 1);
        const std::size_t place = below(destination.targets.size() - count + 1);
        objects.copy(thread, from.object, source.offset(first), to.object, destination.offset(place), count);
        std::memmove(&destination.targets[place], &source.targets[first], count * sizeof(index));
    }

    std::optional<std::string> find_difference() {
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
        for (std::size_t root = 0; root < root_count; ++root)
            if (!admit(roots_[root], shadow_roots_[root]))
                return fmt::format("root {} has lost object {}", root, shadow_roots_[root]);
        while (!unchecked.empty()) {
            const picked next = unchecked.back();
            unchecked.pop_back();
            const shadow& expected = shadows_[next.id];
            if (!has_contents(next))
                return fmt::format("the header or data of object {}, a {}, has changed", next.id, expected.type->name);
            for (std::size_t slot = 0; slot < expected.targets.size(); ++slot)
                if (!admit(load(next.object, expected.offset(slot)), expected.targets[slot]))
                    return fmt::format("offset {} of object {}, a {}, has lost object {}", expected.offset(slot),
                                       next.id, expected.type->name, expected.targets[slot]);
        }
        return std::nullopt;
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

    CAPTURE(Catch::rngSeed());
    std::vector<std::future<std::optional<std::string>>> threads;
    for (graph_mutator& mutator : mutators)
        threads.push_back(std::async(std::launch::async, [&] {
            const auto managed = vm.host.enter_managed();
            return mutator.run(steps);
        }));
    for (auto& thread : threads)
        if (const std::optional<std::string> difference = thread.get())
            FAIL_CHECK(*difference);
    CHECK(vm.made.find_corruption() == std::nullopt);
    CHECK(vm.host.collections_finished > 3);
    CHECK(vm.host.collections_finished == vm.made.objects->usage().collections);
}

JVMKIT_HEAP_TEST("a random object graph survives collections") {
    const bool verify = GENERATE(true, false);
    check_mutation(policies, {.maximum_size = 128 * megabyte, .nursery_size = megabyte / 4, .verify = verify}, 1,
                   40'000);
}

JVMKIT_HEAP_TEST("a random object graph survives stress") {
    check_mutation(policies, {.stress_interval = 7, .verify = true}, 1, 3'000);
}

JVMKIT_HEAP_TEST("several threads mutate at once") {
    check_mutation(policies, {.maximum_size = 128 * megabyte, .nursery_size = megabyte}, 4, 20'000);
}

} // namespace
} // namespace jvmkit::testing
