#pragma once

#include <jvmkit/runtime/objects.hpp>

#include <array>
#include <atomic>
#include <span>
#include <string_view>

// The JDK's classes and members by name, looked up on first use. Each file declares, as constants, those that it needs:
//
//     const known_field<std::int32_t> thread_priority{"java/lang/Thread", "priority"};
//     const known_method thread_exit{"java/lang/Thread", "exit", "()V"};
//
// One that the JDK lacks ends the process, with its name.

namespace jvmkit::openjdk {

class known_class {
public:
    /// An array class will do.
    constexpr explicit known_class(std::string_view name) : name_(name) {}

    /// Both may reach a safepoint, and give null if they throw.
    java_class* load(java_thread& thread) const;
    java_class* initialize(java_thread& thread) const;

    /// These reach no safepoint: a class that is not loaded has no instances or subclasses.
    java_class* if_loaded() const;
    bool is_instance(java_thread& thread, reference object) const;
    bool is_super_of(const java_class& type) const;

    /// An instance on which no constructor has run.
    reference allocate(java_thread& thread) const;
    /// An array of this class.
    reference new_array(java_thread& thread, std::int32_t length) const;

    std::string_view name() const { return name_; }

private:
    std::string_view name_;
    mutable std::atomic<java_class*> found_ = nullptr;
};

/// A field, perhaps injected, that a loaded class declares.
field& require_field(std::string_view class_name, std::string_view name);

/// `Value` is `reference`, a primitive of the field's size, or a pointer that is kept in a `long`. The class must be
/// loaded, as it is wherever there is an instance. Nothing here reaches a safepoint.
template <class Value>
class known_field {
public:
    constexpr known_field(std::string_view class_name, std::string_view name) : class_name_(class_name), name_(name) {}

    std::uint32_t offset() const { return find().offset; }

    Value get(java_thread& thread, reference holder) const { return read<Value>(thread, holder, offset()); }
    void set(java_thread& thread, reference holder, Value value) const { write(thread, holder, offset(), value); }

    Value get_static(java_thread& thread) const { return get(thread, *find().holder->mirror); }
    void set_static(java_thread& thread, Value value) const { set(thread, *find().holder->mirror, value); }

    /// For a primitive that other threads use meanwhile; valid until the next safepoint.
    std::atomic_ref<Value> atomic(java_thread& thread, reference holder) const {
        return std::atomic_ref<Value>(*reinterpret_cast<Value*>(thread.vm->heap->body(holder) + offset()));
    }

private:
    const field& find() const {
        const field* found = found_.load(std::memory_order_acquire);
        if (found == nullptr) [[unlikely]]
            found_.store(found = &require_field(class_name_, name_), std::memory_order_release);
        return *found;
    }

    std::string_view class_name_;
    std::string_view name_;
    mutable std::atomic<const field*> found_ = nullptr;
};

/// A method that the named class declares. A call initializes that class, and selects by the receiver if the method is
/// virtual. Arguments are primitives, `rooted` values or references, which need no root; a receiver comes first.
class known_method {
public:
    constexpr known_method(std::string_view class_name, std::string_view name, std::string_view descriptor)
        : holder_(class_name), name_(name), descriptor_(descriptor) {}

    /// Initializes the class; null if that throws.
    method* get(java_thread& thread) const;

    /// Does nothing if an exception is pending, so a sequence of calls needs one check at its end.
    template <class Result = void, class... Arguments>
    Result call(java_thread& thread, const Arguments&... arguments) const {
        std::array<slot, sizeof...(Arguments)> slots{to_slot(arguments)...};
        [[maybe_unused]] const slot outcome = invoke(thread, slots, false);
        if constexpr (!std::is_void_v<Result>)
            return outcome.as<Result>();
    }

    /// For a constructor: `new`, with these arguments.
    template <class... Arguments>
    reference construct(java_thread& thread, const Arguments&... arguments) const {
        std::array<slot, 1 + sizeof...(Arguments)> slots{slot{}, to_slot(arguments)...};
        return invoke(thread, slots, true).template as<reference>();
    }

private:
    static slot to_slot(const rooted& value) { return slot::of(*value); }
    static slot to_slot(const auto& value) { return slot::of(value); }

    /// Zero if it throws.
    slot invoke(java_thread& thread, std::span<slot> arguments, bool constructing) const;

    known_class holder_;
    std::string_view name_;
    std::string_view descriptor_;
    mutable std::atomic<method*> found_ = nullptr;
};

} // namespace jvmkit::openjdk
