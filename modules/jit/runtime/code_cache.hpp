#pragma once

#include <jit/runtime/compiled_method.hpp>
#include <jvmkit/support/virtual_memory.hpp>

#include <map>

namespace jvmkit::jit {

/// Executable memory: the stubs, then compiled methods. One thread changes it; any may look addresses up.
class code_cache {
public:
    static result<code_cache> create();

    /// The start of the cache, which is kept for the stubs.
    std::span<std::byte> stub_space() const { return {code_.begin(), stub_size}; }

    /// Copies code in and applies its patch sites. False if there is no room.
    bool place(compiled_method& placed, std::span<const std::byte> code);
    /// No thread may be in the code, or about to enter it.
    void remove(const compiled_method& removed);

    /// The method that holds an address, or null.
    compiled_method* find(const void* pc) const {
        return code_.contains(pc) ? owners()[granule_of(static_cast<const std::byte*>(pc))] : nullptr;
    }

private:
    static constexpr std::size_t capacity = std::size_t{256} << 20;
    static constexpr std::size_t stub_size = 4096;
    static constexpr std::size_t granule = 64;

    code_cache(reservation code, reservation owners)
        : code_(std::move(code)), owners_(std::move(owners)), top_(code_.begin() + stub_size) {}

    compiled_method** owners() const { return reinterpret_cast<compiled_method**>(owners_.begin()); }
    std::size_t granule_of(const std::byte* pc) const { return static_cast<std::size_t>(pc - code_.begin()) / granule; }
    std::byte* allocate(std::size_t size);

    reservation code_;
    reservation owners_; ///< The method in each granule.
    std::byte* top_;
    std::multimap<std::size_t, std::byte*> free_by_size_;
};

} // namespace jvmkit::jit
