#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace jvmkit::translation {

template <class Element>
using scratch_vector = std::pmr::vector<Element>;

/// What the parts of one translation share: scratch memory, and the first thing found wrong.
///
/// A part that finds a fault notes it and carries on harmlessly, so that only the main loop has to check.
class workspace {
public:
    workspace() : memory_(buffer_.data(), buffer_.size(), std::pmr::new_delete_resource()) {}

    std::pmr::memory_resource* memory() { return &memory_; }

    /// Null while all is well.
    const char* fault() const { return fault_; }
    bool require(bool condition, const char* otherwise) {
        if (!condition && fault_ == nullptr) [[unlikely]]
            fault_ = otherwise;
        return condition;
    }

private:
    std::array<std::byte, 8192> buffer_; // Most methods need no more.
    std::pmr::monotonic_buffer_resource memory_;
    const char* fault_ = nullptr;
};

} // namespace jvmkit::translation
