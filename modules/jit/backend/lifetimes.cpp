#include <jit/backend/lifetimes.hpp>

#include <algorithm>
#include <numeric>

namespace jvmkit::jit {

lifetimes::lifetimes(const graph& ir)
    : ir_(ir),
      row_words_((ir.nodes.size() + 63) / 64),
      live_in_(row_words_ * ir.block_count()),
      blocks_(ir.block_count()),
      values_(ir.nodes.size()) {
    std::uint32_t position = 0;
    for (const block* member : ir.blocks) {
        blocks_[member->id].begin = position;
        for (const node* value : member->nodes) {
            position += 2;
            values_[value->id] = {position, position};
        }
        blocks_[member->id].end = position += 2;
    }

    std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;
    uses.reserve(ir.nodes.size() * 2);
    for (const block* member : ir.blocks) {
        const auto use = [&](const node& value, std::uint32_t at) {
            mark_live(value, *member, at);
            if (!member->cold && !value.is_floating())
                uses.emplace_back(value.id, at);
        };
        for (const node* user : member->nodes) {
            const std::uint32_t at = of(*user).begin;
            for_each_operand(*user, [&](const node* value) { use(*value, at); });
            for_each_state_value(user->state, [&](const node* value) { mark_live(*value, *member, at + 1); });
        }
        if (member->successors.size() != 1 || member->successors[0]->phis.empty())
            continue;
        const block& joined = *member->successors[0];
        const std::size_t edge = joined.index_of_predecessor(*member);
        const std::uint32_t end = of(*member).end;
        for (const node* phi : joined.phis) {
            use(*phi->inputs[edge], end);
            range& written = values_[phi->id];
            written = {written.begin == 0 ? end : written.begin, std::max({written.end, end, of(joined).begin})};
        }
    }
    index_uses(uses);
}

// In SSA form a value is live on every path back from a use to its definition.
void lifetimes::mark_live(const node& value, const block& user, std::uint32_t position) {
    if (value.is_floating())
        return;
    std::uint32_t& end = values_[value.id].end;
    end = std::max(end, position);
    if (value.block == &user || is_live_into(user, value))
        return;
    for (work_.push_back(&user); !work_.empty();) {
        const block& member = *work_.back();
        work_.pop_back();
        if (&member == value.block || is_live_into(member, value))
            continue;
        live_in_[member.id * row_words_ + value.id / 64] |= word{1} << value.id % 64;
        for (const block* predecessor : member.predecessors) {
            end = std::max(end, of(*predecessor).end);
            work_.push_back(predecessor);
        }
    }
}

void lifetimes::index_uses(const std::vector<std::pair<std::uint32_t, std::uint32_t>>& uses) {
    first_use_.resize(ir_.nodes.size() + 2);
    for (const auto& [value, position] : uses)
        ++first_use_[value + 2];
    std::partial_sum(first_use_.begin(), first_use_.end(), first_use_.begin());
    use_positions_.resize(uses.size());
    for (const auto& [value, position] : uses)
        use_positions_[first_use_[value + 1]++] = position;
}

std::uint32_t lifetimes::next_use(const node& value, std::uint32_t position) const {
    const auto last = use_positions_.begin() + first_use_[value.id + 1];
    const auto found = std::lower_bound(use_positions_.begin() + first_use_[value.id], last, position);
    return found == last ? never : *found;
}

} // namespace jvmkit::jit
