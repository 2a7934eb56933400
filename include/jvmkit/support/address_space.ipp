#include <jvmkit/support/address_space.hpp>

namespace jvmkit {

region address_space::keep(result<reservation> outcome, std::size_t size) {
    if (outcome) {
        const reservation& kept = reservations_.emplace_back(std::move(*outcome));
        return {kept.begin(), kept.end()};
    }
    if (!error_)
        error_ = outcome.error();
    // Addresses that no process can map, so that advice about them does no harm.
    auto* const nowhere = reinterpret_cast<std::byte*>(std::uintptr_t{1} << 62);
    return {nowhere, nowhere + size};
}

} // namespace jvmkit
