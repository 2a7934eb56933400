#pragma once

#include <jvmkit/concepts/heap.hpp>
#include <jvmkit/support/virtual_memory.hpp>

#include <list>
#include <shared_mutex>

namespace jvmkit::testing {

/// Hand-made classes, which have only what a collector reads.
struct mock_classes {
    // Offsets and sizes, with room for wide references. A node has a number and two references; a mirror has one field
    // before its statics.
    static constexpr std::uint32_t node_number = 8, node_left = 16, node_right = 24, node_size = 32;
    static constexpr std::uint32_t mirror_field = 24, mirror_statics = 32;
    static constexpr weak_holder_layout weak{.referent = 8, .next = 16, .discovered = 24, .timestamp = 32};

    static constexpr std::array node_offsets{node_left, node_right};
    static constexpr std::array mirror_offsets{mirror_field};
    static constexpr std::array holder_offsets{weak.next, weak.discovered};

    java_class node, empty, mirror, bytes, objects;
    java_class soft_reference, weak_reference, final_reference, phantom_reference;

    mock_classes() {
        describe(node, "Node", object_kind::instance, node_size, node_offsets);
        describe(empty, "Object", object_kind::instance, layout::header_size);
        describe(mirror, "Class", object_kind::mirror, mirror_statics, mirror_offsets);
        describe(bytes, "[B", object_kind::primitive_array);
        describe(objects, "[LObject;", object_kind::reference_array);
        describe_holder(soft_reference, reference_strength::soft);
        describe_holder(weak_reference, reference_strength::weak);
        describe_holder(final_reference, reference_strength::final);
        describe_holder(phantom_reference, reference_strength::phantom);
    }

private:
    static void describe(java_class& type, std::string_view name, object_kind kind, std::uint32_t size = 0,
                         std::span<const std::uint32_t> offsets = {}) {
        type.name = name;
        type.kind = kind;
        type.instance_size = size;
        type.reference_offsets = offsets;
    }
    static void describe_holder(java_class& type, reference_strength strength) {
        describe(type, "Reference", object_kind::weak_holder, 40, holder_offsets);
        type.strength = strength;
    }
};

/// The VM around a heap. A thread holds a shared lock while it is managed, so it stops only where it allocates.
class mock_host final : public heap_host {
public:
    mock_host() { weak_layout = mock_classes::weak; }

    /// Call before any thread runs.
    java_thread& add_thread(heap& to) {
        classes.objects.element_shift = to.reference_shift();
        to.attach(threads_.emplace_back());
        return threads_.back();
    }
    [[nodiscard]] auto enter_managed() { return std::shared_lock{world_}; }

    void stop_the_world(java_thread&, function_ref<void()> work) override {
        world_.unlock_shared();
        {
            const std::lock_guard stopped{world_};
            work();
        }
        world_.lock_shared();
    }
    void throw_out_of_memory(java_thread&) override { ++out_of_memory_errors; }
    void for_each_thread(function_ref<void(java_thread&)> visit) override {
        for (java_thread& thread : threads_)
            visit(thread);
    }
    void visit_roots(root_visitor visit) override {
        visit({&pending_references, 1});
        visit(roots);
        for (java_thread& thread : threads_)
            rooted::visit_all(thread, visit);
    }
    void visit_weak_roots(root_visitor visit) override { visit(weak_roots); }
    void collection_finished() override { ++collections_finished; }

private:
    reservation metadata_ = std::move(*reservation::below(word{1} << 31, sizeof(mock_classes)));
    std::list<java_thread> threads_;
    std::shared_mutex world_;

public:
    mock_classes& classes = *new (metadata_.begin()) mock_classes;
    std::vector<reference> roots;
    std::vector<reference> weak_roots;
    std::atomic<int> out_of_memory_errors = 0;
    std::uint64_t collections_finished = 0;
};

} // namespace jvmkit::testing
