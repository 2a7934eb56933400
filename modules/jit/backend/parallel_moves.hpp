#pragma once

#include <jit/backend/machine_code.hpp>

#include <algorithm>

namespace jvmkit::jit {

/// Moves that are to act as if they all happened at once. No two have the same destination.
class parallel_moves {
public:
    void add(location to, location from) {
        if (to != from)
            moves_.push_back({to, from});
    }

    /// Appends them in an order that works, breaking cycles through `spare`, and forgets them.
    void flush(std::vector<machine_instruction>& out, location spare) {
        while (!moves_.empty()) {
            const std::size_t before = moves_.size();
            for (std::size_t i = moves_.size(); i-- > 0;) {
                if (std::ranges::find(moves_, moves_[i].to, &move::from) != moves_.end())
                    continue;
                out.push_back({.result = moves_[i].to, .operands = {moves_[i].from}});
                moves_[i] = moves_.back();
                moves_.pop_back();
            }
            if (moves_.size() != before)
                continue;

            const location saved = moves_.front().to;
            out.push_back({.result = spare, .operands = {saved}});
            for (move& pending : moves_)
                pending.from = pending.from == saved ? spare : pending.from;
        }
    }

private:
    struct move {
        location to, from;
    };

    std::vector<move> moves_;
};

} // namespace jvmkit::jit
