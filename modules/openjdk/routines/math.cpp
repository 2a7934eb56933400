// java.lang.Math allows an error of one unit in the last place, which the C library keeps within. It is several times
// as fast as StrictMath, to which the bytecode would turn.

#include <openjdk/routines/routine.hpp>

#include <cmath>
#include <limits>

namespace jvmkit::openjdk {
namespace {

/// C defines these two cases as 1.
double power(double base, double exponent) {
    const bool is_undefined = std::isnan(exponent) || (std::isinf(exponent) && std::fabs(base) == 1);
    return is_undefined ? std::numeric_limits<double>::quiet_NaN() : std::pow(base, exponent);
}

template <double (*Function)(double) noexcept>
double unary(double argument) {
    return Function(argument);
}

} // namespace

std::span<const routine> math_routines() {
    constexpr std::string_view math = "java/lang/Math";
    static const routine table[] = {
        replacement_for<unary<::sin>>(math, "sin", "(D)D"),     replacement_for<unary<::cos>>(math, "cos", "(D)D"),
        replacement_for<unary<::tan>>(math, "tan", "(D)D"),     replacement_for<unary<::log>>(math, "log", "(D)D"),
        replacement_for<unary<::log10>>(math, "log10", "(D)D"), replacement_for<unary<::exp>>(math, "exp", "(D)D"),
        replacement_for<power>(math, "pow", "(DD)D"),
    };
    return table;
}

} // namespace jvmkit::openjdk
