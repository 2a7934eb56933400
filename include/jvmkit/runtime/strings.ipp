#include <jvmkit/runtime/strings.hpp>

#include <jvmkit/runtime/string_table.hpp>
#include <jvmkit/support/modified_utf8.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <bit>

namespace jvmkit {

namespace {

/// Modified UTF-8 as UTF-16; on the stack if it is short.
class decoded_text {
public:
    explicit decoded_text(std::string_view text)
        : units_(text.size(), boost::container::default_init), end_(modified_utf8::to_utf16(text, units_.data())) {}

    operator std::u16string_view() const { return {units_.data(), end_}; }

private:
    boost::container::small_vector<char16_t, 128> units_;
    const char16_t* end_;
};

} // namespace

reference string_table::find_or_add(java_thread& thread, std::u16string_view text, reference candidate) {
    const auto hash = static_cast<std::uint32_t>(std::hash<std::u16string_view>{}(text));
    const std::lock_guard lock(mutex_);
    for (std::size_t place = hash & (index_.size() - 1); index_[place] != vacant; place = next_place(place)) {
        const std::uint32_t entry = index_[place];
        if (hashes_[entry] == hash && strings_[entry] &&
            thread.vm->library.string_text(thread, strings_[entry]) == text)
            return strings_[entry];
    }
    if (!candidate)
        return {};

    strings_.push_back(candidate);
    hashes_.push_back(hash);
    if (2 * strings_.size() > index_.size())
        rebuild();
    else
        enter_in_index(static_cast<std::uint32_t>(strings_.size() - 1));
    return candidate;
}

void string_table::tidy() {
    if (2 * static_cast<std::size_t>(std::ranges::count(strings_, reference{})) <= strings_.size())
        return;
    rebuild();
    strings_.shrink_to_fit();
    hashes_.shrink_to_fit();
}

void string_table::enter_in_index(std::uint32_t entry) {
    std::size_t place = hashes_[entry] & (index_.size() - 1);
    while (index_[place] != vacant)
        place = next_place(place);
    index_[place] = entry;
}

void string_table::rebuild() {
    std::uint32_t live = 0;
    for (std::size_t entry = 0; entry < strings_.size(); ++entry) {
        if (strings_[entry]) {
            strings_[live] = strings_[entry];
            hashes_[live++] = hashes_[entry];
        }
    }
    strings_.resize(live);
    hashes_.resize(live);
    index_ = std::vector(std::bit_ceil(std::size_t{3} * live), vacant);
    for (std::uint32_t entry = 0; entry < live; ++entry)
        enter_in_index(entry);
}

reference new_string(java_thread& thread, std::string_view text) {
    return thread.vm->library.new_string(thread, decoded_text(text));
}

std::string string_text(java_thread& thread, reference string) {
    return modified_utf8::from_utf16(thread.vm->library.string_text(thread, string));
}

reference intern(java_thread& thread, std::string_view text) {
    const decoded_text units(text);
    string_table& table = *thread.vm->strings;
    if (const reference known = table.find_or_add(thread, units, {}))
        return known;
    const reference fresh = thread.vm->library.new_string(thread, units);
    return fresh ? table.find_or_add(thread, units, fresh) : fresh;
}

reference intern(java_thread& thread, reference string) {
    return thread.vm->strings->find_or_add(thread, thread.vm->library.string_text(thread, string), string);
}

} // namespace jvmkit
