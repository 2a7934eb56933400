#include <jvmkit/code/liveness.hpp>
#include <jvmkit/code/operands.hpp>
#include <jvmkit/model/class_loader.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

/// Two bits for each of sixteen slots: whether it will be read as a primitive, and whether as a reference.
using cell = std::uint32_t;
constexpr std::uint32_t slots_per_cell = 16;

/// Methods with rows this short keep one for every instruction.
constexpr std::uint32_t max_dense_cells = 4;
/// The others keep one for each target and at this interval, and work out the rest on demand.
constexpr std::uint32_t sparse_interval = 32;

using row = boost::container::small_vector<cell, max_dense_cells>;

constexpr cell bits_of(slot_index index, cell pair = 3) {
    return pair << index % slots_per_cell * 2;
}

} // namespace

/// What is live before each instruction of a method, as a row of cells.
class liveness {
public:
    liveness(const register_code& code, cell* cells, const std::uint32_t* row_numbers)
        : code_(code), cells_(cells), row_numbers_(row_numbers) {}

    static const liveness& of(register_code& code) {
        const liveness* known = code.live_slots.load(std::memory_order_acquire);
        return known != nullptr ? *known : compute(code);
    }

    row before(std::uint32_t index) const {
        std::uint32_t known = index;
        while (known < size() && !has_row(known))
            ++known;
        row live(width(code_));
        if (known < size())
            std::copy_n(row_at(known), live.size(), live.begin());
        while (known != index)
            step_back(live, --known);
        return live;
    }

    row during(std::uint32_t index) const {
        row live = index + 1 < size() ? before(index + 1) : row(width(code_));
        step_into(live, index);
        return live;
    }

private:
    static constexpr std::uint32_t no_row = ~0U;

    static std::uint32_t width(const register_code& code) {
        return std::max((code.slot_count + slots_per_cell - 1) / slots_per_cell, 1U);
    }
    std::uint32_t size() const { return static_cast<std::uint32_t>(code_.instructions.size()); }
    bool has_row(std::uint32_t index) const { return row_numbers_ == nullptr || row_numbers_[index] != no_row; }
    cell* row_at(std::uint32_t index) const {
        return cells_ + std::size_t{row_numbers_ == nullptr ? index : row_numbers_[index]} * width(code_);
    }

    /// Gives how many instructions get a row.
    static std::uint32_t number_rows(const register_code& code, std::span<std::uint32_t> numbers) {
        const auto want = [&](std::uint32_t index) { numbers[index] = 1; };
        for (std::uint32_t index = 0; index < numbers.size(); ++index) {
            for_each_jump_target(code, index, want);
            if (index % sparse_interval == 0)
                want(index);
        }
        for (const handler_range& handler : code.handlers)
            want(handler.target);
        std::uint32_t count = 0;
        for (std::uint32_t& number : numbers)
            number = number != 0 ? count++ : no_row;
        return count;
    }

    static const liveness& compute(register_code& code) {
        class_home& home = *code.owner->holder->home;
        const std::scoped_lock lock(home.mutex);
        if (const liveness* known = code.live_slots.load(std::memory_order_relaxed))
            return *known;

        std::size_t rows = code.instructions.size();
        std::span<std::uint32_t> numbers;
        if (width(code) > max_dense_cells) {
            numbers = home.metadata.make_array<std::uint32_t>(rows);
            rows = number_rows(code, numbers);
        }
        cell* cells = home.metadata.make_array<cell>(rows * width(code)).data();
        auto* made = home.metadata.make<liveness>(code, cells, numbers.data());
        while (made->sweep()) {
        }
        code.live_slots.store(made, std::memory_order_release);
        return *made;
    }

    /// One backward pass; true if it changed a row.
    bool sweep() {
        bool changed = false;
        row live(width(code_));
        for (std::uint32_t index = size(); index-- != 0;) {
            step_back(live, index);
            if (has_row(index) && !std::equal(live.begin(), live.end(), row_at(index))) {
                std::copy(live.begin(), live.end(), row_at(index));
                changed = true;
            }
        }
        return changed;
    }

    /// Turns what is live before the next instruction into what is live during this one.
    void step_into(row& live, std::uint32_t index) const {
        const instruction& at = code_.instructions[index];
        const opcode_traits& traits = traits_of(at.load_opcode());
        if (!traits.falls_through())
            std::fill(live.begin(), live.end(), 0);
        else if (has_destination(at))
            live[at.a / slots_per_cell] &= ~bits_of(at.a);
        for_each_jump_target(code_, index, [&](std::uint32_t target) { merge(live, target); });
        if (!traits.can_throw())
            return;
        for (const handler_range& handler : code_.handlers) {
            if (index < handler.begin || index >= handler.end)
                continue;
            merge_handler(live, handler);
            if (handler.catch_type == 0)
                break;
        }
    }

    void step_back(row& live, std::uint32_t index) const {
        step_into(live, index);
        for_each_input(code_, code_.instructions[index], [&](slot_index input, bool is_reference) {
            live[input / slots_per_cell] |= bits_of(input, is_reference ? 2 : 1);
        });
    }

    void merge(row& live, std::uint32_t target) const {
        const cell* theirs = row_at(target);
        for (cell& ours : live)
            ours |= *theirs++;
    }

    /// The way into a handler writes the exception slot.
    void merge_handler(row& live, const handler_range& handler) const {
        cell& holding_exception = live[code_.exception_slot / slots_per_cell];
        const cell mask = bits_of(code_.exception_slot), kept = holding_exception & mask;
        merge(live, handler.target);
        holding_exception = (holding_exception & ~mask) | kept;
    }

    const register_code& code_;
    cell* cells_;
    const std::uint32_t* row_numbers_; ///< Null if every instruction has a row.
};

namespace {

live_set to_sets(const row& live, std::uint32_t slot_count) {
    live_set sets{bit_set(slot_count), bit_set(slot_count)};
    for (std::size_t i = 0; i < live.size(); ++i) {
        for (cell bits = live[i]; bits != 0; bits &= bits - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
            sets.slots.set(i * slots_per_cell + bit / 2);
            if (bit % 2 != 0)
                sets.references.set(i * slots_per_cell + bit / 2);
        }
    }
    return sets;
}

} // namespace

live_set live_before(register_code& code, std::uint32_t index) {
    return to_sets(liveness::of(code).before(index), code.slot_count);
}

live_set live_during(register_code& code, std::uint32_t index) {
    return to_sets(liveness::of(code).during(index), code.slot_count);
}

} // namespace jvmkit
