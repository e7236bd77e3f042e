#include "formats/base/trig.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/base/math.h"

namespace rigbake::trig {
namespace {

// The leading parts end in zero bits, so that their products with a whole number are exact (Cody and Waite).
constexpr double kHalfPiHigh = 0x1.921fb544p+0, kHalfPiLow = 0x1.0b4611a626331p-34;
constexpr double kLn2High = 0x1.62e42feep-1, kLn2Low = 0x1.a39ef35793c76p-33;

constexpr auto kInverseFactorials = [] {
    std::array<double, 18> table{1};
    double factorial = 1;
    for (size_t n = 1; n < table.size(); ++n) table[n] = 1 / (factorial *= static_cast<double>(n));
    return table;
}();

constexpr auto kInverseOdds = [] {
    std::array<double, 12> table{};
    for (size_t n = 0; n < table.size(); ++n) table[n] = 1 / static_cast<double>(2 * n + 1);
    return table;
}();

// The sum of x^k / (first + k * stride)!.
double factorial_series(double x, int first, int stride) {
    double sum = 0;
    for (int n = 17 - (17 - first) % stride; n >= first; n -= stride) sum = sum * x + kInverseFactorials[n];
    return sum;
}

// The sum of x^k / (2k + 1), for |x| under 0.04.
double odd_series(double x) {
    double sum = 0;
    for (size_t n = kInverseOdds.size(); n-- > 0;) sum = sum * x + kInverseOdds[n];
    return sum;
}

double sine_after_quarter_turns(double angle, int quarter_turns) {
    if (!std::isfinite(angle)) return NAN;
    if (std::abs(angle) > 1e9) angle = std::fmod(angle, 2 * kPi);
    const double whole = std::floor(angle * (2 / kPi) + 0.5);
    const double rest = (angle - whole * kHalfPiHigh) - whole * kHalfPiLow;
    const auto quadrant = (static_cast<long long>(whole) + quarter_turns) & 3;
    const double value =
        quadrant & 1 ? factorial_series(-rest * rest, 0, 2) : rest * factorial_series(-rest * rest, 1, 2);
    return quadrant & 2 ? -value : value;
}

// For 0 to 1. Each round halves the angle, until the series converges in time.
double arctangent(double x) {
    double factor = 1;
    for (; x > 0.2; factor *= 2) x /= 1 + std::sqrt(1 + x * x);
    return factor * x * odd_series(-x * x);
}

}  // namespace

double sin(double radians) { return sine_after_quarter_turns(radians, 0); }
double cos(double radians) { return sine_after_quarter_turns(radians, 1); }
double tan(double radians) { return sin(radians) / cos(radians); }

double atan2(double y, double x) {
    const double rise = std::abs(y), run = std::abs(x);
    if (rise == 0 && run == 0) return 0;
    double angle = rise <= run ? arctangent(rise / run) : kPi / 2 - arctangent(run / rise);
    if (x < 0) angle = kPi - angle;
    return y < 0 ? -angle : angle;
}

double asin(double sine) { return atan2(sine, std::sqrt(std::max(0.0, (1 - sine) * (1 + sine)))); }
double acos(double cosine) { return atan2(std::sqrt(std::max(0.0, (1 - cosine) * (1 + cosine))), cosine); }

double exp(double x) {
    if (std::isnan(x)) return x;
    x = std::clamp(x, -750.0, 750.0);
    const double whole = std::floor(x / (kLn2High + kLn2Low) + 0.5);
    return std::ldexp(factorial_series((x - whole * kLn2High) - whole * kLn2Low, 0, 1), static_cast<int>(whole));
}

double log(double x) {
    if (!(x > 0)) return x == 0 ? -HUGE_VAL : NAN;
    if (std::isinf(x)) return x;
    int exponent = 0;
    double fraction = std::frexp(x, &exponent);
    if (fraction < std::sqrt(0.5)) {
        fraction *= 2;
        --exponent;
    }
    const double ratio = (fraction - 1) / (fraction + 1);
    return exponent * kLn2High + (2 * ratio * odd_series(ratio * ratio) + exponent * kLn2Low);
}

double pow(double base, double exponent) { return exponent == 0 ? 1 : exp(exponent * log(base)); }

}  // namespace rigbake::trig
