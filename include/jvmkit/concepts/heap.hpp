#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/model/roots.hpp>
#include <jvmkit/ops/emitting_ops.hpp>

#include <chrono>
#include <string_view>

namespace jvmkit {

/// Where the class library's `java.lang.ref` classes keep what the collector needs. Known before the first such object.
struct weak_holder_layout {
    std::uint32_t referent = 0;
    std::uint32_t next = 0; ///< A final reference keeps its referent, and points here at itself once it is pending.
    std::uint32_t discovered = 0; ///< Links the pending list.
    std::uint32_t timestamp = 0;  ///< Of a soft reference: the soft clock at its last use.
};

/// What a heap needs from the VM around it.
class heap_host {
public:
    /// Runs `work` on the calling thread, while every other one is at a safepoint. Before that, the caller may itself
    /// be stopped for another thread's work.
    virtual void stop_the_world(java_thread& caller, function_ref<void()> work) = 0;
    virtual void throw_out_of_memory(java_thread& thread) = 0;

    // The rest needs the world stopped.
    virtual void for_each_thread(function_ref<void(java_thread&)> visit) = 0;
    /// Gives the same slots each time during one pause.
    virtual void visit_roots(root_visitor visit) = 0;
    /// Slots that keep nothing alive. The collector nulls one when its object is not even finalizer-reachable.
    virtual void visit_weak_roots(root_visitor visit) = 0;
    /// A trace of the whole heap may start with this instead of `visit_roots`, and then unloads classes. It must set
    /// `class_home::reached` for the class of each object, and for the class that each mirror reflects.
    virtual void visit_strong_roots(root_visitor visit) { visit_roots(visit); }
    /// Such a trace repeats this, and follows what it is given, until that is nothing. From then on `visit_roots`
    /// leaves out the roots of the classes that were not reached.
    virtual bool visit_reached_classes(function_ref<bool(reference)> /*is_live*/, root_visitor /*visit*/) {
        return false;
    }
    /// The last step of a collection. The heap is usable again, but nothing may be allocated.
    virtual void collection_finished() = 0;

    weak_holder_layout weak_layout;
    /// The head of the list of references that await their queues; among the roots. The collector prepends to it.
    reference pending_references;
    /// In milliseconds; the host advances it after each collection.
    std::int64_t soft_clock = 0;

protected:
    ~heap_host() = default;
};

struct heap_usage {
    std::size_t used = 0;
    std::size_t committed = 0;
    std::size_t maximum = 0;
    std::uint64_t collections = 0;
    std::chrono::nanoseconds paused{};
};

/// The heap, for code that is compiled once for all policies. Threads must be managed, and holders not null.
class heap {
public:
    virtual ~heap() = default;

    /// Sets up and retires `java_thread::mutator`. Neither overlaps a pause.
    virtual void attach(java_thread& thread) = 0;
    virtual void detach(java_thread& thread) = 0;

    /// A zeroed object of `size` bytes, or null with `OutOfMemoryError` pending. `length` goes to
    /// `layout::length_offset` of an array or mirror. May reach a safepoint.
    virtual reference allocate(java_thread& thread, java_class& type, word size, std::uint32_t length) = 0;
    /// Collects everything that it can.
    virtual void collect(java_thread& thread, std::string_view cause) = 0;
    virtual heap_usage usage() const = 0;

    virtual java_class& class_of(reference object) const = 0;
    virtual address body(reference object) const = 0;
    /// A reference in the heap takes `1 << reference_shift()` bytes.
    virtual unsigned reference_shift() const = 0;

    // References in the heap, through the barriers. None reaches a safepoint. Loads and stores are relaxed.
    virtual reference load(java_thread& thread, reference holder, word offset) = 0;
    /// Loads a weak holder's referent, which thereby becomes strongly reachable.
    virtual reference load_weak(java_thread& thread, reference holder, word offset) = 0;
    virtual void store(java_thread& thread, reference holder, word offset, reference value) = 0;
    virtual reference compare_exchange(java_thread& thread, reference holder, word offset, reference expected,
                                       reference desired) = 0;
    virtual reference exchange(java_thread& thread, reference holder, word offset, reference desired) = 0;
    /// Copies `count` consecutive references between byte offsets. The ranges may overlap.
    virtual void copy(java_thread& thread, reference from, word from_offset, reference to, word to_offset,
                      word count) = 0;

    // The same fast paths, as compiler IR. A class is its `metadata_id`.
    virtual emitted<reference> new_instance(emitting_ops& o, emitted<metadata_id> type, emitted<word> size) = 0;
    virtual emitted<reference> new_array(emitting_ops& o, emitted<metadata_id> type, emitted<word> size,
                                         emitted<std::uint32_t> length) = 0;
    virtual emitted<metadata_id> class_of(emitting_ops& o, emitted<reference> object) = 0;
    virtual emitted<address> body(emitting_ops& o, emitted<reference> object) = 0;
    virtual emitted<reference> load(emitting_ops& o, emitted<reference> holder, emitted<word> offset) = 0;
    virtual emitted<reference> load_weak(emitting_ops& o, emitted<reference> holder, emitted<word> offset) = 0;
    virtual void store(emitting_ops& o, emitted<reference> holder, emitted<word> offset, emitted<reference> value) = 0;
    /// A store to an object that was allocated since the last safepoint, which may need less of a barrier.
    virtual void initialize(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                            emitted<reference> value) = 0;
    virtual emitted<reference> compare_exchange(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                                                emitted<reference> expected, emitted<reference> desired) = 0;
    virtual emitted<reference> exchange(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                                        emitted<reference> desired) = 0;
};

} // namespace jvmkit
