#pragma once

#include <jvmkit/model/value.hpp>
#include <jvmkit/support/address_space.hpp>

namespace jvmkit {

/// One `Entry` for each `1 << Shift` bytes of a range of the heap, and one for its end, looked up by address. Entries
/// start as zeros, and only the parts in use cost memory.
template <class Entry, unsigned Shift>
class side_table {
public:
    side_table(address_space& memory, region covered) : side_table(memory.reserve(bytes_for(covered)), covered) {}
    /// `storage` has at least `bytes_for(covered)`.
    side_table(region storage, region covered)
        : storage_(storage), origin_(reinterpret_cast<word>(storage.begin) - index_of(covered.begin) * sizeof(Entry)) {}

    static word bytes_for(region covered) { return ((covered.size() >> Shift) + 2) * sizeof(Entry); }

    Entry& operator[](const void* at) const {
        return *reinterpret_cast<Entry*>(origin_ + index_of(at) * sizeof(Entry));
    }
    /// The first address that an entry stands for.
    address address_of(const Entry* entry) const {
        return reinterpret_cast<address>((reinterpret_cast<word>(entry) - origin_) / sizeof(Entry) << Shift);
    }
    /// Where the entry for address zero would be, so that a look-up is a shift and an addition.
    const void* origin() const { return reinterpret_cast<const void*>(origin_); }

    /// Zeroes every entry, by giving the memory back.
    void reset() { release_pages(storage_); }

private:
    static word index_of(const void* at) { return reinterpret_cast<word>(at) >> Shift; }

    region storage_;
    word origin_;
};

} // namespace jvmkit
