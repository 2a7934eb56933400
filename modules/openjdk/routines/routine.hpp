#pragma once

#include <jvmkit/model/member.hpp>
#include <jvmkit/model/object_layout.hpp>

#include <optional>
#include <span>
#include <string_view>

// Library methods written in C++ for compiled code to call directly; see `intrinsic::routine`.

namespace jvmkit::openjdk {

struct routine {
    std::string_view class_name;
    std::string_view name;
    std::string_view descriptor;
    intrinsic kind;
    void* function;
    /// For a routine whose results may differ from the bytecode's, and which the interpreter must therefore run too.
    native_function replacement = nullptr;
};

std::span<const routine> array_routines();
std::span<const routine> string_routines();
std::span<const routine> math_routines();

/// A primitive array's body, as a routine takes it.
template <class Element>
class array_view {
public:
    explicit array_view(word body) : body_(reinterpret_cast<address>(body)) {}

    std::span<Element> all() const {
        return {reinterpret_cast<Element*>(body_ + layout::elements_offset),
                *reinterpret_cast<const std::uint32_t*>(body_ + layout::length_offset)};
    }

    /// Elements `offset` to `offset + count`, with the array seen as one of `As`; nothing if they are out of bounds.
    template <class As = Element>
    std::optional<std::span<As>> part(std::int64_t offset, std::int64_t count) const {
        const std::span<As> whole(reinterpret_cast<As*>(all().data()), all().size_bytes() / sizeof(As));
        if (offset < 0 || count < 0 || offset + count > std::ssize(whole))
            return std::nullopt;
        return whole.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(count));
    }

private:
    address body_;
};

namespace detail {

template <class Parameter>
Parameter from_bits(word bits) {
    if constexpr (std::is_arithmetic_v<Parameter>)
        return slot{bits}.as<Parameter>();
    else
        return Parameter(bits);
}

template <auto Function>
struct routine_adapter;

template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct routine_adapter<Function> {
    static constexpr bool may_decline = !std::is_arithmetic_v<Result>;

    static word call(std::conditional_t<true, word, Parameters>... bits) {
        const Result outcome = Function(from_bits<Parameters>(bits)...);
        if constexpr (may_decline)
            return outcome ? slot::of(*outcome).bits : routine_declined;
        else
            return slot::of(outcome).bits;
    }

    static slot call_with_slots(java_thread& /*thread*/, method& /*target*/, const slot* arguments) {
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return slot{call(arguments[Index].bits...)};
        }(std::index_sequence_for<Parameters...>{});
    }
};

} // namespace detail

/// A function that gives a `std::optional` may decline, and is the only kind that may write to an array.
template <auto Function>
routine routine_for(std::string_view class_name, std::string_view name, std::string_view descriptor) {
    using adapter = detail::routine_adapter<Function>;
    return {class_name, name, descriptor, adapter::may_decline ? intrinsic::partial_routine : intrinsic::routine,
            reinterpret_cast<void*>(adapter::call)};
}

/// A routine over numbers that every engine runs in place of the bytecode.
template <auto Function>
routine replacement_for(std::string_view class_name, std::string_view name, std::string_view descriptor) {
    routine replacing = routine_for<Function>(class_name, name, descriptor);
    replacing.replacement = detail::routine_adapter<Function>::call_with_slots;
    return replacing;
}

} // namespace jvmkit::openjdk
