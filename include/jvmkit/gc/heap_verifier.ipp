#include <jvmkit/gc/heap_verifier.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

namespace jvmkit {
namespace {

bool is_mapped(const java_class* candidate) {
    unsigned char resident[2];
    const word offset = id_of(candidate) % page_size;
    return mincore(from_id<std::byte>(id_of(candidate) - offset), offset + sizeof(java_class), resident) == 0;
}

} // namespace

void abort_for_corruption(std::string_view when, std::string_view corruption) {
    fmt::print(stderr, "jvmkit: the heap is corrupt {} a collection: {}\n", when, corruption);
    std::abort();
}

namespace detail {

bool class_recognizer::looks_like_class(const java_class* candidate) {
    if (id_of(candidate) % alignof(java_class) != 0 || !is_mapped(candidate))
        return false;
    const bool in_own_display = candidate->display_index < java_class::display_size &&
                                candidate->display[candidate->display_index] == id_of(candidate);
    return candidate->kind <= object_kind::reference_array &&
           (in_own_display || candidate->display_index == java_class::display_size);
}

std::string describe_root(std::string_view kind, const reference& root, const char* cause) {
    return fmt::format("{} at {} holds {:#x}, but {}", kind, static_cast<const void*>(&root), root.bits, cause);
}

std::string describe_field(const java_class& holder, address body, word offset, reference target, const char* cause) {
    return fmt::format("offset {} of the {} at {} holds {:#x}, but {}", offset, holder.name,
                       static_cast<const void*>(body), target.bits, cause);
}

} // namespace detail
} // namespace jvmkit
