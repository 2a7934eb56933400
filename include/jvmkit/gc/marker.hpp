#pragma once

#include <jvmkit/gc/spaces/large_object_space.hpp>
#include <jvmkit/gc/spaces/segregated_space.hpp>
#include <jvmkit/gc/tracer.hpp>

namespace jvmkit {

/// One collection of a heap whose objects are all in these two spaces. It moves nothing.
template <object_model Model>
class marker {
public:
    marker(segregated_space& small, large_object_space& large) : small_(small), large_(large) {}

    void collect(Model& model, const collection& request) {
        small_.clear_marks();
        tracer<Model, marker>{*this, request}.run();
        model.sweep([&](address body) { return is_live(body) ? fate::old : fate::dead; });
        small_.sort_blocks();
        large_.sweep();
    }

    // The `trace_plan`.
    static constexpr bool unloads_classes = true;
    static bool covers(address) { return true; }
    bool is_live(address body) const { return is_small(body) ? small_.is_marked(body) : large_.is_marked(body); }
    JVMKIT_INLINE address reach(reference object, address body, auto&& scan) {
        if (is_small(body) ? small_.try_mark(body) : large_.try_mark(body))
            scan(Model::type_of(object), body);
        return body;
    }
    static void note(auto* /*slot*/, address /*target*/) {}

private:
    bool is_small(address body) const { return small_.range().contains(body); }

    segregated_space& small_;
    large_object_space& large_;
};

} // namespace jvmkit
