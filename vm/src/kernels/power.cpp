#include "kernels/power.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "format/floats.hpp"

// frexp, ldexp, floor and fmod are exact, so every C library agrees on them.

namespace tween::detail {
namespace {

double binaryLogarithm(double positive) {
  int exponent = 0;
  const double mantissa = std::frexp(positive, &exponent) * std::numbers::sqrt2;
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int k = 19; k > 0; k -= 2) series = series * s * s + 1.0 / k;
  return exponent - 0.5 + 2 * s * series * std::numbers::log2e;
}

double twoToThe(double x) {
  const double whole = std::floor(x + 0.5);
  double series = 1;
  for (int k = 13; k > 0; --k) series = 1 + series * (x - whole) * std::numbers::ln2 / k;
  return std::ldexp(series, static_cast<int>(whole));
}

}  // namespace

float exactPower(float base, float exponent) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (!format::isFinite(base) || !format::isFinite(exponent)) return format::kNotANumber;
  if (exponent == 0) return 1;
  if (base == 0) return exponent > 0 ? 0 : kInfinity;
  if (base < 0 && std::floor(exponent) != exponent) return format::kNotANumber;
  const double size = twoToThe(std::clamp(double{exponent} * binaryLogarithm(std::abs(double{base})), -200.0, 200.0));
  const float result = size <= double{std::numeric_limits<float>::max()} ? static_cast<float>(size) : kInfinity;
  return base < 0 && std::fmod(exponent, 2.0F) != 0 ? -result : result;
}

}  // namespace tween::detail
