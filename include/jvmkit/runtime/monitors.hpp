#pragma once

#include <jvmkit/model/object_layout.hpp>
#include <jvmkit/model/roots.hpp>
#include <jvmkit/ops/executing_ops.hpp>

#include <chrono>

// Monitors. An object has two lock bits; who holds it is in that thread's lock records, and who waits for it is in the
// `monitor_table`, under its identity hash. So no lock is ever inflated or deflated.

namespace jvmkit {

/// These handle every case. The object is not null.
void enter_monitor(java_thread& thread, reference object);
/// Throws `IllegalMonitorStateException` if the thread does not hold it. Reaches a safepoint only then.
void exit_monitor(java_thread& thread, reference object);

/// Makes room for more lock records, which may move them. Reaches no safepoint.
void grow_lock_records(java_thread& thread);
/// Lets go of whatever the thread still holds. Reaches no safepoint.
void exit_all_monitors(java_thread& thread);

bool holds_monitor(java_thread& thread, reference object);
/// `Object.wait`, with its exceptions; a zero timeout is none.
void wait_on_monitor(java_thread& thread, reference object, std::chrono::milliseconds timeout);
void notify_monitor(java_thread& thread, reference object, bool all);

/// The uncontended path of `enter_monitor`; `body` is the object's.
JVMKIT_INLINE void enter_monitor(auto& o, auto object, auto body) {
    const auto slowly = [&]() JVMKIT_INLINE_LAMBDA {
        o.call_slow(static_cast<void (*)(java_thread&, reference)>(enter_monitor), object);
    };
    const auto top_field = o.thread() + offsetof(java_thread, locks_top);
    const auto top = o.template load<word>(top_field);
    o.if_unlikely(top == o.template load<word>(o.thread() + offsetof(java_thread, locks_end)), slowly,
                  [&]() JVMKIT_INLINE_LAMBDA {
                      const auto status = body + layout::status_offset;
                      const auto free = o.template load<std::uint32_t>(status) & ~layout::status::locked;
                      const auto found = o.compare_exchange(status, free, free | layout::status::locked);
                      o.if_unlikely(found != free, slowly, [&]() JVMKIT_INLINE_LAMBDA {
                          o.template store<reference>(o.to_address(top), object);
                          o.template store<word>(o.to_address(top) + offsetof(lock_record, reentered), word{0});
                          o.template store<word>(top_field, top + sizeof(lock_record));
                      });
                  });
}

/// The uncontended path of `exit_monitor`.
JVMKIT_INLINE void exit_monitor(auto& o, auto object, auto body) {
    const auto slowly = [&]() JVMKIT_INLINE_LAMBDA {
        o.call_slow(static_cast<void (*)(java_thread&, reference)>(exit_monitor), object);
    };
    const auto top_field = o.thread() + offsetof(java_thread, locks_top);
    const auto newest = o.template load<word>(top_field) - sizeof(lock_record);
    const auto pop = [&]() JVMKIT_INLINE_LAMBDA { o.template store<word>(top_field, newest); };
    o.if_unlikely(o.template load<reference>(o.to_address(newest)) != object, slowly, [&]() JVMKIT_INLINE_LAMBDA {
        const auto reentered = o.template load<word>(o.to_address(newest) + offsetof(lock_record, reentered));
        o.if_else(reentered != word{0}, pop, [&]() JVMKIT_INLINE_LAMBDA {
            const auto status = body + layout::status_offset;
            const auto quiet = o.template load<std::uint32_t>(status) & ~layout::status::contended;
            o.if_unlikely(o.compare_exchange(status, quiet, quiet & ~layout::status::locked) != quiet, slowly, pop);
        });
    });
}

/// Holds a monitor for a C++ scope. Leaving it keeps a pending exception.
class synchronized {
public:
    synchronized(java_thread& thread, reference object) : thread_(thread), object_(thread, object) {
        enter_monitor(thread, object);
    }
    ~synchronized() { exit_monitor(thread_, *object_); }
    synchronized(const synchronized&) = delete;
    synchronized& operator=(const synchronized&) = delete;

private:
    java_thread& thread_;
    rooted object_;
};

} // namespace jvmkit
