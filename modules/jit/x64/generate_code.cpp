// Lays the blocks out, and encodes what transfers control.

#include <jit/x64/assembler.hpp>
#include <jit/x64/generate_code.hpp>
#include <jvmkit/support/virtual_memory.hpp>

namespace jvmkit::jit {
namespace {

class generator {
public:
    generator(const graph& ir, const machine_code& allocated, const stubs& targets, std::span<std::byte> buffer,
              compiled_method& described)
        : ir_(ir),
          allocated_(allocated),
          stubs_(targets),
          described_(described),
          out_(ir, buffer, described.patches),
          starts_(ir.block_count(), unplaced) {}

    std::uint32_t run() {
        // With the return address, a frame is a multiple of 16 bytes.
        const bool calls =
            std::ranges::any_of(ir_.nodes, [](const node* n) { return n->is_call() || n->state != nullptr; });
        described_.frame_size = calls || allocated_.stack_slots != 0 ? (allocated_.stack_slots | 1U) * sizeof(word) : 0;
        if (described_.frame_size != 0)
            out_.sub(out_.rsp, described_.frame_size);

        const std::vector<const block*> order = layout();
        for (std::size_t i = 0; i < order.size(); ++i) {
            next_ = i + 1 < order.size() ? order[i + 1] : nullptr;
            emit_block(*order[i]);
        }
        emit_exits();
        emit_tables();
        out_.nop(call_size);
        link();
        return out_.offset();
    }

private:
    static constexpr std::uint32_t unplaced = ~0U;

    struct reference_to_block {
        std::uint32_t at;
        const block* target;
    };
    struct pending_exit {
        std::uint32_t jump_end;
        std::uint32_t record;
    };

    bool only_jumps(const block& checked) const {
        return allocated_.blocks[checked.id].size() == 1 && checked.terminator().is(op::jump) &&
               &checked != &ir_.entry();
    }
    /// Every cycle has a poll, so this ends.
    const block* destination(const block* target) const {
        while (only_jumps(*target))
            target = target->successors[0];
        return target;
    }

    std::vector<const block*> layout() const {
        std::vector<const block*> order;
        for (const bool cold_part : {false, true})
            for (const block* member : ir_.blocks) {
                const bool is_cold = (member->cold || member->terminator().is(op::trap)) && member != &ir_.entry();
                if (is_cold == cold_part && !only_jumps(*member))
                    order.push_back(member);
            }
        return order;
    }

    void emit_block(const block& current) {
        if (!current.cold && current.has_back_edges())
            out_.nop(align_up(out_.offset(), 16) - out_.offset());
        starts_[current.id] = out_.offset();
        for (const machine_instruction& instruction : allocated_.blocks[current.id]) {
            if (instruction.operation == nullptr)
                out_.emit_move(instruction.result, instruction.operands[0]);
            else if (instruction.operation->effect() == effect::terminator)
                emit_terminator(current, instruction);
            else
                emit(instruction);
            out_.locate_symbols();
        }
    }

    void emit(const machine_instruction& instruction) {
        const node& operation = *instruction.operation;
        switch (operation.op) {
        case op::keep_alive: return;
        case op::fence: out_.lock(); return out_.add(out_.dword[out_.rsp - 64], 0);
        case op::guard:
            emit_far_jump(negated(out_.emit_comparison(instruction)));
            return exits_.push_back({out_.offset(), instruction.safepoint});
        case op::call:
            if (const auto& sites = described_.sites; !sites.empty() && out_.offset() - sites.back().offset < call_size)
                out_.nop(call_size);
            out_.call(out_.ptr[out_.rax + offsetof(method, entry)]);
            return add_site(instruction.safepoint, return_site::no_landing);
        case op::call_runtime:
            out_.load_library_address(out_.rax, operation.value);
            transfer_to_stub(call_opcode, stubs_.call_runtime);
            return add_site(instruction.safepoint, return_site::no_landing);
        case op::call_leaf: out_.load_library_address(out_.rax, operation.value); return out_.call(out_.rax);
        default:
            return operation.address_inputs().empty() ? out_.emit_arithmetic(instruction)
                                                      : out_.emit_access(instruction);
        }
    }

    void emit_terminator(const block& current, const machine_instruction& instruction) {
        switch (instruction.operation->op) {
        case op::branch: return emit_branch(current, out_.emit_comparison(instruction));
        case op::after_call:
            landings_.push_back(
                {static_cast<std::uint32_t>(described_.sites.size() - 1), destination(current.successors[1])});
            [[fallthrough]];
        case op::jump: return jump_to(current.successors[0]);
        case op::jump_table:
            out_.lea(out_.r11, out_.ptr[out_.rip + 0]);
            tables_.push_back({out_.offset(), &current});
            return out_.jmp(out_.ptr[out_.r11 + Xbyak::Reg64(static_cast<int>(instruction.operands[0].index)) * 8]);
        case op::return_:
            if (!instruction.operation->inputs.empty())
                out_.emit_move(location::of_register(target::result_register), instruction.operands[0]);
            pop_frame();
            return out_.ret();
        case op::unwind: pop_frame(); return transfer_to_stub(jump_opcode, stubs_.unwind);
        case op::trap:
            transfer_to_stub(call_opcode, stubs_.deoptimize);
            return add_site(instruction.safepoint, return_site::exit);
        default: return out_.ud2();
        }
    }

    void emit_branch(const block& current, condition test) {
        const block* then = destination(current.successors[0]);
        const block* otherwise = destination(current.successors[1]);
        const bool prefers_otherwise = current.successors[0]->frequency < current.successors[1]->frequency;
        if (then == next_ || (otherwise != next_ && prefers_otherwise)) {
            std::swap(then, otherwise);
            test = negated(test);
        }
        if (!emit_short_jump(0x70 | assembler::code_of(test), *then)) {
            emit_far_jump(test);
            jumps_.push_back({out_.offset(), then});
        }
        jump_to(otherwise);
    }

    void jump_to(const block* target) {
        target = destination(target);
        if (target == next_ || emit_short_jump(0xEB, *target))
            return;
        out_.db(jump_opcode);
        out_.dd(0);
        jumps_.push_back({out_.offset(), target});
    }

    // Jumps are encoded here and not through Xbyak's labels, which cost a hash table entry each.
    bool emit_short_jump(int opcode, const block& target) {
        const std::int64_t distance = std::int64_t{starts_[target.id]} - (out_.offset() + 2);
        if (!std::in_range<std::int8_t>(distance))
            return false;
        out_.db(opcode);
        out_.db(static_cast<int>(distance));
        return true;
    }

    void emit_far_jump(condition test) {
        out_.db(0x0F);
        out_.db(0x80 | assembler::code_of(test));
        out_.dd(0);
    }

    /// Fills in the 32-bit distance that ends at `end`.
    void aim(std::uint32_t end, std::uint32_t target) { out_.rewrite(end - 4, target - end, 4); }

    void transfer_to_stub(int opcode, const std::byte* stub) {
        out_.db(opcode);
        described_.patches.push_back(patch_site{out_.offset(), patch_site::kinds::stub, stubs_.offset_of(stub)});
        out_.dd(0);
    }

    void add_site(std::uint32_t record, std::uint32_t landing) {
        described_.sites.push_back({out_.offset(), record, landing});
    }

    void pop_frame() {
        if (described_.frame_size != 0)
            out_.add(out_.rsp, described_.frame_size);
    }

    void emit_exits() {
        for (const pending_exit* previous = nullptr; const pending_exit& exit : exits_) {
            if (previous == nullptr || previous->record != exit.record) {
                transfer_to_stub(call_opcode, stubs_.deoptimize);
                add_site(exit.record, return_site::exit);
            }
            aim(exit.jump_end, out_.offset() - call_size);
            previous = &exit;
        }
    }

    void emit_tables() {
        for (const auto& [load_end, owner] : tables_) {
            out_.nop(call_size);
            out_.nop(align_up(out_.offset(), sizeof(word)) - out_.offset());
            aim(load_end, out_.offset());
            for (const block* target : owner->table) {
                const auto start = static_cast<std::int32_t>(starts_[destination(target)->id]);
                described_.patches.push_back(patch_site{out_.offset(), patch_site::kinds::internal, start});
                out_.dq(0);
            }
        }
    }

    void link() {
        if (Xbyak::GetError() != 0)
            return;
        for (const auto& [end, target] : jumps_)
            aim(end, starts_[target->id]);
        for (const auto& [site, target] : landings_)
            described_.sites[site].landing = starts_[target->id];
    }

    static constexpr int call_opcode = 0xE8;
    static constexpr int jump_opcode = 0xE9;

    const graph& ir_;
    const machine_code& allocated_;
    const stubs& stubs_;
    compiled_method& described_;
    assembler out_;
    const block* next_ = nullptr; ///< The block that control would fall into.
    std::vector<std::uint32_t> starts_;
    std::vector<reference_to_block> jumps_;
    std::vector<reference_to_block> tables_;
    std::vector<reference_to_block> landings_; ///< By return site.
    std::vector<pending_exit> exits_;
};

} // namespace

std::span<const std::byte> generate_code(const graph& ir, const machine_code& allocated, const stubs& targets,
                                         std::span<std::byte> buffer, compiled_method& described) {
    Xbyak::ClearError();
    const std::uint32_t size = generator(ir, allocated, targets, buffer, described).run();
    return buffer.first(Xbyak::GetError() == 0 ? size : 0);
}

} // namespace jvmkit::jit
