#include <jvmkit/support/virtual_memory.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace jvmkit {
namespace {

/// No system maps more, and rounding such a size up cannot overflow.
constexpr std::size_t largest_reservation = std::size_t{1} << 56;

std::byte* map(std::uintptr_t address, std::size_t size, int placement) {
    void* mapped = mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
    return mapped == MAP_FAILED ? nullptr : static_cast<std::byte*>(mapped);
}

void unmap(std::byte* begin, std::byte* end) {
    if (begin != end)
        munmap(begin, end - begin);
}

/// Strides shrink with the address: a search from 32 GB takes under 2,000 probes, and packs low memory tightly.
std::uintptr_t next_probe(std::uintptr_t address) {
    return address - std::max(huge_page_size, align_down(address / 512, huge_page_size));
}

failure cannot_reserve(std::size_t size, int error) {
    return {fmt::format("cannot reserve {} bytes: {}", size, std::strerror(error))};
}

int protection(page_access access) {
    switch (access) {
    case page_access::none: break;
    case page_access::read: return PROT_READ;
    case page_access::read_write: return PROT_READ | PROT_WRITE;
    case page_access::read_execute: return PROT_READ | PROT_EXEC;
    case page_access::read_write_execute: return PROT_READ | PROT_WRITE | PROT_EXEC;
    }
    return PROT_NONE;
}

void advise_inner_pages(std::byte* begin, std::size_t size, int advice) {
    std::byte* first = align_up(begin, page_size);
    std::byte* last = align_down(begin + size, page_size);
    if (first < last)
        madvise(first, last - first, advice);
}

} // namespace

result<reservation> reservation::anywhere(std::size_t size) {
    if (size > largest_reservation)
        return cannot_reserve(size, ENOMEM);
    size = align_up(size, page_size);
    const std::size_t alignment = size >= huge_page_size ? huge_page_size : page_size;
    const std::size_t padded = size + alignment - page_size;
    std::byte* mapped = map(0, padded, 0);
    if (!mapped)
        return cannot_reserve(size, errno);
    std::byte* begin = align_up(mapped, alignment);
    unmap(mapped, begin);
    unmap(begin + size, mapped + padded);
    return reservation(begin, size);
}

result<reservation> reservation::below(std::uintptr_t limit, std::size_t size) {
    const std::uintptr_t highest = size <= limit ? align_down(limit - size, huge_page_size) : 0;
    for (std::uintptr_t address = highest; address != 0; address = next_probe(address)) {
        if (std::byte* begin = map(address, size, MAP_FIXED_NOREPLACE))
            return reservation(begin, align_up(size, page_size));
        if (errno != EEXIST)
            return cannot_reserve(size, errno);
    }
    return failure{fmt::format("cannot reserve {} bytes: no such range is free below address {:#x}", size, limit)};
}

reservation::~reservation() {
    unmap(begin(), end());
}

void release_pages(std::byte* begin, std::size_t size) {
    advise_inner_pages(begin, size, MADV_DONTNEED);
}

void prefer_huge_pages(std::byte* begin, std::size_t size) {
    advise_inner_pages(begin, size, MADV_HUGEPAGE);
}

result<> protect_pages(std::byte* begin, std::size_t size, page_access access) {
    std::byte* first = align_down(begin, page_size);
    if (mprotect(first, begin + size - first, protection(access)) != 0)
        return failure{fmt::format("cannot change the protection of {} bytes: {}", size, std::strerror(errno))};
    return {};
}

} // namespace jvmkit
