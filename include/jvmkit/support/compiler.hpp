#pragma once

/// For fast paths and instruction handlers, whose speed depends on disappearing into their caller.
#define JVMKIT_INLINE [[gnu::always_inline]] inline

/// The same for a lambda; it goes after the parameter list.
#define JVMKIT_INLINE_LAMBDA __attribute__((always_inline))
