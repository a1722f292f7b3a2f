#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "tween/result.hpp"

// The 41 named eases, in the order of their codes in bytecode.
// clang-format off
#define TWEEN_NAMED_EASES(X) \
  X(linear) \
  X(quadIn) X(quadOut) X(quadInOut) X(quadOutIn) \
  X(cubicIn) X(cubicOut) X(cubicInOut) X(cubicOutIn) \
  X(quartIn) X(quartOut) X(quartInOut) X(quartOutIn) \
  X(quintIn) X(quintOut) X(quintInOut) X(quintOutIn) \
  X(sineIn) X(sineOut) X(sineInOut) X(sineOutIn) \
  X(expoIn) X(expoOut) X(expoInOut) X(expoOutIn) \
  X(backIn) X(backOut) X(backInOut) X(backOutIn) \
  X(elasticIn) X(elasticOut) X(elasticInOut) X(elasticOutIn) \
  X(bounceIn) X(bounceOut) X(bounceInOut) X(bounceOutIn) \
  X(circIn) X(circOut) X(circInOut) X(circOutIn)
// clang-format on

namespace tween {

namespace detail {
struct CurveSet;
}

/// The eases as plain functions, with the same bits as the VM. `t` is clamped to 0..1. The second form gives
/// `start + change * f(time / length)`.
namespace ease {
#define TWEEN_DECLARE_EASE(name) \
  float name(float t);           \
  float name(float time, float start, float change, float length);
TWEEN_NAMED_EASES(TWEEN_DECLARE_EASE)
#undef TWEEN_DECLARE_EASE
}  // namespace ease

/// Any curve of the language, as a value: to call, or to pass to an `ease` parameter. Cheap to copy, and immutable.
class Ease {
 public:
  /// Where the jumps of `steps` lie, as in CSS.
  enum class Jump : std::uint8_t { kEnd, kNone, kStart, kBoth };

  /// `linear`.
  Ease() = default;
  /// `ease::quadOut`. Any other function must be pure, and serves only as ToOptions::ease or to be called.
  Ease(float (*function)(float t));

  /// One that takes no arguments, as the language spells it: "quadOut", "cssEaseIn".
  static Result<Ease> named(std::string_view name);
  static Result<Ease> bezier(float x1, float y1, float x2, float y2);
  static Result<Ease> steps(int count, bool jumpNone = false);
  static Result<Ease> steps(int count, Jump jump);
  static Result<Ease> smoothStart(float power);
  static Result<Ease> smoothStop(float power);
  static Result<Ease> smoothStep(float power);
  static Result<Ease> spring(float bounce);
  static Result<Ease> crossFade(const Ease& first, const Ease& second);

  /// An `extern ease` has no meaning outside a Vm, and is linear here.
  float operator()(float t) const;
  float operator()(float time, float start, float change, float length) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::CurveSet> curves_;  // Null for a named ease.
  std::uint32_t index_ = 0;
};

/// The host's side of `extern ease`. It is called with 0 < t < 1, from any thread that ticks, and must be pure.
using EaseFunction = std::function<float(float t)>;

/// The host's side of `extern property`: fills `out` with the value `weight` of the way from `from` to `to`. The weight
/// is already eased. It must be pure.
using Interpolator =
    std::function<void(std::span<const float> from, std::span<const float> to, float weight, std::span<float> out)>;

}  // namespace tween
