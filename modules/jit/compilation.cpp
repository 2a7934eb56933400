#include <jit/compilation.hpp>

#include <algorithm>

namespace jvmkit::jit {

object_constants::~object_constants() {
    for (reference* root : owned_)
        roots_.release(root);
}

node* object_constants::find(reference object) const {
    if (!object)
        return ir_.floating(op::constant, rep::reference, 0);
    const auto found = std::ranges::find(nodes_, object, [](const node* named) { return named->subject<reference>(); });
    return found == nodes_.end() ? nullptr : *found;
}

node* object_constants::in_root(reference* root) {
    if (node* known = find(*root))
        return known;
    node* named = nodes_.emplace_back(ir_.floating(op::object, rep::reference, id_of(root)));
    named->known = {.type = &vm_.heap->class_of(*root), .exact = true, .not_null = true};
    return named;
}

node* object_constants::of(reference object) {
    node* known = find(object);
    return known != nullptr ? known : in_root(owned_.emplace_back(roots_.acquire(object)));
}

std::vector<reference*> object_constants::take_roots(function_ref<bool(const reference*)> is_used) {
    const auto used = std::ranges::partition(owned_, [&](const reference* root) { return !is_used(root); });
    std::vector<reference*> taken(used.begin(), used.end());
    owned_.erase(used.begin(), used.end());
    return taken;
}

} // namespace jvmkit::jit
