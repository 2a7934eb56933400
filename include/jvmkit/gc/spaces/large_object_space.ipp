#include <jvmkit/gc/spaces/large_object_space.hpp>

#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {

word large_object_space::range_size(const heap_options& options, word reach) {
    const word heap = options.maximum_size;
    return align_up(std::min(4 * heap, (reach - heap) / 3), huge_page_size);
}

large_object_space::large_object_space(region range, const heap_options& options)
    : range_(range), poisons_(wants_poison(options)) {
    cold_.add(range_);
    prefer_huge_pages(range_.after(2 * huge_page_size));
}

address large_object_space::allocate(word size) {
    const word bytes = footprint(size);
    std::unique_lock lock{mutex_};
    region pages = warm_.take(bytes);
    const bool needs_clearing = pages.begin != nullptr;
    if (!pages.begin)
        pages = take_cold(bytes);
    if (!pages.begin)
        return nullptr;
    const address body = pages.begin + body_offset;
    bodies_.insert(body);
    used_ += bytes;
    lock.unlock();

    if (needs_clearing)
        std::memset(body, 0, size);
    new (pages.begin) header{bytes};
    return body;
}

region large_object_space::take_cold(word bytes) {
    cool(bytes); // The process need not grow while pages lie idle.
    if (const region pages = cold_.take(bytes); pages.begin)
        return pages;
    release_free_pages();
    return cold_.take(bytes);
}

void large_object_space::cool(word bytes) {
    for (word released = 0; released < bytes;) {
        const region pages = warm_.take_largest();
        if (!pages.begin)
            return;
        release_pages(pages);
        cold_.add(pages);
        released += pages.size();
    }
}

void large_object_space::release_free_pages() {
    cool(range_.size());
}

void large_object_space::sweep() {
    release_free_pages();
    std::erase_if(bodies_, [&](address body) {
        if (std::exchange(header_of(body).marked, false))
            return false;
        const region pages = pages_of(body);
        if (poisons_)
            poison(pages);
        warm_.add(pages);
        used_ -= pages.size();
        return true;
    });
}

} // namespace jvmkit
