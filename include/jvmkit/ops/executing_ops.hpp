#pragma once

#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/support/compiler.hpp>

#include <atomic>
#include <type_traits>

namespace jvmkit {

/// The vocabulary of fast paths, in the form that does the work. `emitting_ops` has the same members, and makes
/// compiler IR instead, so a fast path takes `auto& o` and `auto` values, and branches only through `o`.
///
/// Values are `reference`, `narrow_reference`, `address`, `word`, `std::uint32_t` and `bool`. Integers have C++'s
/// unsigned arithmetic and comparisons, an address takes `+ integer`, and all have `==` and `!=`. Plain constants mix
/// in freely. Across `call_slow` no address into the heap may be kept, and a reference only as its argument or result.
class executing_ops {
public:
    explicit executing_ops(java_thread& thread) : thread_(thread) {}

    // The current thread, and the policy state in `java_thread::mutator`.
    JVMKIT_INLINE address thread() const { return reinterpret_cast<address>(&thread_); }
    JVMKIT_INLINE address mutator() const { return thread_.mutator.data(); }

    template <class Value, class State>
    JVMKIT_INLINE Value get(Value State::* member) const {
        return reinterpret_cast<State*>(mutator())->*member;
    }
    template <class Value, class State>
    JVMKIT_INLINE void set(Value State::* member, std::type_identity_t<Value> value) const {
        reinterpret_cast<State*>(mutator())->*member = value;
    }

    /// A constant as a value, for where both arms of a choice must agree on a type.
    template <class Value>
    JVMKIT_INLINE static Value constant(Value value) {
        return value;
    }
    /// The address of data that stays put while the VM lives, such as a card table.
    JVMKIT_INLINE static address vm_address(const void* data) { return static_cast<address>(const_cast<void*>(data)); }

    // Memory. A `Stored` of 8 or 16 bits, which must be unsigned, is a `std::uint32_t` as a value.
    template <class Stored>
    JVMKIT_INLINE static auto load(address at) {
        Stored value;
        __atomic_load(reinterpret_cast<Stored*>(at), &value, __ATOMIC_RELAXED);
        if constexpr (sizeof(Stored) < 4)
            return std::uint32_t{value};
        else
            return value;
    }
    /// Loads what never changes once it can be seen, so that a compiler may reuse the value.
    template <class Stored>
    JVMKIT_INLINE static auto load_constant(address at) {
        return load<Stored>(at);
    }
    template <class Stored>
    JVMKIT_INLINE static void store(address at, auto value) {
        auto stored = static_cast<Stored>(value);
        __atomic_store(reinterpret_cast<Stored*>(at), &stored, __ATOMIC_RELAXED);
    }
    /// Sequentially consistent; gives the value found.
    template <class Stored>
    JVMKIT_INLINE static Stored compare_exchange(address at, Stored expected, Stored desired) {
        __atomic_compare_exchange(reinterpret_cast<Stored*>(at), &expected, &desired, false, __ATOMIC_SEQ_CST,
                                  __ATOMIC_SEQ_CST);
        return expected;
    }
    template <class Stored>
    JVMKIT_INLINE static Stored exchange(address at, Stored desired) {
        Stored found;
        __atomic_exchange(reinterpret_cast<Stored*>(at), &desired, &found, __ATOMIC_SEQ_CST);
        return found;
    }

    // Conversions. Each is explicit, so that a compiler always knows which values the collector must see.
    JVMKIT_INLINE static address to_address(reference value) { return reinterpret_cast<address>(value.bits); }
    JVMKIT_INLINE static address to_address(word value) { return reinterpret_cast<address>(value); }
    JVMKIT_INLINE static address to_address(std::uint32_t id) { return from_id<std::byte>(id); }
    JVMKIT_INLINE static reference to_reference(address value) { return {reinterpret_cast<word>(value)}; }
    JVMKIT_INLINE static reference to_reference(narrow_reference value) {
        return {static_cast<word>(value) << narrow_shift};
    }
    JVMKIT_INLINE static narrow_reference to_narrow(reference value) {
        return static_cast<narrow_reference>(value.bits >> narrow_shift);
    }
    JVMKIT_INLINE static word to_word(address value) { return reinterpret_cast<word>(value); }
    JVMKIT_INLINE static word to_word(std::uint32_t value) { return value; }
    JVMKIT_INLINE static word to_word(word value) { return value; }
    JVMKIT_INLINE static std::uint32_t to_uint32(word value) { return static_cast<std::uint32_t>(value); }

    // Choices. Both arms give the same type of value, or none.
    JVMKIT_INLINE static auto if_else(bool condition, auto&& then, auto&& otherwise) {
        return condition ? then() : otherwise();
    }
    JVMKIT_INLINE static auto if_unlikely(bool condition, auto&& then, auto&& otherwise) {
        return __builtin_expect(condition, false) ? then() : otherwise();
    }
    JVMKIT_INLINE static void if_unlikely(bool condition, auto&& then) {
        if (condition) [[unlikely]]
            then();
    }

    /// Calls `function(thread, arguments...)`, which may reach a safepoint or throw. It is the last step of its path:
    /// whoever runs the fast path checks for a pending exception.
    template <class Result, class... Parameters>
    JVMKIT_INLINE Result call_slow(Result (*function)(java_thread&, Parameters...),
                                   std::type_identity_t<Parameters>... arguments) const {
        return function(thread_, arguments...);
    }
    /// The same for a function that does neither.
    template <class Result, class... Parameters>
    JVMKIT_INLINE Result call_leaf(Result (*function)(java_thread&, Parameters...),
                                   std::type_identity_t<Parameters>... arguments) const {
        return function(thread_, arguments...);
    }

private:
    java_thread& thread_;
};

} // namespace jvmkit
