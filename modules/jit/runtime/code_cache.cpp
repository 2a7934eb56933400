#include <jit/runtime/code_cache.hpp>

#include <cstring>

namespace jvmkit::jit {

result<code_cache> code_cache::create() {
    auto code = reservation::anywhere(capacity);
    if (!code)
        return code.error();
    auto owners = reservation::anywhere(capacity / granule * sizeof(void*));
    if (!owners)
        return owners.error();
    if (const auto executable = make_executable(code->begin(), code->size()); !executable)
        return executable.error();
    return code_cache(std::move(*code), std::move(*owners));
}

std::byte* code_cache::allocate(std::size_t size) {
    if (const auto best = free_by_size_.lower_bound(size); best != free_by_size_.end()) {
        const auto [available, begin] = *best;
        free_by_size_.erase(best);
        if (available > size)
            free_by_size_.emplace(available - size, begin + size);
        return begin;
    }
    return size <= static_cast<std::size_t>(code_.end() - top_) ? std::exchange(top_, top_ + size) : nullptr;
}

bool code_cache::place(compiled_method& placed, std::span<const std::byte> code) {
    placed.size = static_cast<std::uint32_t>(align_up(code.size(), granule));
    placed.begin = allocate(placed.size);
    if (placed.begin == nullptr)
        return false;
    std::ranges::copy(code, placed.begin);

    for (const patch_site& patch : placed.patches) {
        std::byte* at = placed.begin + patch.offset;
        if (patch.kind == patch_site::kinds::stub) {
            const auto distance = static_cast<std::int32_t>(code_.begin() + patch.addend - (at + sizeof(std::int32_t)));
            std::memcpy(at, &distance, sizeof distance);
        } else if (patch.kind == patch_site::kinds::internal) {
            const auto target = reinterpret_cast<word>(placed.begin + patch.addend);
            std::memcpy(at, &target, sizeof target);
        }
    }
    std::fill_n(owners() + granule_of(placed.begin), placed.size / granule, &placed);
    return true;
}

void code_cache::remove(const compiled_method& removed) {
    std::fill_n(owners() + granule_of(removed.begin), removed.size / granule, nullptr);
    free_by_size_.emplace(removed.size, removed.begin);
}

} // namespace jvmkit::jit
