#pragma once

#include <jit/runtime/safepoint_table.hpp>

#include <algorithm>
#include <atomic>
#include <optional>
#include <vector>

namespace jvmkit::jit {

/// A place in machine code that depends on where something lies. Nothing else in it does.
struct patch_site {
    enum class kinds : std::uint8_t {
        stub,       ///< A 32-bit distance to the stub whose offset in the code cache is `addend`.
        internal,   ///< The 64-bit address of the code's own offset `addend`.
        metadata,   ///< The 32-bit id of a class or method, plus `addend`.
        root,       ///< The 32-bit id of the root slot of a constant object.
        vm_address, ///< The 32-bit address of VM data, plus `addend`.
        library,    ///< The 64-bit address of a function or of VM data.
    };

    std::uint32_t offset : 29;
    kinds kind : 3;
    std::int32_t addend;
};

/// A return address within compiled code: after a call, or after the call that is a deoptimization exit.
struct return_site {
    static constexpr std::uint32_t no_landing = 0;
    static constexpr std::uint32_t exit = ~0U;

    std::uint32_t offset;
    std::uint32_t record;  ///< Into `compiled_method::records`.
    std::uint32_t landing; ///< Where the call's exceptions go; or one of the two constants.
};

/// Machine code, and all that the VM must know about it.
struct compiled_method {
    register_code* source = nullptr;
    std::optional<std::uint32_t> loop_entry;

    std::byte* begin = nullptr;
    std::uint32_t size = 0;
    std::uint32_t frame_size = 0; ///< Without the return address.

    std::vector<return_site> sites; ///< By offset.
    std::vector<std::uint8_t> records;
    std::vector<register_code*> methods;
    std::vector<patch_site> patches;
    std::vector<reference*> roots;
    std::vector<const std::atomic<bool>*> assumptions;
    std::vector<class_home*> homes; ///< It goes when any of these does.

    /// An assumption has failed: each frame deoptimizes when control comes back to it.
    bool invalidated = false;
    /// Nothing calls it any more, so it can go once no frame is left.
    bool retired = false;
    std::uint32_t traps = 0;

    const return_site& site_at(const std::byte* return_address) const {
        return *std::ranges::lower_bound(sites, return_address - begin, {}, &return_site::offset);
    }
    safepoint_reader read(const return_site& site) const { return {records.data() + site.record, methods}; }
};

} // namespace jvmkit::jit
