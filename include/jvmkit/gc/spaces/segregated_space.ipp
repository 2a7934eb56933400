#include <jvmkit/gc/spaces/segregated_space.hpp>

#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {
namespace {

constexpr auto cell_sizes = [] {
    std::array<word, segregated_space::class_count> sizes{};
    for (std::size_t i = 1; i < sizes.size(); ++i) {
        const word previous = sizes[i - 1];
        const bool exact = previous < segregated_space::largest_exact_size;
        sizes[i] = previous + (exact ? layout::alignment : std::bit_floor(previous) / 4);
    }
    return sizes;
}();
static_assert(cell_sizes.back() == segregated_space::largest_object);

address pop(std::vector<address>& blocks) {
    const address block = blocks.back();
    blocks.pop_back();
    return block;
}

} // namespace

constinit const decltype(segregated_space::places) segregated_space::places = [] {
    std::remove_const_t<decltype(places)> all{};
    for (word words = 0; words < all.size(); ++words) {
        const auto cell_size = std::ranges::lower_bound(cell_sizes, words * layout::alignment);
        all[words] = *cell_size << cell_size_shift | (cell_size - cell_sizes.begin()) * sizeof(run);
    }
    return all;
}();

segregated_space::segregated_space(address_space& memory, region range, const heap_options& options)
    : range_(range), top_(range.begin), poisons_(wants_poison(options)), marks_(memory, range), blocks_(memory, range) {
    prefer_huge_pages(range_.after(2 * huge_page_size));
}

address segregated_space::allocate_slow(thread_runs& local, word size, allocation_budget& budget) {
    const unsigned size_class = (places[size / layout::alignment] & run_offset_mask) / sizeof(run);
    run& current = local.runs[size_class];
    if (current.top == current.end) {
        const auto swept_to = reinterpret_cast<address>(current.end);
        region found = swept_to ? next_run(align_down(swept_to - 1, block_size), swept_to) : region{};
        if (found.size() == 0) {
            const address block = take_block(size_class, budget);
            if (!block)
                return nullptr;
            found = next_run(block, block);
        }
        std::memset(found.begin, 0, found.size());
        used_.fetch_add(found.size(), std::memory_order_relaxed);
        current = {reinterpret_cast<word>(found.begin), reinterpret_cast<word>(found.end)};
    }
    return reinterpret_cast<address>(std::exchange(current.top, current.top + cell_sizes[size_class]));
}

address segregated_space::cell_at(address at) const {
    const word cell_size = cell_sizes[blocks_[at].size_class];
    return cell_size == 0 ? at : at - (at - align_down(at, block_size)) % cell_size;
}

region segregated_space::cells_of(address block) const {
    return {block, block + block_size - block_size % cell_sizes[blocks_[block].size_class]};
}

region segregated_space::next_run(address block, address from) const {
    const address end = cells_of(block).end;
    while (from != end && marks_.is_marked(from))
        from += cell_sizes[blocks_[block].size_class];
    return {from, marks_.first_marked({from, end})};
}

address segregated_space::take_block(unsigned size_class, allocation_budget& budget) {
    const std::lock_guard lock{mutex_};
    if (!partly_free_[size_class].empty())
        return pop(partly_free_[size_class]);
    if ((free_.empty() && top_ == range_.end) || !budget.try_spend(block_size))
        return nullptr;
    const address block = free_.empty() ? std::exchange(top_, top_ + block_size) : pop(free_);
    blocks_[block] = {static_cast<std::uint8_t>(size_class), true};
    footprint_ += block_size;
    return block;
}

void segregated_space::sort_blocks() {
    free_.clear();
    for (std::vector<address>& blocks : partly_free_)
        blocks.clear();
    word live = 0;
    for (address block = top_; block != range_.begin;) {
        block -= block_size;
        std::uint8_t& size_class = blocks_[block].size_class;
        if (poisons_ && size_class != 0)
            poison_free_cells(block);
        const word marked = size_class == 0 ? 0 : count_marked(block) * cell_sizes[size_class];
        live += marked;
        if (marked == 0) {
            size_class = 0;
            free_.push_back(block);
        } else if (marked < cells_of(block).size()) {
            partly_free_[size_class].push_back(block);
        }
    }
    used_ = live;
    footprint_ = touched().size() - free_.size() * block_size;
}

word segregated_space::count_marked(address block) const {
    word count = 0;
    for (word offset = 0; offset < block_size; offset += mark_bitmap::block_size)
        count += marks_.count_in_block(block + offset);
    return count;
}

void segregated_space::poison_free_cells(address block) const {
    for (region cells = next_run(block, block); cells.size() != 0; cells = next_run(block, cells.end))
        poison(cells);
}

void segregated_space::release_after(word spare) {
    const std::size_t surplus = free_.size() - std::min(free_.size(), spare / block_size);
    for (const address block : std::span{free_}.first(surplus))
        if (std::exchange(blocks_[block].resident, false))
            release_pages(block, block_size);
}

bool segregated_space::holds(address body) const {
    return touched().contains(body) && blocks_[body].size_class != 0 && cell_at(body) == body;
}

} // namespace jvmkit
