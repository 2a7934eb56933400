#pragma once

#include <cstdint>

namespace jvmkit {

/// What an engine may know about a library method beyond its bytecode. The class library assigns these.
enum class intrinsic : std::uint8_t {
    none,

    // Signature-polymorphic methods, whose bodies the translator supplies.
    invoke_basic,    ///< Calls the lambda form of the method handle that is its first argument.
    link_to_direct,  ///< Calls the method that its last argument, a member name, stands for.
    link_to_virtual, ///< The same, selected by the class of its first argument.

    object_constructor, ///< Where objects with finalizers are registered.
};

} // namespace jvmkit
