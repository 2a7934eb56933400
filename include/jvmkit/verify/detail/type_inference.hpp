#pragma once

#include <jvmkit/verify/detail/transfer.hpp>

namespace jvmkit::verification {

/// Verifies the open method by type inference (JVMS 4.10.2).
bool infer_types(transfer& rules);

} // namespace jvmkit::verification
