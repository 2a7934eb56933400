#pragma once

#include <jit/backend/lifetimes.hpp>
#include <jit/backend/parallel_moves.hpp>
#include <jit/backend/register_file.hpp>
#include <jit/runtime/safepoint_table.hpp>

namespace jvmkit::jit {

/// Linear scan in the second-chance style of Traub, Holloway and Smith (1998): one forward walk gives each use a
/// register, evicts the value that is wanted latest, and stores a value only when it must leave its register.
///
/// A block starts with the registers of its likeliest predecessor, and the other edges make up the difference. So a
/// slow path pays for saving and restoring registers around its call, and the fast path beside it pays nothing.
class register_allocator {
public:
    /// Needs `order_blocks`.
    register_allocator(const graph& ir, safepoint_writer& safepoints);

    machine_code run();

private:
    // register_allocator.cpp: within a block.
    void find_hints();
    void allocate_block(const block& current);
    void find_last_uses(const block& current);
    void allocate_instruction(const node& operation);
    void allocate_call(const node& call);
    location operand(const node& value, target::operand_forms forms);
    unsigned result_register(const node& operation, const machine_instruction& instruction);
    unsigned take_register(const node& value, unsigned preferred);
    std::uint32_t distance_to_use(const node& value) const;
    void save(unsigned number);
    void vacate(target::register_set registers);
    std::uint32_t record_state(const node& operation);

    bool is_live(const node& value) const { return last_use_[value.id] > position_; }
    location where(const node& value, const register_file& registers);
    location slot_of(const node& value);
    void move(location to, location from) { out_->push_back({.result = to, .operands = {from}}); }

    // register_edges.cpp: between blocks.
    register_file choose_entry_state(const block& joined);
    void place_phis(const block& joined, const block& likeliest, register_file& state);
    void prepare_loop(const loop& entered, register_file& state);
    void resolve_edge(const block& from, const block& to);

    static target::register_set class_of(const node& value) {
        return is_floating(value.rep) ? target::vector_registers : target::general_registers;
    }
    void flush_moves() { moves_.flush(*out_, location::of_register(target::vector_scratch_register)); }

    struct value_state {
        std::uint32_t slot = lifetimes::never;
        unsigned hint = register_file::none;
        const node* feeds = nullptr; ///< A phi that it is an input of.
    };

    const graph& ir_;
    safepoint_writer& safepoints_;
    lifetimes lifetimes_;
    machine_code code_;
    std::vector<value_state> values_;
    std::vector<std::uint32_t> slot_busy_until_;
    std::vector<register_file> entry_states_; ///< By block id; of joins only.
    std::vector<register_file> exit_states_;

    const block* block_ = nullptr;
    std::vector<machine_instruction>* out_ = nullptr;
    std::uint32_t position_ = 0;
    register_file registers_;
    target::register_set pinned_ = 0; ///< Spoken for by the current instruction.
    /// In the current block, or past its end. What earlier blocks left here lies before it, and so reads as dead.
    std::vector<std::uint32_t> last_use_;
    std::vector<const node*> references_; ///< Those live into the current block, and those defined in it so far.
    parallel_moves moves_;
};

} // namespace jvmkit::jit
