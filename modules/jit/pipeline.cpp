#include <jit/backend/register_allocator.hpp>
#include <jit/frontend/parser.hpp>
#include <jit/passes/passes.hpp>
#include <jit/pipeline.hpp>
#include <jit/x64/generate_code.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <fmt/core.h>

namespace jvmkit::jit {
namespace {

/// The parser copies a frame at each edge, so its work grows with the product of the two.
constexpr std::size_t max_instructions_times_slots = 8'000'000;
constexpr std::size_t max_nodes = 60'000;
/// A frame must fit in the headroom past the stack's limit, since it is written before the limit is checked.
constexpr std::size_t max_stack_slots = 2048;

/// Runs one step, then prints and verifies the graph if that was asked for.
void run_step(compilation& job, std::string_view name, auto&& step) {
    step(job.ir);
    const compiler_options& options = job.vm.options.compiler;
    if (options.print_ir != nullptr && external_name(job.ir.subject).find(options.print_ir) != std::string::npos)
        fmt::print("{} after {}:\n{}\n", external_name(job.ir.subject), name, to_string(job.ir));
    if (const std::string errors = options.verify_ir ? verify(job.ir) : ""; !errors.empty())
        abort_vm(fmt::format("{} broke the IR of {}:\n{}{}", name, external_name(job.ir.subject), errors,
                             to_string(job.ir)));
}

template <class Element>
std::vector<Element> exact_copy(const std::vector<Element>& grown) {
    return {grown.begin(), grown.end()};
}

result<generated_method> run_back_end(compilation& job, const stubs& targets, std::span<std::byte> buffer) {
    run_step(job, "lower", [&](graph& ir) { lower(ir, *job.vm.heap); });
    run_step(job, "eliminate_dead_code", eliminate_dead_code);
    run_step(job, "order_blocks", order_blocks);
    run_step(job, "fuse_loads", fuse_loads);

    safepoint_writer safepoints;
    const machine_code allocated = register_allocator(job.ir, safepoints).run();
    if (allocated.stack_slots > max_stack_slots)
        return failure{"its frame is too large"};

    auto described = std::make_unique<compiled_method>();
    const auto code = generate_code(job.ir, allocated, targets, buffer, *described);
    if (code.empty())
        return failure{"its code is too large"};
    described->source = &job.code;
    described->loop_entry = job.loop_entry;
    described->homes = exact_copy(job.homes);
    described->records = exact_copy(safepoints.bytes);
    described->methods = exact_copy(safepoints.methods);
    described->sites.shrink_to_fit();
    described->patches.shrink_to_fit();
    std::ranges::sort(job.assumptions);
    described->assumptions.assign(job.assumptions.begin(), std::ranges::unique(job.assumptions).begin());
    return generated_method{std::move(described), code};
}

} // namespace

void build_graph(compilation& job) {
    run_step(job, "parsing", [&](graph&) { parser(job).run(); });
    run_step(job, "remove_redundant_phis", remove_redundant_phis);
    run_step(job, "eliminate_dead_code", eliminate_dead_code);
    if (std::ranges::any_of(job.ir.blocks, &block::has_back_edges)) {
        run_step(job, "order_blocks", order_blocks);
        run_step(job, "hoist_invariants", hoist_invariants);
    }
    job.node_count = static_cast<std::uint32_t>(job.ir.nodes.size());
}

result<generated_method> compile(compilation& job, const stubs& targets, std::span<std::byte> buffer) {
    if (job.code.instructions.size() * job.code.slot_count > max_instructions_times_slots)
        return failure{"it is too large"};
    build_graph(job);
    if (job.node_count > max_nodes)
        return failure{"its graph is too large"};

    // From here on objects are only named by their root slots, so collections need not wait.
    auto generated = [&] {
        const safe_region unmanaged(job.thread);
        return run_back_end(job, targets, buffer);
    }();
    if (generated)
        generated->description->roots = job.objects.take_roots([&](const reference* root) {
            return std::ranges::any_of(job.ir.nodes,
                                       [&](const node* n) { return n->is(op::object) && n->value == id_of(root); });
        });
    return generated;
}

} // namespace jvmkit::jit
