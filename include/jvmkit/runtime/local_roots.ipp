#include <jvmkit/runtime/local_roots.hpp>

namespace jvmkit {

reference* local_roots::find_room() {
    if (holes_.size() > now_.first_hole) {
        reference* hole = holes_.back();
        holes_.pop_back();
        return hole;
    }
    if (now_.chunks == chunks_.size())
        chunks_.push_back(std::make_unique<chunk>());
    chunk& next = *chunks_[now_.chunks++];
    now_.top = next.data();
    now_.end = next.data() + next.size();
    return now_.top++;
}

bool local_roots::contains(const reference* root) {
    bool found = false;
    visit([&](std::span<reference> run) { found |= holds_slot(run, root); });
    return found;
}

void local_roots::visit(root_visitor visit) {
    if (now_.chunks == 0)
        return;
    for (std::size_t i = 0; i + 1 < now_.chunks; ++i)
        visit(*chunks_[i]);
    visit({chunks_[now_.chunks - 1]->data(), now_.top});
}

} // namespace jvmkit
