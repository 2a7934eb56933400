#pragma once

#include <jvmkit/gc/object_access.hpp>
#include <jvmkit/testing/mock_host.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace jvmkit::testing {

inline constexpr word megabyte = word{1} << 20;
inline constexpr heap_options verified{.maximum_size = 32 * megabyte, .verify = true};

/// An object model and a collector, behind `heap` so that the tests are compiled once.
struct policy_pair {
    struct instance {
        std::unique_ptr<heap> objects;
        std::function<std::optional<std::string>()> find_corruption;
    };

    std::string_view name;
    result<instance> (*create)(const heap_options&, heap_host&);
};

/// What one thread does to a heap.
class test_mutator {
public:
    test_mutator(heap& objects, mock_host& host)
        : objects(objects), classes(host.classes), thread(host.add_thread(objects)) {}

    reference new_instance(java_class& type) { return objects.allocate(thread, type, type.instance_size, 0); }
    reference new_array(java_class& type, std::uint32_t length) {
        return objects.allocate(thread, type, layout::array_size(length, type.element_shift), length);
    }
    reference new_node(word number) {
        const reference node = new_instance(classes.node);
        if (node)
            number_of(node) = number;
        return node;
    }
    reference new_holder(java_class& type, const rooted& referent) {
        const reference holder = new_instance(type);
        store(holder, mock_classes::weak.referent, *referent);
        return holder;
    }

    template <class Value>
    Value& field(reference object, word offset) const {
        return field_at<Value>(objects.body(object), offset);
    }
    word& number_of(reference node) const { return field<word>(node, mock_classes::node_number); }
    reference load(reference holder, word offset) { return objects.load(thread, holder, offset); }
    void store(reference holder, word offset, reference value) { objects.store(thread, holder, offset, value); }
    reference referent_of(reference holder) { return objects.load_weak(thread, holder, mock_classes::weak.referent); }
    word element(word index) const { return layout::elements_offset + (index << objects.reference_shift()); }

    void collect() { objects.collect(thread, "Test"); }
    /// Makes garbage until the heap collects of its own accord, which is a minor collection where there are any.
    void churn() {
        for (const std::uint64_t before = objects.usage().collections; objects.usage().collections == before;)
            new_array(classes.bytes, 2000);
    }

    heap& objects;
    mock_classes& classes;
    java_thread& thread;
};

/// A heap with its host.
struct hosted_heap {
    hosted_heap(const policy_pair& policies, const heap_options& options)
        : made(std::move(*policies.create(options, host))) {}

    mock_host host;
    policy_pair::instance made;
};

/// A heap in which the calling thread is the only one, and is managed.
class test_heap : public hosted_heap, public test_mutator {
public:
    explicit test_heap(const policy_pair& policies, const heap_options& options = verified)
        : hosted_heap(policies, options), test_mutator(*made.objects, host) {}

    /// Empties the pending list, as the reference handler does.
    std::vector<reference> take_pending() {
        std::vector<reference> pending;
        for (reference next = std::exchange(host.pending_references, {}); next;) {
            pending.push_back(next);
            next = objects.exchange(thread, next, mock_classes::weak.discovered, {});
        }
        return pending;
    }

private:
    std::shared_lock<std::shared_mutex> managed_ = host.enter_managed();
};

} // namespace jvmkit::testing
