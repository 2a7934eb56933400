#pragma once

#include <jvmkit/model/value.hpp>
#include <jvmkit/support/address_space.hpp>

#include <map>
#include <set>

namespace jvmkit {

/// A set of free addresses, in which neighbouring ranges coalesce. Each operation takes logarithmic time.
class free_ranges {
public:
    void add(region range);
    /// Removes `size` bytes from the smallest range that has them; empty if none does.
    region take(word size);
    /// Removes the largest range; empty if there is none.
    region take_largest();

private:
    void insert(region range);
    region erase(std::map<address, word>::iterator position);

    std::map<address, word> by_address_;
    std::set<std::pair<word, address>> by_size_;
};

} // namespace jvmkit
