#pragma once

#include <jvmkit/model/roots.hpp>

#include <mutex>
#include <string_view>
#include <vector>

namespace jvmkit {

/// The interned strings, held weakly. They lie in one dense array, which every collection scans, and a hash index leads
/// into that. Needs the managed state, and reaches no safepoint.
class string_table {
public:
    /// The string with this text. If there is none it becomes `candidate`, which may be null.
    reference find_or_add(java_thread& thread, std::u16string_view text, reference candidate);

    // These need the world stopped.
    void visit(root_visitor visit) { visit(strings_); }
    /// Drops the entries of dead strings, once they are the majority.
    void tidy();

private:
    static constexpr std::uint32_t vacant = ~0U;

    std::size_t next_place(std::size_t place) const { return (place + 1) & (index_.size() - 1); }
    void enter_in_index(std::uint32_t entry);
    void rebuild();

    std::mutex mutex_;
    std::vector<reference> strings_;
    std::vector<std::uint32_t> hashes_;
    /// Entry numbers, by linear probing; at most half full.
    std::vector<std::uint32_t> index_{vacant};
};

} // namespace jvmkit
