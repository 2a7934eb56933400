#include <jit/frontend/flow_graph.hpp>
#include <jvmkit/code/operands.hpp>

#include <algorithm>
#include <ranges>

namespace jvmkit::jit {

flow_graph::flow_graph(const register_code& code, std::uint32_t entry)
    : code_(code), handlers_(code.handlers.size()), numbers_(code.instructions.size(), none) {
    for (std::size_t i = 0; i < code.handlers.size(); ++i)
        handlers_.set(i, code.handlers[i].entered.load(std::memory_order_relaxed));
    find_loops(order_regions(entry));
}

bool flow_graph::loop_contains(std::uint32_t header, std::uint32_t member) const {
    std::uint32_t enclosing = regions[member].loop;
    while (enclosing != none && enclosing != header)
        enclosing = regions[enclosing].outer_loop;
    return enclosing != none;
}

bit_set flow_graph::find_leaders(std::uint32_t entry) const {
    const auto count = static_cast<std::uint32_t>(code_.instructions.size());
    bit_set leaders(count + 1);
    leaders.set(entry);
    leaders.set(count);
    handlers_.for_each([&](std::size_t handler) { leaders.set(code_.handlers[handler].target); });
    for (std::uint32_t index = 0; index < count; ++index) {
        const instruction& at = code_.instructions[index];
        if (traits_of(at.load_opcode()).flow < control_flow::branch)
            continue;
        leaders.set(index + 1);
        for_each_jump_target(code_, index, [&](std::uint32_t target) { leaders.set(target); });
    }
    return leaders;
}

void flow_graph::append_successors(std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& out) const {
    handlers_.for_each([&](std::size_t number) {
        const handler_range& handler = code_.handlers[number];
        if (handler.begin < end && begin < handler.end)
            out.push_back(handler.target);
    });
    const instruction& last = code_.instructions[end - 1];
    if (traits_of(last.load_opcode()).falls_through())
        out.push_back(end);
    for_each_jump_target(code_, end - 1, [&](std::uint32_t target) { out.push_back(target); });
}

std::vector<flow_graph::edge> flow_graph::order_regions(std::uint32_t entry) {
    const bit_set leaders = find_leaders(entry);
    struct visit {
        std::uint32_t begin, end;
        std::size_t first_successor;
    };
    std::vector<visit> path;
    std::vector<std::uint32_t> successors;
    std::vector<edge> edges;
    const auto descend = [&](std::uint32_t begin) {
        std::uint32_t end = begin + 1;
        while (!leaders.test(end))
            ++end;
        numbers_[begin] = 0;
        path.push_back({begin, end, successors.size()});
        append_successors(begin, end, successors);
    };

    for (descend(entry); !path.empty();) {
        const visit top = path.back();
        if (successors.size() == top.first_successor) {
            regions.emplace_back().begin = top.begin;
            regions.back().end = top.end;
            path.pop_back();
            continue;
        }
        const std::uint32_t next = successors.back();
        successors.pop_back();
        edges.push_back({top.begin, next});
        if (numbers_[next] == none)
            descend(next);
    }

    std::ranges::reverse(regions);
    for (std::uint32_t number = 0; number < regions.size(); ++number)
        numbers_[regions[number].begin] = number;
    for (edge& link : edges)
        link = {numbers_[link.from], numbers_[link.to]};
    return edges;
}

void flow_graph::mark_assigned(const region& member, bit_set& assigned) const {
    for (const instruction& at : code_.instructions.subspan(member.begin, member.end - member.begin))
        if (has_destination(at))
            assigned.set(at.a);
}

void flow_graph::find_loops(std::vector<edge> edges) {
    if (std::ranges::none_of(edges, [](const edge& link) { return link.to <= link.from; }))
        return;
    std::ranges::sort(edges, {}, &edge::to);
    const auto edges_to = [&](std::uint32_t target) { return std::ranges::equal_range(edges, target, {}, &edge::to); };

    // Outer headers have lower numbers, so each region ends up in its innermost loop.
    for (std::uint32_t number = 0; number < regions.size(); ++number) {
        std::vector<std::uint32_t> work;
        for (const edge& link : edges_to(number))
            if (link.from >= number)
                work.push_back(link.from);
        if (work.empty())
            continue;

        region& header = regions[number];
        bit_set body(regions.size());
        body.set(number);
        while (!work.empty()) {
            const std::uint32_t member = work.back();
            work.pop_back();
            if (body.test(member))
                continue;
            body.set(member);
            header.irreducible = header.irreducible || member < number;
            for (const edge& link : edges_to(member))
                work.push_back(link.from);
        }

        header.is_header = true;
        header.assigned = bit_set(code_.slot_count);
        if (header.irreducible) {
            header.assigned.set_all();
            continue;
        }
        header.outer_loop = header.loop;
        if (handlers_.any())
            header.assigned.set(code_.exception_slot);
        body.for_each([&](std::size_t member) {
            regions[member].loop = number;
            mark_assigned(regions[member], header.assigned);
        });
    }
}

} // namespace jvmkit::jit
