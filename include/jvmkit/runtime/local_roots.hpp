#pragma once

#include <jvmkit/model/roots.hpp>

#include <array>
#include <memory>
#include <vector>

namespace jvmkit {

/// A thread's stack of root slots with stable addresses, which are freed a frame at a time. Needs the managed state.
class local_roots {
    struct position {
        reference* top = nullptr;
        reference* end = nullptr;
        std::size_t chunks = 0;     ///< How many are in use.
        std::size_t first_hole = 0; ///< Holes before it belong to older frames.
    };

public:
    using frame_mark = position;

    /// `value` is not null.
    reference* acquire(reference value) {
        reference* root = now_.top != now_.end ? now_.top++ : find_room();
        *root = value;
        return root;
    }

    /// Frees one slot ahead of its frame.
    void release(reference* root) {
        if (std::exchange(*root, {}))
            holes_.push_back(root);
    }

    [[nodiscard]] frame_mark push_frame() {
        const position before = now_;
        now_.first_hole = holes_.size();
        return before;
    }

    /// Pops the newest frame.
    void pop_frame(const frame_mark& mark) {
        holes_.erase(holes_.begin() + static_cast<std::ptrdiff_t>(now_.first_hole), holes_.end());
        now_ = mark;
    }

    bool contains(const reference* root);
    void visit(root_visitor visit);

private:
    using chunk = std::array<reference, 64>;

    reference* find_room();

    position now_;
    std::vector<reference*> holes_;
    std::vector<std::unique_ptr<chunk>> chunks_;
};

} // namespace jvmkit
