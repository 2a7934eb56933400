#pragma once

#include <jvmkit/gc/barrier_defaults.hpp>
#include <jvmkit/gc/spaces/bump_space.hpp>
#include <jvmkit/gc/tracer.hpp>

namespace example {

using namespace jvmkit;

/// Allocates in one space, and collects by copying what is reachable to the other. The maximum size is that of one
/// space: the other costs memory only during a collection.
template <object_model Model>
class semispace_collector : public barrier_defaults<semispace_collector<Model>> {
public:
    using mutator = allocation_buffer;

    semispace_collector(Model& model, address_space& memory, const heap_options& options)
        : model_(model), options_(options), first_(reserve(memory), options), second_(reserve(memory), options) {
        current_->set_capacity(options.maximum_size);
        grant_room(0);
    }

    // Allocation. The fast path is run by the interpreters and inlined by the compiler.
    static auto allocate(auto& o, auto size, auto&& finish, auto&& fail) {
        return bump_space::allocate(o, size, finish, fail);
    }
    address allocate_slow(mutator& buffer, word size) {
        return used() + size <= limit_ ? current_->allocate_slow(buffer, size) : nullptr;
    }
    static void retire(mutator& buffer) { buffer = {}; }

    collection_effort collect(const collection& request) {
        bump_space& from = *std::exchange(current_, current_ == &first_ ? &second_ : &first_);
        current_->set_capacity(options_.maximum_size);

        tracer<Model, semispace_collector, 1>{*this, request}.run();
        model_.sweep([&](address body) { return holds(body) ? fate::old : fate::dead; });

        from.clear();
        from.release_after(0);
        grant_room(request.wanted);
        return std::max(request.effort, collection_effort::full);
    }

    word used() const { return current_->used(); }
    word committed() const { return limit_; }
    bool holds(address body) const { return current_->occupied().contains(body); }

    // What the tracer asks.
    static bool covers(address /*body*/) { return true; }
    bool is_live(address body) const { return holds(body) || forwardee_of(body) != nullptr; }
    address reach(reference object, address body, auto&& scan) {
        if (holds(body))
            return body;
        if (const address moved = forwardee_of(body))
            return moved;
        const java_class& type = Model::type_of(object);
        const word size = object_size(type, body);
        const address copy = current_->claim(size);
        evacuate(body, copy, size);
        scan(type, copy);
        return copy;
    }
    static void note(auto* /*slot*/, address /*target*/) {}

private:
    static constexpr word least_room = word{8} << 20;

    region reserve(address_space& memory) const {
        return memory.reserve_below(Model::reach, align_up(options_.maximum_size, huge_page_size));
    }

    /// Room for as much again as survived keeps the copying in proportion to the allocation.
    void grant_room(word wanted) {
        const word limit = used() + std::max({used(), wanted, least_room});
        limit_ = std::min(options_.maximum_size, std::max(options_.initial_size, limit));
    }

    Model& model_;
    heap_options options_;
    bump_space first_;
    bump_space second_;
    bump_space* current_ = &first_;
    word limit_ = 0;
};

struct semispace {
    template <object_model Model>
    using with = semispace_collector<Model>;
};

} // namespace example
