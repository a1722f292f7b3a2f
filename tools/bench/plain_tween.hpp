#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "workload.hpp"

// The eases and the tween from which the plain sides of a game's frames are made. Only the baselines include this.

namespace bench::frames {

using Ease = float (*)(float);
inline float linear(float t) { return t; }
inline float quadOut(float t) { return t * (2 - t); }
inline float quadInOut(float t) { return t < 0.5F ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t); }
inline float cubicInOut(float t) { return t < 0.5F ? 4 * t * t * t : 1 - 4 * (1 - t) * (1 - t) * (1 - t); }
inline float sineOut(float t) { return std::sin(t * (std::numbers::pi_v<float> / 2)); }
inline float sineInOut(float t) { return 0.5F - 0.5F * std::cos(t * std::numbers::pi_v<float>); }

/// Keeps the compiler from folding an ease into its loop: in a game it is data.
inline Ease opaque(Ease ease) {
  const Ease volatile copy = ease;
  return copy;
}

/// One animated float. Time counts in ticks, so that it agrees with the VM after any number of them.
struct Tween {
  Tween(float begin, float end, float seconds, Ease curve, float ticksIn = 0)
      : from(begin),
        delta(end - begin),
        elapsed(ticksIn),
        length(std::round(seconds * kFramesPerSecond)),
        ease(opaque(curve)) {}

  float once() { return from + delta * ease(std::clamp(++elapsed / length, 0.0F, 1.0F)); }

  float pingPong(float speed = 1) {
    for (elapsed += speed; elapsed >= 2 * length;) elapsed -= 2 * length;
    const float p = elapsed / length;
    return from + delta * ease(p > 1 ? 2 - p : p);
  }

  float from, delta, elapsed, length;
  Ease ease;
};

}  // namespace bench::frames
