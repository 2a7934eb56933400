#pragma once

#include <jvmkit/code/instruction.hpp>

#include <atomic>
#include <span>
#include <string>

namespace jvmkit {

class liveness;

/// An entry of the exception table, over instruction indexes. Entries are tried in order.
struct handler_range {
    std::uint32_t begin, end, target;
    std::uint16_t catch_type;  ///< A pool index; zero catches everything.
    std::atomic<bool> entered; ///< Profile.
};

/// A method as every engine runs it.
///
/// A synchronized method's locking is explicit here: it starts with `monitor_enter`, and has `monitor_exit` before each
/// return and in a handler of its own. Results of subword type are narrowed explicitly before they are returned.
struct register_code {
    method* owner = nullptr;
    std::span<instruction> instructions;
    std::span<handler_range> handlers;
    const std::uint16_t* bytecode_indexes = nullptr; ///< One for each instruction.
    std::uint32_t slot_count = 0;                    ///< Arguments come first, one slot each.
    slot_index exception_slot = 0;                   ///< Where a handler finds what it caught.

    /// Calls and backward branches left before the compiler is told; a call counts for more. Updates may race.
    std::atomic<std::int32_t> fuel = 0;
    std::atomic<liveness*> live_slots = nullptr; ///< Computed when first needed.
    std::atomic<void*> compiler_data = nullptr;

    /// The instructions follow this in memory, which saves each call a load.
    const instruction* start() const { return reinterpret_cast<const instruction*>(this + 1); }
    std::uint32_t index_of(const instruction* pc) const { return static_cast<std::uint32_t>(pc - instructions.data()); }
};

/// A listing, one instruction a line.
std::string to_string(const register_code& code);

} // namespace jvmkit
