#pragma once

#include <jvmkit/verify/detail/stack_maps.hpp>
#include <jvmkit/verify/detail/transfer.hpp>

namespace jvmkit::verification {

/// Verification by type checking (JVMS 4.10.1): one pass over the code, which takes its stack maps as given and checks
/// every way into them.
class type_checker {
public:
    explicit type_checker(transfer& rules) : rules_(rules), code_(rules.code), maps_(code_) {}

    /// Checks the open method.
    bool run();

private:
    bool check(const classfile::instruction& source);
    bool check_handlers(std::uint32_t bci);
    bool flow_to(std::uint32_t target, std::span<const type> stack);

    transfer& rules_;
    method_code& code_;
    stack_maps maps_;
    /// The handlers need no new look while `transfer::stores` is this, before the offset where another's range starts.
    std::uint32_t checked_stores_ = 0;
    std::uint32_t next_range_ = 0;
};

} // namespace jvmkit::verification
