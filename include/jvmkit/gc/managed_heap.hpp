#pragma once

#include <jvmkit/concepts/collector.hpp>
#include <jvmkit/gc/collection_log.hpp>
#include <jvmkit/gc/heap_verifier.hpp>
#include <jvmkit/gc/object_access.hpp>

#include <memory>
#include <optional>

namespace jvmkit {

/// An object model and a collector, put together. Each fast path is written here once, as a template over the ops:
/// interpreters call it with `executing_ops`, and the virtual functions of `heap` are its two instantiations.
template <object_model Model, collector<Model> Collector>
class managed_heap final : public heap {
    using slot_type = typename Model::stored_reference;
    using codec = slot_codec<slot_type>;

public:
    static constexpr unsigned stored_reference_shift = std::countr_zero(sizeof(slot_type));

    static result<std::unique_ptr<managed_heap>> create(const heap_options& options, heap_host& host) {
        if (options.maximum_size >= Model::reach)
            return refusal(options, "this object model reaches only " + std::to_string(Model::reach >> 30) + " GB");
        std::unique_ptr<managed_heap> made{new managed_heap(options, host)};
        if (const auto& error = made->memory_.error())
            return refusal(options, error->message);
        return made;
    }

    // The fast paths. An allocation gives null, with `OutOfMemoryError` pending, if it fails.

    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> new_instance(Ops& o, operand<Ops, metadata_id> type,
                                                       operand<Ops, word> size) {
        return allocate_quickly(
            o, size, [&](auto body) JVMKIT_INLINE_LAMBDA { return adopt(o, body, type); },
            [&]() JVMKIT_INLINE_LAMBDA { return o.call_slow(&allocate_for, type, size, std::uint32_t{0}); });
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> new_array(Ops& o, operand<Ops, metadata_id> type, operand<Ops, word> size,
                                                    operand<Ops, std::uint32_t> length) {
        const auto finish = [&](auto body) JVMKIT_INLINE_LAMBDA {
            o.template store<std::uint32_t>(body + layout::length_offset, length);
            return adopt(o, body, type);
        };
        return allocate_quickly(o, size, finish,
                                [&]() JVMKIT_INLINE_LAMBDA { return o.call_slow(&allocate_for, type, size, length); });
    }

    template <fast_path_ops Ops>
    JVMKIT_INLINE static operand<Ops, metadata_id> class_of(Ops& o, operand<Ops, reference> object) {
        return Model::class_of(o, object);
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE static operand<Ops, address> body(Ops& o, operand<Ops, reference> object) {
        return Model::body(o, object);
    }

    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> load(Ops& o, operand<Ops, reference> holder, operand<Ops, word> offset) {
        const auto slot = Model::body(o, holder) + offset;
        return collector_.after_load(o, slot, codec::decode(o, o.template load<slot_type>(slot)));
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> load_weak(Ops& o, operand<Ops, reference> holder, operand<Ops, word> offset) {
        const auto slot = Model::body(o, holder) + offset;
        return collector_.after_weak_load(o, slot, codec::decode(o, o.template load<slot_type>(slot)));
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE void store(Ops& o, operand<Ops, reference> holder, operand<Ops, word> offset,
                             operand<Ops, reference> value) {
        const auto slot = Model::body(o, holder) + offset;
        collector_.before_store(o, holder, slot, value);
        o.template store<slot_type>(slot, codec::encode(o, value));
        collector_.after_store(o, holder, slot, value);
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE void initialize(Ops& o, operand<Ops, reference> holder, operand<Ops, word> offset,
                                  operand<Ops, reference> value) {
        const auto slot = Model::body(o, holder) + offset;
        o.template store<slot_type>(slot, codec::encode(o, value));
        collector_.after_initialize(o, holder, slot, value);
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> compare_exchange(Ops& o, operand<Ops, reference> holder,
                                                           operand<Ops, word> offset, operand<Ops, reference> expected,
                                                           operand<Ops, reference> desired) {
        return exchange_with(o, holder, offset, desired, [&](auto slot) JVMKIT_INLINE_LAMBDA {
            return o.compare_exchange(slot, codec::encode(o, expected), codec::encode(o, desired));
        });
    }
    template <fast_path_ops Ops>
    JVMKIT_INLINE operand<Ops, reference> exchange(Ops& o, operand<Ops, reference> holder, operand<Ops, word> offset,
                                                   operand<Ops, reference> desired) {
        return exchange_with(o, holder, offset, desired, [&](auto slot) JVMKIT_INLINE_LAMBDA {
            return o.exchange(slot, codec::encode(o, desired));
        });
    }

    /// Describes the first thing wrong with the roots and all that they reach, if anything is. Needs the world stopped.
    std::optional<std::string> find_corruption() { return heap_verifier{model_, collector_, host_}.run(); }

    // Threads, allocation and collection.

    void attach(java_thread& thread) override { new (thread.mutator.data()) thread_data{{}, {}, this}; }
    void detach(java_thread& thread) override { retire(thread); }

    reference allocate(java_thread& thread, java_class& type, word size, std::uint32_t length) override {
        if (options_.stress_interval != 0) [[unlikely]]
            stress(thread);
        if (const reference object = try_allocate(thread, type, size, length)) [[likely]]
            return object;
        return collect_and_allocate(thread, type, size, length);
    }
    void collect(java_thread& thread, std::string_view cause) override {
        host_.stop_the_world(thread, [&] { run_collection(collection_effort::full, 0, cause); });
    }
    heap_usage usage() const override {
        const word used = collector_.used();
        return {used, std::max(used, collector_.committed()), options_.maximum_size, log_.count(), log_.paused()};
    }

    // The fast paths, executed.

    java_class& class_of(reference object) const override { return Model::type_of(object); }
    address body(reference object) const override { return Model::resolve(object); }
    unsigned reference_shift() const override { return stored_reference_shift; }

    reference load(java_thread& thread, reference holder, word offset) override {
        executing_ops o{thread};
        return load(o, holder, offset);
    }
    reference load_weak(java_thread& thread, reference holder, word offset) override {
        executing_ops o{thread};
        return load_weak(o, holder, offset);
    }
    void store(java_thread& thread, reference holder, word offset, reference value) override {
        executing_ops o{thread};
        store(o, holder, offset, value);
    }
    reference compare_exchange(java_thread& thread, reference holder, word offset, reference expected,
                               reference desired) override {
        executing_ops o{thread};
        return compare_exchange(o, holder, offset, expected, desired);
    }
    reference exchange(java_thread& thread, reference holder, word offset, reference desired) override {
        executing_ops o{thread};
        return exchange(o, holder, offset, desired);
    }
    void copy(java_thread& thread, reference from, word from_offset, reference to, word to_offset,
              word count) override {
        executing_ops o{thread};
        const std::span source{slot_at<slot_type>(Model::resolve(from), from_offset), count};
        const std::span destination{slot_at<slot_type>(Model::resolve(to), to_offset), count};
        collector_.before_copy(o, source, to, destination);
        copy_slots(source, destination);
        collector_.after_copy(o, to, destination);
    }

    // The fast paths, emitted.

    emitted<reference> new_instance(emitting_ops& o, emitted<metadata_id> type, emitted<word> size) override {
        return new_instance<>(o, type, size);
    }
    emitted<reference> new_array(emitting_ops& o, emitted<metadata_id> type, emitted<word> size,
                                 emitted<std::uint32_t> length) override {
        return new_array<>(o, type, size, length);
    }
    emitted<metadata_id> class_of(emitting_ops& o, emitted<reference> object) override { return class_of<>(o, object); }
    emitted<address> body(emitting_ops& o, emitted<reference> object) override { return body<>(o, object); }
    emitted<reference> load(emitting_ops& o, emitted<reference> holder, emitted<word> offset) override {
        return load<>(o, holder, offset);
    }
    emitted<reference> load_weak(emitting_ops& o, emitted<reference> holder, emitted<word> offset) override {
        return load_weak<>(o, holder, offset);
    }
    void store(emitting_ops& o, emitted<reference> holder, emitted<word> offset, emitted<reference> value) override {
        store<>(o, holder, offset, value);
    }
    void initialize(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                    emitted<reference> value) override {
        initialize<>(o, holder, offset, value);
    }
    emitted<reference> compare_exchange(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                                        emitted<reference> expected, emitted<reference> desired) override {
        return compare_exchange<>(o, holder, offset, expected, desired);
    }
    emitted<reference> exchange(emitting_ops& o, emitted<reference> holder, emitted<word> offset,
                                emitted<reference> desired) override {
        return exchange<>(o, holder, offset, desired);
    }

private:
    using collector_type = typename Collector::template with<Model>;

    /// What `java_thread::mutator` holds.
    struct thread_data {
        typename collector_type::mutator for_collector;
        typename Model::mutator for_model;
        managed_heap* owner;
    };
    static_assert(sizeof(thread_data) <= java_thread::mutator_capacity);

    /// Under stress, one collection in this many is full.
    static constexpr std::uint64_t stress_collections_per_full = 16;

    managed_heap(const heap_options& options, heap_host& host)
        : options_(options),
          host_(host),
          model_(memory_, options.maximum_size),
          collector_(model_, memory_, options_),
          log_(options) {}

    static failure refusal(const heap_options& options, const std::string& cause) {
        return {"cannot make the heap: no room for -Xmx" + std::to_string(options.maximum_size >> 20) + "m: " + cause};
    }

    static thread_data& data_of(java_thread& thread) { return *reinterpret_cast<thread_data*>(thread.mutator.data()); }

    JVMKIT_INLINE auto adopt(auto& o, auto body, auto type) {
        return model_.adopt(o, o.mutator() + offsetof(thread_data, for_model), body, type);
    }

    JVMKIT_INLINE auto allocate_quickly(auto& o, auto size, auto&& finish, auto&& fail) {
        // Stress counts allocations on the slow path. A compiler decides this branch, so its code pays nothing.
        if (options_.stress_interval != 0) [[unlikely]]
            return fail();
        return collector_.allocate(o, size, finish, fail);
    }

    JVMKIT_INLINE auto exchange_with(auto& o, auto holder, auto offset, auto desired, auto&& swap) {
        const auto slot = Model::body(o, holder) + offset;
        collector_.before_exchange(o, holder, slot, desired);
        const auto found = codec::decode(o, swap(slot));
        collector_.after_exchange(o, holder, slot, desired);
        return found;
    }

    [[gnu::noinline]] static reference allocate_for(java_thread& thread, metadata_id type, word size,
                                                    std::uint32_t length) {
        return data_of(thread).owner->allocate(thread, *from_id<java_class>(type), size, length);
    }

    reference try_allocate(java_thread& thread, java_class& type, word size, std::uint32_t length) {
        executing_ops o{thread};
        const auto finish = [&](address body) {
            if (type.kind >= object_kind::mirror)
                o.store<std::uint32_t>(body + layout::length_offset, length);
            return adopt(o, body, id_of(&type));
        };
        return collector_.allocate(o, size, finish, [&] {
            const address body = collector_.allocate_slow(data_of(thread).for_collector, size);
            return body ? finish(body) : reference{};
        });
    }

    /// Allocates within the pause, so that no other thread can take the room that was made.
    [[gnu::noinline]] reference collect_and_allocate(java_thread& thread, java_class& type, word size,
                                                     std::uint32_t length) {
        rooted object{thread};
        std::uint64_t born_after = 0;
        const auto attempt = [&] {
            object.set(try_allocate(thread, type, size, length));
            born_after = log_.count();
            return static_cast<bool>(object);
        };
        const auto escalate = [&] {
            using enum collection_effort;
            // The first attempt succeeds if another thread's collection came first.
            for (std::optional<collection_effort> made; !attempt() && made != last_resort;)
                made = run_collection(!made ? minor : made == minor ? full : last_resort, size, "Allocation Failure");
        };
        // `initialize` relies on an object that has seen no collection, and one can come between the pause and here.
        do
            host_.stop_the_world(thread, escalate);
        while (object && born_after != log_.count());

        if (!object)
            host_.throw_out_of_memory(thread);
        return *object;
    }

    [[gnu::noinline]] void stress(java_thread& thread) {
        const std::uint64_t count = allocations_.fetch_add(1, std::memory_order_relaxed) + 1;
        if (count % options_.stress_interval != 0)
            return;
        const bool full = count / options_.stress_interval % stress_collections_per_full == 0;
        const collection_effort effort = full ? collection_effort::full : collection_effort::minor;
        host_.stop_the_world(thread, [&] { run_collection(effort, 0, "Stress"); });
    }

    void retire(java_thread& thread) {
        collector_.retire(data_of(thread).for_collector);
        data_of(thread).for_model = {};
    }

    collection_effort run_collection(collection_effort effort, word wanted, std::string_view cause) {
        host_.for_each_thread([&](java_thread& thread) { retire(thread); });
        verify("before");
        log_.begin(collector_.used());
        const collection_effort made = collector_.collect({host_, effort, wanted, log_.soft_lifetime(effort)});
        log_.end(made, cause, collector_.used(), collector_.committed());
        verify("after");
        host_.collection_finished();
        return made;
    }

    void verify(std::string_view when) {
        if (!options_.verify)
            return;
        if (const std::optional<std::string> corruption = find_corruption())
            abort_for_corruption(when, *corruption);
    }

    const heap_options options_;
    heap_host& host_;
    address_space memory_;
    Model model_;
    collector_type collector_;
    collection_log log_;
    std::atomic<std::uint64_t> allocations_ = 0;
};

} // namespace jvmkit
