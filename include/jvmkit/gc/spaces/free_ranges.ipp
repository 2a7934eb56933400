#include <jvmkit/gc/spaces/free_ranges.hpp>

namespace jvmkit {

void free_ranges::add(region range) {
    if (const auto next = by_address_.find(range.end); next != by_address_.end())
        range.end = erase(next).end;
    if (auto previous = by_address_.lower_bound(range.begin); previous != by_address_.begin()) {
        --previous;
        if (previous->first + previous->second == range.begin)
            range.begin = erase(previous).begin;
    }
    insert(range);
}

region free_ranges::take(word size) {
    const auto best = by_size_.lower_bound({size, nullptr});
    if (best == by_size_.end())
        return {};
    region rest = erase(by_address_.find(best->second));
    const region taken = rest.take(size);
    insert(rest);
    return taken;
}

region free_ranges::take_largest() {
    return by_size_.empty() ? region{} : take(by_size_.rbegin()->first);
}

void free_ranges::insert(region range) {
    if (range.size() == 0)
        return;
    by_address_.emplace(range.begin, range.size());
    by_size_.emplace(range.size(), range.begin);
}

region free_ranges::erase(std::map<address, word>::iterator position) {
    const auto [begin, size] = *position;
    by_address_.erase(position);
    by_size_.erase({size, begin});
    return {begin, begin + size};
}

} // namespace jvmkit
