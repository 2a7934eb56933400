#pragma once

#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/ops/emitter.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace jvmkit {

/// A value that compiled code will have. It converts to nothing, so that a native `if` on one does not compile.
template <class Value>
struct emitted {
    emitter* out;
    emitter::value id;
};

namespace detail {

template <class Value>
constexpr emitter::type emitted_type() {
    using enum emitter::type;
    if constexpr (std::is_void_v<Value>)
        return none;
    else if constexpr (std::is_same_v<Value, bool>)
        return boolean;
    else if constexpr (std::is_same_v<Value, jvmkit::reference>)
        return reference;
    else if constexpr (std::is_same_v<Value, narrow_reference>)
        return narrow;
    else if constexpr (std::is_same_v<Value, jvmkit::address>)
        return address;
    else
        return sizeof(Value) == 8 ? word : sizeof(Value) == 4 ? uint32 : sizeof(Value) == 2 ? uint16 : uint8;
}

template <class Operand>
struct operand_traits {
    static constexpr bool value_is_emitted = false;
    using value = Operand;
};
template <class Value>
struct operand_traits<emitted<Value>> {
    static constexpr bool value_is_emitted = true;
    using value = Value;
};

/// An operand, emitted or constant, as a `Value`. Only integers change their type.
template <class Value, class Operand>
emitted<Value> lift(emitter& out, Operand operand) {
    using from = typename operand_traits<Operand>::value;
    static_assert(std::is_same_v<from, Value> || (std::is_integral_v<from> && std::is_integral_v<Value>),
                  "convert this value explicitly");
    if constexpr (std::is_same_v<Operand, emitted<Value>>)
        return operand;
    else if constexpr (operand_traits<Operand>::value_is_emitted)
        return {&out, out.convert(emitted_type<Value>(), operand.id)};
    else
        return {&out, out.constant(emitted_type<Value>(), slot::of(static_cast<Value>(operand)).bits)};
}

template <class Left, class Right>
concept emitted_operands = operand_traits<Left>::value_is_emitted || operand_traits<Right>::value_is_emitted;

template <class Left, class Right>
auto combine(emitter::operation op, Left left, Right right) {
    using left_value = typename operand_traits<Left>::value;
    using right_value = typename operand_traits<Right>::value;
    emitter* out = nullptr;
    if constexpr (operand_traits<Left>::value_is_emitted)
        out = left.out;
    else
        out = right.out;

    if constexpr (std::is_integral_v<right_value>) {
        using integer = std::conditional_t<sizeof(left_value) == 8 || sizeof(right_value) == 8, word, std::uint32_t>;
        using common = std::conditional_t<std::is_integral_v<left_value>, integer, left_value>;
        const auto first = lift<common>(*out, left);
        return emitted<common>{out, out->binary(op, first.id, lift<integer>(*out, right).id)};
    } else {
        const auto first = lift<right_value>(*out, left);
        return emitted<right_value>{out, out->binary(op, first.id, lift<right_value>(*out, right).id)};
    }
}

template <class Left, class Right>
emitted<bool> compare(emitter::operation op, Left left, Right right) {
    const auto outcome = combine(op, left, right);
    return {outcome.out, outcome.id};
}

} // namespace detail

#define JVMKIT_EMITTED_OPERATOR(symbol, how, name, first, second)                                                      \
    template <class Left, class Right>                                                                                 \
        requires detail::emitted_operands<Left, Right>                                                                 \
    auto operator symbol(Left left, Right right) {                                                                     \
        return detail::how(emitter::operation::name, first, second);                                                   \
    }
JVMKIT_EMITTED_OPERATOR(+, combine, add, left, right)
JVMKIT_EMITTED_OPERATOR(-, combine, subtract, left, right)
JVMKIT_EMITTED_OPERATOR(*, combine, multiply, left, right)
JVMKIT_EMITTED_OPERATOR(&, combine, bit_and, left, right)
JVMKIT_EMITTED_OPERATOR(|, combine, bit_or, left, right)
JVMKIT_EMITTED_OPERATOR(^, combine, bit_xor, left, right)
JVMKIT_EMITTED_OPERATOR(<<, combine, shift_left, left, right)
JVMKIT_EMITTED_OPERATOR(>>, combine, shift_right, left, right)
JVMKIT_EMITTED_OPERATOR(==, compare, equal, left, right)
JVMKIT_EMITTED_OPERATOR(!=, compare, not_equal, left, right)
JVMKIT_EMITTED_OPERATOR(<, compare, less, left, right)
JVMKIT_EMITTED_OPERATOR(<=, compare, less_equal, left, right)
JVMKIT_EMITTED_OPERATOR(>, compare, less, right, left)
JVMKIT_EMITTED_OPERATOR(>=, compare, less_equal, right, left)
#undef JVMKIT_EMITTED_OPERATOR

/// The vocabulary of fast paths, in the form that makes compiler IR. `executing_ops` documents it.
class emitting_ops {
public:
    explicit emitting_ops(emitter& out) : out_(out) {}

    template <class Value>
    emitted<Value> wrap(emitter::value id) const {
        return {&out_, id};
    }

    emitted<address> thread() const { return wrap<address>(out_.thread()); }
    emitted<address> mutator() const { return thread() + offsetof(java_thread, mutator); }

    template <class Value, class State>
    auto get(Value State::* member) const {
        return load<Value>(mutator() + std::bit_cast<word>(member));
    }
    template <class Value, class State>
    void set(Value State::* member, auto value) const {
        store<Value>(mutator() + std::bit_cast<word>(member), value);
    }

    template <class Value>
    emitted<Value> constant(Value value) const {
        return detail::lift<Value>(out_, value);
    }
    emitted<address> vm_address(const void* data) const { return wrap<address>(out_.vm_address(data)); }

    template <class Stored>
    auto load(emitted<address> at) const {
        return wrap<widened<Stored>>(out_.load(detail::emitted_type<Stored>(), at.id, false));
    }
    template <class Stored>
    auto load_constant(emitted<address> at) const {
        return wrap<widened<Stored>>(out_.load(detail::emitted_type<Stored>(), at.id, true));
    }
    template <class Stored>
    void store(emitted<address> at, auto value) const {
        out_.store(detail::emitted_type<Stored>(), at.id, detail::lift<widened<Stored>>(out_, value).id);
    }
    template <class Stored>
    emitted<Stored> compare_exchange(emitted<address> at, emitted<Stored> expected, emitted<Stored> desired) const {
        return wrap<Stored>(out_.compare_exchange(detail::emitted_type<Stored>(), at.id, expected.id, desired.id));
    }
    template <class Stored>
    emitted<Stored> exchange(emitted<address> at, emitted<Stored> desired) const {
        return wrap<Stored>(out_.exchange(detail::emitted_type<Stored>(), at.id, desired.id));
    }

    auto to_address(auto value) const { return convert<address>(value); }
    auto to_reference(auto value) const { return convert<reference>(value); }
    auto to_narrow(emitted<reference> value) const { return convert<narrow_reference>(value); }
    auto to_word(auto value) const { return convert<word>(value); }
    auto to_uint32(emitted<word> value) const { return convert<std::uint32_t>(value); }

    auto if_else(emitted<bool> condition, auto&& then, auto&& otherwise) const {
        return choose(condition, false, then, otherwise);
    }
    auto if_unlikely(emitted<bool> condition, auto&& then, auto&& otherwise) const {
        return choose(condition, true, then, otherwise);
    }
    void if_unlikely(emitted<bool> condition, auto&& then) const {
        choose(condition, true, then, [] {});
    }

    template <class Result, class... Parameters>
    auto call_slow(Result (*function)(java_thread&, Parameters...), auto... arguments) const {
        return call(false, function, arguments...);
    }
    template <class Result, class... Parameters>
    auto call_leaf(Result (*function)(java_thread&, Parameters...), auto... arguments) const {
        return call(true, function, arguments...);
    }

private:
    template <class Stored>
    using widened = std::conditional_t<sizeof(Stored) < 4, std::uint32_t, Stored>;

    template <class To, class From>
    emitted<To> convert(emitted<From> value) const {
        return wrap<To>(out_.convert(detail::emitted_type<To>(), value.id));
    }

    auto choose(emitted<bool> condition, bool unlikely, auto&& then, auto&& otherwise) const {
        using outcome = decltype(then());
        static_assert(std::is_same_v<outcome, decltype(otherwise())>, "both arms of a choice must give one type");
        const auto arm = [](auto& body) {
            return [&body]() -> emitter::value {
                if constexpr (std::is_void_v<outcome>)
                    return body(), nullptr;
                else
                    return body().id;
            };
        };
        [[maybe_unused]] const emitter::value chosen = out_.choose(condition.id, unlikely, arm(then), arm(otherwise));
        if constexpr (!std::is_void_v<outcome>)
            return outcome{&out_, chosen};
    }

    template <class Result, class... Parameters>
    auto call(bool leaf, Result (*function)(java_thread&, Parameters...), auto... arguments) const {
        const std::array<emitter::value, sizeof...(Parameters)> values{detail::lift<Parameters>(out_, arguments).id...};
        [[maybe_unused]] const emitter::value outcome =
            out_.call(detail::emitted_type<Result>(), reinterpret_cast<const void*>(function), values, leaf);
        if constexpr (!std::is_void_v<Result>)
            return wrap<Result>(outcome);
    }

    emitter& out_;
};

} // namespace jvmkit
