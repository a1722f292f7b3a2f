#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "timeline/time.hpp"

// From a clock's time to that of a playback or of another clock, and back. These are pure functions, and the sweep
// repeats their arithmetic in vectors.

namespace tween::detail {

/// A time that follows another at some rate. It is always worked out from the anchor, never added up, so it does not
/// depend on the ticks.
struct TimeMap {
  Flicks anchor = 0;  ///< When, in the other time, it was at `base`.
  Flicks base = 0;
  double rate = 1;

  /// How far it goes in `elapsed`, rounded towards zero. The sweep does the same.
  [[nodiscard]] Flicks travel(Flicks elapsed) const {
    if (rate == 1) return elapsed;
    constexpr auto kFarthest = static_cast<double>(2 * kMaxTime);
    const double distance = static_cast<double>(elapsed) * rate;
    return static_cast<Flicks>(std::min(std::max(distance, -kFarthest), kFarthest));
  }
  [[nodiscard]] Flicks at(Flicks time) const { return std::clamp(base + travel(time - anchor), -kMaxTime, kMaxTime); }

  /// The first time, from the anchor on, at which it has got to `value` or beyond; kNever if it will not.
  [[nodiscard]] Flicks reaches(Flicks value, bool backwards) const {
    const Flicks distance = backwards ? base - value : value - base;
    if (distance <= 0) return anchor;
    if (value > kMaxTime || value < -kMaxTime) return kNever;
    const TimeMap forwards{.rate = backwards ? -rate : rate};
    if (forwards.rate == 1) return std::min(anchor + distance, kNever);
    const double guess = forwards.rate > 0 ? static_cast<double>(distance) / forwards.rate : 1e300;
    if (guess > static_cast<double>(kMaxTime)) return kNever;
    auto elapsed = static_cast<Flicks>(guess);
    elapsed += forwards.covers(distance, elapsed) ? 0 : 1;  // As likely as not, so a branch would be a poor one.
    while (!forwards.covers(distance, elapsed)) ++elapsed;
    while (forwards.covers(distance, elapsed - 1)) --elapsed;
    return std::min(anchor + elapsed, kNever);
  }
  /// Whether it travels at least a distance above 0. One that a double holds exactly needs no rounding.
  [[nodiscard]] bool covers(Flicks distance, Flicks elapsed) const {
    if (distance >> 53 != 0) return travel(elapsed) >= distance;
    return static_cast<double>(elapsed) * rate >= static_cast<double>(distance);
  }

  /// What `at` has rounded away, in 256ths of a flick.
  [[nodiscard]] int remainder(Flicks time) const {
    const double rest = static_cast<double>(time - anchor) * rate - static_cast<double>(travel(time - anchor));
    return rest > -1 && rest < 1 ? static_cast<int>(rest * kRoundingUnits + (rest < 0 ? -0.5 : 0.5)) : 0;
  }
  static constexpr int kRoundingUnits = 256;
};

/// 0.7 is stored as a little less, and 0.7 of a second would then round down to a flick short. So a speed that is not
/// a short binary fraction is raised by its last bit.
inline bool needsNudge(double speed) {
  const auto bits = std::bit_cast<std::uint64_t>(speed);
  return (bits & 0xFFFFFF) != 0 && speed < 1e300 && speed > -1e300;
}
inline double nudge(double speed, int bits) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(speed) + static_cast<std::uint64_t>(bits));
}
inline double rateFor(double speed) { return nudge(speed, needsNudge(speed) ? 1 : 0); }
/// The rate at which a distance above 0 takes exactly this long.
inline double rateToCover(Flicks distance, Flicks length) {
  TimeMap timeMap{.rate = static_cast<double>(distance) / static_cast<double>(std::max(length, Flicks{1}))};
  if (length == 0) return timeMap.rate;
  timeMap.rate = nudge(timeMap.rate, timeMap.covers(distance, length) ? 0 : 1);  // Without a branch, as in `reaches`.
  while (!timeMap.covers(distance, length)) timeMap.rate = nudge(timeMap.rate, 1);
  return timeMap.rate;
}

/// Adds what a new anchor rounds away to what earlier ones did, and takes out a whole flick if there is one in the
/// direction of travel. Without this, a speed that changes in every frame would drift.
inline int takeWholeFlick(int& rounding, int remainder, bool backwards) {
  rounding += remainder;
  const int whole = backwards ? -static_cast<int>(rounding <= -TimeMap::kRoundingUnits)
                              : static_cast<int>(rounding >= TimeMap::kRoundingUnits);
  rounding = std::clamp(rounding - whole * TimeMap::kRoundingUnits, -TimeMap::kRoundingUnits, TimeMap::kRoundingUnits);
  return whole;
}

}  // namespace tween::detail
