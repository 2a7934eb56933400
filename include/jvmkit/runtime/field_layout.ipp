#include <jvmkit/runtime/field_layout.hpp>

#include <algorithm>
#include <utility>

namespace jvmkit {
namespace {

/// Hands out naturally aligned offsets. Sizes are powers of two.
class packer {
public:
    explicit packer(std::uint32_t start) : end_(start) {}

    std::uint32_t end() const { return end_; }

    std::uint32_t append(std::uint32_t size) {
        for (std::uint32_t gap = 1; gap < size; gap *= 2)
            if ((end_ & gap) != 0)
                gaps_[gap] = std::exchange(end_, end_ + gap);
        return std::exchange(end_, end_ + size);
    }

    /// Uses the smallest gap that fits, if there is one.
    std::uint32_t place(std::uint32_t size) {
        for (std::uint32_t gap = size; gap < gaps_.size(); gap *= 2) {
            if (const std::uint32_t offset = std::exchange(gaps_[gap], 0)) {
                for (std::uint32_t rest = size; rest < gap; rest *= 2)
                    gaps_[rest] = offset + rest;
                return offset;
            }
        }
        return append(size);
    }

private:
    std::uint32_t end_;
    std::array<std::uint32_t, layout::alignment> gaps_{}; ///< An offset for each size, or zero.
};

struct placement {
    std::uint32_t end = 0;
    std::uint32_t reference_count = 0;
};

placement place_fields(std::span<field> fields, bool statics, std::uint32_t start, unsigned reference_shift) {
    packer space(start);
    std::uint32_t reference_count = 0;
    for (field& member : fields) {
        if (member.flags.is_static() == statics && member.type == value_type::reference) {
            member.offset = space.append(1U << reference_shift);
            ++reference_count;
        }
    }
    for (std::uint32_t size = sizeof(word); size != 0; size /= 2)
        for (field& member : fields)
            if (member.flags.is_static() == statics && primitive_size(member.type) == size)
                member.offset = space.place(size);
    return {space.end(), reference_count};
}

std::uint32_t object_size_for(std::uint32_t end) {
    return static_cast<std::uint32_t>(align_up(end, layout::alignment));
}

} // namespace

void lay_out_instance(arena& memory, java_class& type, std::uint32_t start, unsigned reference_shift) {
    const placement placed = place_fields(type.fields, false, start, reference_shift);
    type.fields_end = placed.end;
    type.instance_size = object_size_for(placed.end);
    if (type.super != nullptr)
        type.reference_offsets = type.super->reference_offsets;
    if (placed.reference_count == 0)
        return;

    const std::span offsets = memory.make_array<std::uint32_t>(type.reference_offsets.size() + placed.reference_count);
    auto next = std::ranges::copy(type.reference_offsets, offsets.begin()).out;
    for (const field& member : type.fields)
        if (!member.flags.is_static() && member.type == value_type::reference)
            *next++ = member.offset;
    type.reference_offsets = offsets;
}

void lay_out_statics(java_class& type, const java_class& mirror_class, unsigned reference_shift) {
    const placement placed = place_fields(type.fields, true, mirror_class.instance_size, reference_shift);
    type.mirror_size = object_size_for(placed.end);
    type.static_reference_count = placed.reference_count;
}

void stop_tracing(arena& memory, java_class& type, std::uint32_t offset) {
    if (!std::ranges::binary_search(type.reference_offsets, offset))
        return;
    const std::span kept = memory.make_array<std::uint32_t>(type.reference_offsets.size() - 1);
    std::ranges::remove_copy(type.reference_offsets, kept.begin(), offset);
    type.reference_offsets = kept;
}

} // namespace jvmkit
