#include <jvmkit/gc/spaces/bump_space.hpp>

#include <jvmkit/gc/object_access.hpp>

namespace jvmkit {
namespace {

// A buffer doubles with each refill, so that an idle thread wastes little. The largest is still in the first-level
// cache when the program writes to it.
constexpr word smallest_buffer = word{2} << 10;
constexpr word largest_buffer = word{32} << 10;
/// Anything larger is not worth giving up a buffer for.
constexpr word largest_buffered_object = word{4} << 10;

/// How far a poisoned space moves on before it uses its first addresses again.
constexpr word quarantine = word{4} << 20;

} // namespace

bump_space::bump_space(region range, const heap_options& options)
    : range_(range),
      begin_(range.begin),
      top_(begin_),
      limit_(begin_),
      touched_(begin_),
      poisons_(wants_poison(options)) {
    prefer_huge_pages(range_.after(huge_page_size)); // A small program stays within the small pages.
}

address bump_space::allocate_slow(allocation_buffer& buffer, word size) {
    if (size > largest_buffered_object)
        return take(size, size).begin;

    buffer.last_refill = std::clamp(2 * buffer.last_refill, smallest_buffer, largest_buffer);
    const region piece = take(size, std::max(size, buffer.last_refill));
    if (!piece.begin)
        return nullptr;
    const bool continues_buffer = buffer.end == reinterpret_cast<word>(piece.begin);
    const address body = continues_buffer ? reinterpret_cast<address>(buffer.top) : piece.begin;
    buffer.top = reinterpret_cast<word>(body + size);
    buffer.end = reinterpret_cast<word>(piece.end);
    return body;
}

region bump_space::take(word least, word most) {
    address start = top();
    word size = 0;
    do {
        size = std::min<word>(most, limit_ - start);
        if (size < least)
            return {};
    } while (!top_.compare_exchange_weak(start, start + size, std::memory_order_relaxed));
    std::memset(start, 0, size);
    return {start, start + size};
}

void bump_space::clear() {
    const region freed = occupied();
    touched_ = std::max(touched_, freed.end);
    if (poisons_)
        poison(freed);
    // Going on after the poison keeps a stale reference from naming a new object by chance.
    top_ = limit_ = begin_ = poisons_ && freed.end < range_.begin + quarantine ? freed.end : range_.begin;
}

void bump_space::set_capacity(word bytes) {
    bytes = align_down(std::min(bytes, range_.size()), layout::alignment);
    if (bytes > static_cast<word>(range_.end - begin_))
        top_ = begin_ = range_.begin;
    limit_ = begin_ + bytes;
}

void bump_space::release_after(word bytes) {
    const address kept = align_up(std::max(range_.after(bytes).begin, top()), huge_page_size);
    if (kept >= touched_ || poisons_)
        return;
    release_pages({kept, std::min(align_up(touched_, huge_page_size), range_.end)});
    touched_ = kept;
}

} // namespace jvmkit
