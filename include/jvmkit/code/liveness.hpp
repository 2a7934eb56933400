#pragma once

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/support/bit_set.hpp>

namespace jvmkit {

/// Which slots a method may still read, and which of those it reads as references. The latter are its reference maps.
/// Handler edges count. Queries are thread-safe.
struct live_set {
    bit_set slots;
    bit_set references;
};

/// Before the instruction at `index` runs.
live_set live_before(register_code& code, std::uint32_t index);

/// While that instruction is under way and will not be run again: what its successors and handlers need, less its
/// destination.
live_set live_during(register_code& code, std::uint32_t index);

} // namespace jvmkit
