#pragma once

#include <string>
#include <utility>
#include <variant>

namespace jvmkit {

/// Why something could not be done, in words fit to show a user.
struct failure {
    std::string message;
};

/// A value, or the reason that there is none.
template <class Value = std::monostate, class Error = failure>
class [[nodiscard]] result {
public:
    result() = default;
    result(Value value) : state_(std::in_place_index<0>, std::move(value)) {}
    result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    Value& operator*() { return std::get<0>(state_); }
    const Value& operator*() const { return std::get<0>(state_); }
    Value* operator->() { return &**this; }
    const Value* operator->() const { return &**this; }
    const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<Value, Error> state_;
};

} // namespace jvmkit
