#include <jvmkit/model/roots.hpp>

#include <algorithm>

namespace jvmkit {

namespace {
// Most loaders need a few slots, and some need very many.
constexpr std::size_t smallest_chunk = 8;
constexpr std::size_t largest_chunk = 1024;
} // namespace

root_table::~root_table() {
    for (const std::span<reference> chunk : chunks_)
        memory_.deallocate(chunk.data(), chunk.size_bytes(), alignof(reference));
}

reference* root_table::acquire(reference value) {
    const std::lock_guard lock(mutex_);
    reference* root;
    if (!released_.empty()) {
        root = released_.back();
        released_.pop_back();
    } else {
        if (chunks_.empty() || used_in_last_ == chunks_.back().size()) {
            const std::size_t size = chunks_.empty() ? smallest_chunk : std::min(2 * used_in_last_, largest_chunk);
            void* chunk = memory_.allocate(size * sizeof(reference), alignof(reference));
            chunks_.emplace_back(static_cast<reference*>(chunk), size);
            used_in_last_ = 0;
        }
        root = &chunks_.back()[used_in_last_++];
    }
    *root = value;
    return root;
}

void root_table::release(reference* root) {
    const std::lock_guard lock(mutex_);
    *root = {};
    released_.push_back(root);
}

bool root_table::contains(const reference* root) const {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(chunks_, [&](std::span<reference> chunk) { return holds_slot(chunk, root); });
}

void root_table::visit(root_visitor visit) {
    for (const std::span<reference>& chunk : chunks_)
        visit(&chunk == &chunks_.back() ? chunk.first(used_in_last_) : chunk);
}

} // namespace jvmkit
