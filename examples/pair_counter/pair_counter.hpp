#pragma once

#include <jvmkit/dispatch/stepper.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <functional>
#include <tuple>
#include <vector>

/// How often each opcode ran straight after each other one. It prints the commonest pairs when the process ends.
class pair_counts {
public:
    ~pair_counts() { print(60); }

    void count_instruction() { instructions_.fetch_add(1, std::memory_order_relaxed); }
    void count_pair(jvmkit::opcode first, jvmkit::opcode second) {
        pairs_[std::size_t(first)][std::size_t(second)].fetch_add(1, std::memory_order_relaxed);
    }

private:
    static constexpr std::size_t opcodes = std::size(jvmkit::opcode_table);

    void print(std::size_t most) const {
        std::vector<std::tuple<std::uint64_t, std::string_view, std::string_view>> rows;
        for (std::size_t first = 0; first < opcodes; ++first)
            for (std::size_t second = 0; second < opcodes; ++second)
                if (const std::uint64_t count = pairs_[first][second])
                    rows.emplace_back(count, jvmkit::opcode_table[first].name, jvmkit::opcode_table[second].name);
        std::ranges::sort(rows, std::greater{});
        rows.resize(std::min(rows.size(), most));

        fmt::print(stderr, "{:>12} instructions\n", instructions_.load());
        for (const auto& [count, first, second] : rows)
            fmt::print(stderr, "{:>12} {:5.2f}%  {} {}\n", count, 100.0 * count / instructions_, first, second);
    }

    std::atomic<std::uint64_t> instructions_ = 0;
    std::atomic<std::uint64_t> pairs_[opcodes][opcodes] = {};
};

/// An interpreter that counts the pairs which a superinstruction could replace: neighbours in the code, run in order.
class pair_counter {
public:
    template <class Heap>
    static std::unique_ptr<jvmkit::engine> make_engine(jvmkit::runtime&, Heap&) {
        return jvmkit::interpreter::make_engine(run<Heap>);
    }
    static std::unique_ptr<jvmkit::compiler> make_compiler(jvmkit::runtime&) { return nullptr; }

private:
    template <class Heap>
    static void run(jvmkit::java_thread& thread, jvmkit::interpreter::position start) {
        const jvmkit::instruction* neighbour = nullptr;
        jvmkit::opcode previous{};
        for (jvmkit::interpreter::stepper<Heap> code{thread, start}; !code.done();) {
            const jvmkit::opcode op = code.fetch();
            counts_.count_instruction();
            if (code.pc() == neighbour)
                counts_.count_pair(previous, op);
            neighbour = code.pc() + 1;
            previous = op;
            code.execute(op);
        }
    }

    static inline pair_counts counts_;
};
