#include <jvmkit/code/detail/code_writer.hpp>

#include <algorithm>

namespace jvmkit::translation {

code_writer::code_writer(workspace& work, arena& metadata, std::size_t expected_size)
    : metadata_(metadata),
      written_(work.memory()),
      origins_(work.memory()),
      runs_(16, work.memory()),
      handlers_(work.memory()) {
    written_.reserve(expected_size);
    origins_.reserve(expected_size);
}

code_writer::extent& code_writer::extent_of(label run) {
    if (run >= runs_.size())
        runs_.resize(run + 1);
    return runs_[run];
}

void code_writer::end_run() {
    runs_[current_].end = static_cast<std::uint32_t>(size());
}

void code_writer::begin(label run) {
    end_run();
    current_ = run;
    extent_of(run).begin = static_cast<std::uint32_t>(size());
}

bool code_writer::current_run_can_throw() const {
    return std::any_of(written_.begin() + runs_[current_].begin, written_.end(),
                       [](const instruction& written) { return traits_of(written.load_opcode()).can_throw(); });
}

call_site* code_writer::make_site(std::span<const slot_index> arguments, std::span<const value_type> types,
                                  value_type result) {
    const std::size_t padded_count = call_site::padded(arguments.size());
    void* memory = metadata_.allocate(sizeof(call_site) + padded_count * sizeof(slot_index) + types.size_bytes(),
                                      alignof(call_site));
    auto* site = ::new (memory) call_site;
    site->argument_count = static_cast<std::uint8_t>(arguments.size());
    site->result = stack_type(result);
    auto* const slots = const_cast<slot_index*>(site->arguments().data());
    std::fill(std::ranges::copy(arguments, slots).out, slots + padded_count, 0);
    std::ranges::copy(types, const_cast<value_type*>(site->argument_types().data()));
    return site;
}

switch_table* code_writer::make_table(std::size_t case_count) {
    auto* table = metadata_.make<switch_table>();
    table->cases = metadata_.make_array<switch_table::target>(case_count);
    return table;
}

void code_writer::place(label run) {
    end_run();
    extent& placed = extent_of(run);
    placed.placed_at = placed_size_;
    placed_size_ += placed.end - placed.begin;
}

void code_writer::add_handler(label first, label past_last, label target, std::uint16_t catch_type) {
    if (index_of(first) < index_of(past_last))
        handlers_.push_back({index_of(first), index_of(past_last), index_of(target), catch_type});
}

void code_writer::resolve_labels(instruction& placed, std::uint32_t index) const {
    const auto resolve = [&](std::int32_t& distance) {
        distance = static_cast<std::int32_t>(index_of(static_cast<label>(distance)) - index);
    };
    const control_flow flow = traits_of(placed.load_opcode()).flow;
    if (flow == control_flow::branch || flow == control_flow::jump) {
        resolve(placed.branch.distance);
    } else if (flow == control_flow::multiway) {
        resolve(placed.table->otherwise.distance);
        for (switch_table::target& target : placed.table->cases)
            resolve(target.distance);
    }
}

register_code& code_writer::finish(std::uint32_t slot_count) {
    void* memory = metadata_.allocate(sizeof(register_code) + size() * sizeof(instruction), alignof(register_code));
    register_code& code = *::new (memory) register_code;
    code.instructions = {const_cast<instruction*>(code.start()), size()};
    code.slot_count = slot_count;
    const auto origins = metadata_.make_array<std::uint16_t>(size());
    code.bytecode_indexes = origins.data();
    for (const extent& run : runs_) {
        for (std::uint32_t from = run.begin, to = run.placed_at; from < run.end; ++from, ++to) {
            instruction& placed = code.instructions[to] = written_[from];
            origins[to] = origins_[from];
            resolve_labels(placed, to);
            if (traits_of(placed.load_opcode()).flow == control_flow::call)
                placed.b = static_cast<slot_index>(slot_count);
        }
    }

    code.handlers = metadata_.make_array<handler_range>(handlers_.size());
    handler_range* next = code.handlers.data();
    for (const handler& entry : handlers_)
        ::new (next++) handler_range{entry.begin, entry.end, entry.target, entry.catch_type, false};
    return code;
}

} // namespace jvmkit::translation
