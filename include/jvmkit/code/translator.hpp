#pragma once

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/support/result.hpp>

namespace jvmkit {

/// Gives `method::code`, making it first if there is none, or says what is wrong with the bytecode.
///
/// Any thread may call it, Java's or not: it resolves nothing and reaches no safepoint. It takes the mutex of the
/// method's loader.
result<register_code*> translate(method& source, std::int32_t initial_fuel);

} // namespace jvmkit
