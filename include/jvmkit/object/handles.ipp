#include <jvmkit/object/handles.hpp>

#include <algorithm>
#include <numeric>

namespace jvmkit {
namespace {

/// Covers a page for each of 65,536 threads.
constexpr word thread_allowance = word{256} << 20;

} // namespace

// The table cannot fill up before the heap does: no object is smaller than an entry, and a page is added only when
// each of the others is seven eighths full or is some thread's.
handles::handles(address_space& memory, word heap_size)
    : table_(memory.reserve_below(narrow_reach, heap_size + heap_size / 7 + thread_allowance)) {
    prefer_huge_pages(table_.after(2 * huge_page_size));
}

bool handles::may_resolve(reference object) const {
    const region in_use{table_.begin, table_.begin + pages_.size() * page_size};
    return in_use.contains(&entry_of(object)) && entry_of(object).type != 0;
}

word handles::take_page(java_thread&, address table) {
    handles& self = *reinterpret_cast<handles*>(table);
    const std::lock_guard lock{self.mutex_};
    if (self.available_.empty())
        self.add_page();
    const page_number number = self.available_.back();
    self.available_.pop_back();

    page& taken = self.pages_[number];
    taken.available = false;
    if (!std::exchange(taken.logged, true))
        self.young_log_.push_back(number);
    return reinterpret_cast<word>(taken.first_free);
}

void handles::add_page() {
    pages_.emplace_back();
    sweep_page(pages_.size() - 1, [](address) { return fate::dead; });
}

void handles::file_page(page_number number, entry* first_free, word free_count, bool names_young) {
    page& swept = pages_[number];
    swept.first_free = first_free;
    swept.logged = names_young;
    if (names_young)
        young_log_.push_back(number);
    if (free_count >= worthwhile_entries && !std::exchange(swept.available, true))
        available_.push_back(number);
}

void handles::log_every_page() {
    // Highest first, so that the lowest pages are the first to be taken again.
    young_log_.resize(pages_.size());
    std::iota(young_log_.rbegin(), young_log_.rend(), page_number{0});
    std::ranges::fill(pages_, page{});
    available_.clear();
}

} // namespace jvmkit
